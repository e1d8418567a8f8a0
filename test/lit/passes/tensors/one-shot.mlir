// RUN: memref-opt %s --allow-unregistered-dialect --one-shot-bufferize=allow-unknown-ops | FileCheck %s --check-prefixes=CHECK,KEPT
// RUN: memref-opt %s --allow-unregistered-dialect --one-shot-bufferize='allow-unknown-ops bufferize-function-boundaries' | FileCheck %s --check-prefixes=CHECK,STRIDED
// RUN: memref-opt %s --allow-unregistered-dialect --one-shot-bufferize='allow-unknown-ops bufferize-function-boundaries function-boundary-type-conversion=identity-layout-map buffer-alignment=16' | FileCheck %s --check-prefix=PLAIN
// RUN: memref-opt %s --allow-unregistered-dialect --empty-tensor-to-alloc-tensor | FileCheck %s --check-prefix=ALLOC
// RUN: memref-opt %s --allow-unregistered-dialect --eliminate-empty-tensors | FileCheck %s --check-prefix=SLICE
// RUN: not memref-opt %s --one-shot-bufferize=buffer-alignment=3 --allow-unregistered-dialect 2>&1 | FileCheck %s --check-prefix=BAD

// KEPT: func @f(%arg0: tensor<4xf32>, %arg1: f32) -> tensor<4xf32>
// KEPT: bufferization.to_buffer %arg0 read_only
// STRIDED: func @f(%arg0: memref<4xf32, strided<[?], offset: ?>>, %arg1: f32) -> memref<4xf32>
// CHECK: linalg.fill
// CHECK: %[[T:.*]] = bufferization.to_tensor %{{.*}} restrict
// CHECK: %[[U:.*]] = "other.op"(%[[T]])
// KEPT-NEXT: return %[[U]]
// STRIDED-NEXT: bufferization.to_buffer %[[U]] read_only
// CHECK-NOT: dealloc
// PLAIN: func @f(%arg0: memref<4xf32>, %arg1: f32) -> memref<4xf32>
// PLAIN: memref.alloc() {alignment = 16 : i64}
// ALLOC: bufferization.alloc_tensor() : tensor<2xf32>
// SLICE: %[[PART:.*]] = tensor.extract_slice %arg0[1] [2] [1]
// SLICE: linalg.fill {{.*}} outs(%[[PART]]
// BAD: 0 or a power of two
func.func @f(%t: tensor<4xf32>, %x: f32) -> tensor<4xf32> {
  %empty = tensor.empty() : tensor<2xf32>
  %part = linalg.fill ins(%x : f32) outs(%empty : tensor<2xf32>) -> tensor<2xf32>
  %whole = tensor.insert_slice %part into %t[1] [2] [1] : tensor<2xf32> into tensor<4xf32>
  %r = "other.op"(%whole) : (tensor<4xf32>) -> tensor<4xf32>
  return %r : tensor<4xf32>
}
