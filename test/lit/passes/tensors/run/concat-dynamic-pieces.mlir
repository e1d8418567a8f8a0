// RUN: memref-run %s --entry-point-result=void -O0 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void -O3 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'

// A concatenation of pieces of dynamic size, one of them padded, may have a static size.
func.func @join(%a: tensor<?xi32>, %low: index) -> tensor<7xi32> attributes {no_inline} {
  %padded = tensor.pad %a low[%low] high[1] {
  ^bb0(%i: index):
    %v = arith.index_cast %i : index to i32
    tensor.yield %v : i32
  } : tensor<?xi32> to tensor<?xi32>
  %r = tensor.concat dim(0) %padded, %a : (tensor<?xi32>, tensor<?xi32>) -> tensor<7xi32>
  return %r : tensor<7xi32>
}
func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %pad = arith.constant 0 : i32
  %t = arith.constant dense<[50, 60]> : tensor<2xi32>
  %a = tensor.cast %t : tensor<2xi32> to tensor<?xi32>
  %r = call @join(%a, %c2) : (tensor<?xi32>, index) -> tensor<7xi32>
  %v = vector.transfer_read %r[%c0], %pad : tensor<7xi32>, vector<7xi32>
  // CHECK: ( 0, 1, 50, 60, 4, 50, 60 )
  vector.print %v : vector<7xi32>
  return
}
