// RUN: memref-opt %s --finalize-memref-to-llvm | FileCheck %s
// RUN: memref-opt %s --finalize-memref-to-llvm='use-aligned-alloc use-generic-functions index-bitwidth=32' \
// RUN:   | FileCheck %s --check-prefix=OTHER

// CHECK-DAG: llvm.func @malloc(i64) -> !llvm.ptr
// CHECK-DAG: llvm.func @free(!llvm.ptr)
// OTHER-DAG: llvm.func @_mlir_memref_to_llvm_aligned_alloc(i32, i32) -> !llvm.ptr
// OTHER-DAG: llvm.func @_mlir_memref_to_llvm_free(!llvm.ptr)

// CHECK-LABEL: func.func @buffer
// CHECK: %[[N:.*]] = builtin.unrealized_conversion_cast %arg0 : index to i64
// CHECK: %[[RAW:.*]] = llvm.call @malloc
// CHECK: llvm.urem
// CHECK: %[[ALIGNED:.*]] = llvm.inttoptr
// CHECK: llvm.insertvalue %[[RAW]], %{{.*}}[0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
// CHECK: llvm.insertvalue %[[ALIGNED]], %{{.*}}[1]
// CHECK: llvm.insertvalue %[[N]], %{{.*}}[3, 0]
// CHECK: llvm.mul %[[N]], %{{.*}} overflow<nsw, nuw>
// CHECK: llvm.getelementptr inbounds|nuw
// CHECK: %[[FREED:.*]] = llvm.extractvalue %{{.*}}[0]
// CHECK: llvm.call @free(%[[FREED]])
// OTHER: !llvm.struct<(ptr, ptr, i32, array<2 x i32>, array<2 x i32>)>
func.func @buffer(%n: index, %x: f32) {
  %m = memref.alloc(%n) {alignment = 64} : memref<?x5xf32>
  memref.store %x, %m[%n, %n] : memref<?x5xf32>
  memref.dealloc %m : memref<?x5xf32>
  return
}

// A slot leaves its loop, even one that is still structured.
// CHECK-LABEL: func.func @loop
// CHECK: llvm.alloca
// CHECK: scf.for
// CHECK-NOT: llvm.alloca
func.func private @use(memref<*xf32>)
func.func @loop(%m: memref<4xf32>, %n: index) {
  scf.for %i = %n to %n step %n {
    %u = memref.cast %m : memref<4xf32> to memref<*xf32>
    func.call @use(%u) : (memref<*xf32>) -> ()
  }
  return
}
