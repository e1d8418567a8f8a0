// A library function of a constant is left to the program, unless the user canonicalizes or allows an approximation.
// RUN: memref-opt %s --canonicalize=exact | FileCheck %s
// RUN: memref-opt %s --optimize-loops | FileCheck %s
// RUN: memref-opt %s --canonicalize | FileCheck %s --check-prefix=PLAIN --implicit-check-not=math.

// CHECK-NOT: math.exp
// CHECK-NOT: math.sqrt
// CHECK: math.tanh
// CHECK-NEXT: math.powf
// CHECK-NEXT: return
// PLAIN: arith.constant 0.46211{{[0-9]*}} : f32
func.func @constants() -> (f32, f32, f32, f32) {
  %x = arith.constant 0.5 : f32
  %0 = math.exp %x fastmath<afn> : f32
  %1 = math.sqrt %x : f32
  %2 = math.tanh %x : f32
  %3 = math.powf %x, %x : f32
  return %0, %1, %2, %3 : f32, f32, f32, f32
}
