// RUN: memref-opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// No constant has a dynamic shape, so the rewrites that need one must not apply.
// CHECK-LABEL: func @shapes
// CHECK-NEXT: arith.constant dense<0> : tensor<4xi32>
// CHECK-COUNT-3: arith.subi
func.func @shapes(%a: tensor<4xi32>, %b: tensor<?xi32>, %c: tensor<*xi32>, %d: tensor<*xi32>) -> (tensor<4xi32>, tensor<?xi32>, tensor<*xi32>) {
  %0 = arith.subi %a, %a : tensor<4xi32>
  %1 = arith.subi %b, %b : tensor<?xi32>
  %2 = arith.subi %c, %d : tensor<*xi32>
  %3 = arith.subi %2, %c : tensor<*xi32>
  return %0, %1, %3 : tensor<4xi32>, tensor<?xi32>, tensor<*xi32>
}

// -----

func.func @encodings(%a: tensor<2xf32, "one">) {
  // expected-error @+1 {{must keep the shape}}
  %0 = arith.extf %a : tensor<2xf32, "one"> to tensor<2xf64, "other">
  return
}
