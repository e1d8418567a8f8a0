// RUN: memref-opt %s --lower-to-llvm | FileCheck %s
// RUN: memref-opt %s --lower-to-llvm --lower-to-llvm | FileCheck %s
// RUN: memref-opt %s --convert-arith-to-llvm --convert-func-to-llvm --lower-to-llvm | FileCheck %s --check-prefix=HALF
// RUN: memref-opt %s --finalize-memref-to-llvm --lower-to-llvm | FileCheck %s --check-prefix=HALF

// HALF-NOT: {{memref\.|arith\.|func\.func|unrealized}}
// HALF: llvm.func @views
// HALF-NOT: {{memref\.|arith\.|func\.func|unrealized}}

// No descriptor is built only to be taken apart.
// CHECK-LABEL: llvm.func @views
// CHECK-NOT: {{insertvalue|extractvalue}}
// CHECK: llvm.load
// CHECK-NEXT: llvm.return
func.func @views(%m: memref<8x16xf32>, %i: index) -> f32 {
  %row = memref.subview %m[%i, 0] [1, 16] [1, 1] : memref<8x16xf32> to memref<16xf32, strided<[1], offset: ?>>
  %x = memref.load %row[%i] : memref<16xf32, strided<[1], offset: ?>>
  return %x : f32
}

// CHECK-LABEL: llvm.func @noalias
// CHECK-SAME: (%arg0: !llvm.ptr, %arg1: !llvm.ptr {llvm.noalias}, %arg2: i64
func.func @noalias(%m: memref<f32> {llvm.noalias}) {
  return
}

// CHECK-LABEL: llvm.func @any_stride
// CHECK: llvm.mul %arg5, %arg4 overflow<nsw> :
// CHECK: llvm.getelementptr inbounds %arg1
func.func @any_stride(%m: memref<?xf32, strided<[?]>>, %i: index) -> f32 {
  %x = memref.load %m[%i] : memref<?xf32, strided<[?]>>
  return %x : f32
}

// The program has its own idea of `puts`.
// CHECK-LABEL: llvm.func @checked
// CHECK: %[[PUTS:.*]] = llvm.mlir.addressof @puts
// CHECK: llvm.call %[[PUTS]](
// CHECK: llvm.call @fflush
// CHECK: llvm.call @abort
llvm.func @puts(!llvm.ptr)
func.func @checked(%ok: i1) {
  cf.assert %ok, "no"
  return
}
