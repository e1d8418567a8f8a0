// RUN: memref-run %s --entry-point-result=void -O0 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void -O3 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'

// Inserting a partly rewritten slice carries its other elements too, and a slice may move within its own tensor.
func.func @show(%t: tensor<4xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
func.func @patch(%big: tensor<4xi32>, %small: tensor<3xi32>) -> tensor<4xi32> attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %v = arith.constant dense<[70, 80]> : vector<2xi32>
  %w = vector.transfer_write %v, %small[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<3xi32>
  %r = tensor.insert_slice %w into %big[1] [3] [1] : tensor<3xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @shift(%t: tensor<4xi32>) -> tensor<4xi32> attributes {no_inline} {
  %s = tensor.extract_slice %t[0] [3] [1] : tensor<4xi32> to tensor<3xi32>
  %r = tensor.insert_slice %s into %t[1] [3] [1] : tensor<3xi32> into tensor<4xi32>
  return %r : tensor<4xi32>
}
func.func @main() {
  %big = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %small = arith.constant dense<[7, 8, 9]> : tensor<3xi32>
  %a = call @patch(%big, %small) : (tensor<4xi32>, tensor<3xi32>) -> tensor<4xi32>
  // CHECK: ( 1, 70, 80, 9 )
  call @show(%a) : (tensor<4xi32>) -> ()
  %b = call @shift(%a) : (tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: ( 1, 1, 70, 80 )
  call @show(%b) : (tensor<4xi32>) -> ()
  return
}
