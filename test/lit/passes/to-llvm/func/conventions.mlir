// RUN: memref-opt %s --llvm-request-c-wrappers --convert-func-to-llvm --convert-cf-to-llvm --reconcile-unrealized-casts | FileCheck %s
// RUN: memref-opt %s --convert-func-to-llvm=use-bare-ptr-memref-call-conv 2> %t | FileCheck %s --check-prefix=BARE
// RUN: FileCheck %s --check-prefix=UNFIT < %t

// CHECK-LABEL: llvm.func private @outside(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i64, %arg3: i64, %arg4: i64)
// CHECK: %[[SLOT:.*]] = llvm.alloca
// CHECK: llvm.call @_mlir_ciface_outside(%[[SLOT]])
// CHECK: llvm.func @_mlir_ciface_outside(!llvm.ptr)
// BARE: llvm.func @outside(!llvm.ptr)
func.func private @outside(memref<4xf32>)

// CHECK-LABEL: llvm.func @two(
// CHECK-SAME: %arg5: i8 {llvm.signext}) -> !llvm.struct<(struct<(ptr, ptr, i64, array<1 x i64>, array<1 x i64>)>, i8)>
// CHECK: llvm.switch %arg5 : i8, ^bb1(%{{.*}} : !llvm.struct<
// CHECK-LABEL: llvm.func @_mlir_ciface_two(%arg0: !llvm.ptr, %arg1: !llvm.ptr, %arg2: i8 {llvm.signext})
// CHECK: %[[BOTH:.*]] = llvm.call @two
// CHECK: llvm.store %[[BOTH]], %arg0
// BARE: llvm.func @two(%arg0: !llvm.ptr, %arg1: i8 {llvm.signext}) -> !llvm.struct<(ptr, i8)>
func.func @two(%m: memref<4xf32>, %k: i8 {llvm.signext}) -> (memref<4xf32>, i8) {
  cf.switch %k : i8, [default: ^end(%m : memref<4xf32>), 3: ^end(%m : memref<4xf32>)]
^end(%r: memref<4xf32>):
  return %r, %k : memref<4xf32>, i8
}

// The caller moves the returned descriptor to its stack, and the callee to the heap.
// CHECK-LABEL: llvm.func @unranked(%arg0: i64, %arg1: !llvm.ptr) -> !llvm.struct<(i64, ptr)>
// CHECK: llvm.call @unranked
// CHECK: llvm.alloca
// CHECK: llvm.call @free
// CHECK: llvm.call @malloc
// BARE: func.func @unranked
// UNFIT: conventions.mlir:[[#]]:[[#]]: warning: argument #0 of @unranked is memref<*x{{.*}}>, but a bare pointer
func.func @unranked(%u: memref<*xf32>) -> memref<*xf32> {
  %v = call @unranked(%u) : (memref<*xf32>) -> memref<*xf32>
  return %v : memref<*xf32>
}
