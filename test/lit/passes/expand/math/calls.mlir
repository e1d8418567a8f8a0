// RUN: memref-opt %s --convert-math-to-libm --split-input-file --verify-diagnostics | FileCheck %s

// CHECK: func.func private @erff(f32) -> f32 attributes {llvm.readnone}
// CHECK-NEXT: func.func private @pow(f64, f64) -> f64
// CHECK-NEXT: func.func @f
func.func @f(%x: f64, %v: vector<2xf16>) -> (f64, vector<2xf16>) {
  // CHECK-NEXT: call @pow(%arg0, %arg0)
  %0 = math.powf %x, %x : f64
  // CHECK: %[[FIRST:.*]] = vector.extract %arg1[0]
  // CHECK-NEXT: %[[WIDE:.*]] = arith.extf %[[FIRST]] : f16 to f32
  // CHECK-NEXT: call @erff(%[[WIDE]])
  // CHECK: vector.insert %{{.*}} [1]
  %1 = math.erf %v : vector<2xf16>
  return %0, %1 : f64, vector<2xf16>
}

// -----

func.func @f(%i: i32) -> i32 {
  // expected-error@+1 {{has no function in the C library}}
  %0 = math.ctpop %i : i32
  return %0 : i32
}

// -----

func.func private @cbrt(i32)

func.func @f(%x: f64) -> f64 {
  // expected-error@+1 {{the module gives that name another type}}
  %0 = math.cbrt %x : f64
  return %0 : f64
}
