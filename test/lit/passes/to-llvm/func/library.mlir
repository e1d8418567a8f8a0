// RUN: memref-opt %s --lower-to-llvm | FileCheck %s
// RUN: not memref-opt %s --finalize-memref-to-llvm 2>&1 | FileCheck %s --check-prefix=UPSTREAM

// CHECK: llvm.func @narrow(i8 {llvm.zeroext}, i8, i16 {llvm.zeroext}, i32)
func.func private @narrow(ui8, i8, ui16, ui32)

// What the module defines is not the C library's function of that name.
// CHECK-LABEL: llvm.func @erf(
// CHECK: llvm.call @"\01malloc"
// CHECK: llvm.call @"\01erf"
// UPSTREAM: error: this op is lowered to a call of @malloc, but that name belongs to a
memref.global @malloc : memref<i32> = dense<0>
func.func @erf(%x: f64) -> f64 {
  %m = memref.alloc() : memref<4xf32>
  %y = math.erf %x : f64
  return %y : f64
}
