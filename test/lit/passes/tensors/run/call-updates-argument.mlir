// RUN: memref-run %s --entry-point-result=void -O0 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void -O3 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'

// A callee's update of one argument is seen neither in another argument that is the same tensor nor by the caller.
func.func @show(%t: tensor<4xi32>) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}
func.func @poke(%a: tensor<4xi32>, %b: tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>) attributes {no_inline} {
  %c1 = arith.constant 1 : index
  %x = arith.constant 99 : i32
  %r = tensor.insert %x into %a[%c1] : tensor<4xi32>
  return %r, %b : tensor<4xi32>, tensor<4xi32>
}
func.func @twice(%x: i32) -> (tensor<4xi32>, tensor<4xi32>) attributes {no_inline} {
  %t = tensor.splat %x : tensor<4xi32>
  return %t, %t : tensor<4xi32>, tensor<4xi32>
}
func.func @main() {
  %five = arith.constant 5 : i32
  %t = tensor.splat %five : tensor<4xi32>
  %r:2 = call @poke(%t, %t) : (tensor<4xi32>, tensor<4xi32>) -> (tensor<4xi32>, tensor<4xi32>)
  // CHECK: ( 5, 99, 5, 5 )
  call @show(%r#0) : (tensor<4xi32>) -> ()
  // CHECK-NEXT: ( 5, 5, 5, 5 )
  call @show(%r#1) : (tensor<4xi32>) -> ()
  %p:2 = call @twice(%five) : (i32) -> (tensor<4xi32>, tensor<4xi32>)
  %c0 = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  %q = tensor.insert %seven into %p#0[%c0] : tensor<4xi32>
  // CHECK-NEXT: ( 7, 5, 5, 5 )
  call @show(%q) : (tensor<4xi32>) -> ()
  // CHECK-NEXT: ( 5, 5, 5, 5 )
  call @show(%p#1) : (tensor<4xi32>) -> ()
  return
}
