// RUN: memref-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @functions
// CHECK-DAG: dense<[0.520499885, -0.999977886]>
// CHECK-DAG: dense<[0.479500115, 1.999977{{[0-9]*}}]>
func.func @functions() -> (vector<2xf32>, vector<2xf32>) {
  %x = arith.constant dense<[0.5, -3.0]> : vector<2xf32>
  %0 = math.erf %x : vector<2xf32>
  %1 = math.erfc %x : vector<2xf32>
  return %0, %1 : vector<2xf32>, vector<2xf32>
}

// CHECK-LABEL: func @doubles
// CHECK-DAG: %[[THREE:.*]] = arith.constant 3.000000e+00 : f64
// CHECK-DAG: %[[ROOT:.*]] = arith.constant 2.8284271247461903 : f64
// CHECK: %[[SINE:.*]] = math.sin
// CHECK: return %[[THREE]], %[[ROOT]], %[[SINE]]
func.func @doubles() -> (f64, f64, f64) {
  %x = arith.constant 8.0 : f64
  %0 = math.log2 %x : f64
  %1 = math.sqrt %x : f64
  %2 = math.sin %x : f64
  return %0, %1, %2 : f64, f64, f64
}

// CHECK-LABEL: func @outside_the_domain
// CHECK: math.log
func.func @outside_the_domain() -> f32 {
  %x = arith.constant -1.0 : f32
  %0 = math.log %x : f32
  return %0 : f32
}
