// An op whose behaviour is undefined does no harm where it never runs.
// RUN: memref-run %s -O3 | FileCheck %s

func.func @missing_dimension(%t: tensor<?xf32>) -> tensor<?xf32> {
  %one = arith.constant 1.0 : f32
  %c7 = arith.constant 7 : index
  %size = tensor.dim %t, %c7 : tensor<?xf32>
  %empty = tensor.empty(%size) : tensor<?xf32>
  %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<?xf32>) -> tensor<?xf32>
  return %ones : tensor<?xf32>
}

func.func @main() {
  // CHECK: compiled
  vector.print str "compiled\n"
  return
}
