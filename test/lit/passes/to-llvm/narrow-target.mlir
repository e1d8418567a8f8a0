// RUN: memref-opt %s --lower-to-llvm=target=wasm32 --split-input-file --verify-diagnostics | FileCheck %s
// RUN: echo | not memref-opt --lower-to-llvm='target=wasm32 index-bitwidth=64' 2>&1 | FileCheck %s --check-prefix=WIDTH

// WIDTH: error: an index must have 32 bits on this target, not 64

// The size stops short of wrapping round, even with the padding for its alignment.
// CHECK: llvm.func @malloc(i32) -> !llvm.ptr
// CHECK-LABEL: llvm.func @allocate(%arg0: i32) -> !llvm.struct<(ptr, ptr, i32, array<1 x i32>, array<1 x i32>)>
// CHECK: %[[MOST:.*]] = llvm.mlir.constant(4294967232 : i64)
// CHECK: llvm.intr.umin(%{{.*}}, %[[MOST]])
// CHECK: llvm.intr.ptrmask {{.*}} : (!llvm.ptr, i32)
func.func @allocate(%n: index) -> memref<?xf64> {
  %m = memref.alloc(%n) {alignment = 64} : memref<?xf64>
  return %m : memref<?xf64>
}

// -----

// Two pointers and three indices.
// CHECK-LABEL: llvm.func @unranked
// CHECK: %[[BYTES:.*]] = llvm.mlir.constant(20 : index) : i32
// CHECK: llvm.call @malloc(%[[BYTES]])
// CHECK: "llvm.intr.memcpy"(%{{.*}}, %{{.*}}, %[[BYTES]])
func.func @unranked(%m: memref<?xf32>) -> memref<*xf32> {
  %u = memref.cast %m : memref<?xf32> to memref<*xf32>
  return %u : memref<*xf32>
}

// -----

// WebAssembly has one memory, and checks the types of calls.
// CHECK: llvm.func @puts(!llvm.ptr) -> i32
// CHECK-LABEL: llvm.func @spaces(%arg0: !llvm.ptr, %arg1: !llvm.ptr,
// CHECK-NOT: addrspacecast
func.func @spaces(%m: memref<f32, 1>, %ok: i1) -> memref<f32> {
  cf.assert %ok, "wrong"
  %plain = memref.memory_space_cast %m : memref<f32, 1> to memref<f32>
  return %plain : memref<f32>
}

// -----

// expected-error @below {{has memref<?x5000000000xi8>, which needs the index 5000000000, but an index has only 32 bits}}
func.func private @size(memref<?x5000000000xi8>)

// -----

// expected-error @below {{which needs the index 4294967295}}
memref.global @elements : memref<65536x65536xi8> = uninitialized

// -----

func.func @bytes() {
  // expected-error @below {{which takes 8589934592 bytes, but a pointer has only 32 bits}}
  %m = memref.alloc() : memref<1073741824xf64>
  return
}

// -----

func.func @constant() -> index {
  // expected-error @below {{is 5000000000, but an index has only 32 bits on this target}}
  %n = arith.constant 5000000000 : index
  return %n : index
}
