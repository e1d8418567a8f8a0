// RUN: memref-run %s --entry-point-result=void -O0 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void -O3 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'

// A loop may read a carried tensor after deriving its next value from it, and may swap what it carries.
func.func @show(%t: tensor<4xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
func.func @run(%a: tensor<4xi32>, %b: tensor<4xi32>, %n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r:2 = scf.for %i = %c0 to %n step %c1 iter_args(%new = %a, %old = %b) -> (tensor<4xi32>, tensor<4xi32>) {
    %next = linalg.add ins(%new, %old : tensor<4xi32>, tensor<4xi32>) outs(%new : tensor<4xi32>) -> tensor<4xi32>
    scf.yield %next, %new : tensor<4xi32>, tensor<4xi32>
  }
  call @show(%r#0) : (tensor<4xi32>) -> ()
  call @show(%r#1) : (tensor<4xi32>) -> ()
  return
}
func.func @main() {
  %a = arith.constant dense<[1, 2, 3, 4]> : tensor<4xi32>
  %b = arith.constant dense<1> : tensor<4xi32>
  %c3 = arith.constant 3 : index
  // CHECK: ( 5, 8, 11, 14 )
  // CHECK-NEXT: ( 3, 5, 7, 9 )
  call @run(%a, %b, %c3) : (tensor<4xi32>, tensor<4xi32>, index) -> ()
  return
}
