// SIZE: 1500 REPEAT: 20
// u += A p and v += A' q, in one pass over A.
func.func @both_products_kernel(%a: memref<?x?xf64>, %p: memref<?xf64>, %q: memref<?xf64>, %u: memref<?xf64>, %v: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x?xf64>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %vj = affine.load %v[%j] : memref<?xf64>
      %qi = affine.load %q[%i] : memref<?xf64>
      %x = affine.load %a[%i, %j] : memref<?x?xf64>
      %down = arith.mulf %qi, %x : f64
      %v1 = arith.addf %vj, %down : f64
      affine.store %v1, %v[%j] : memref<?xf64>
      %ui = affine.load %u[%i] : memref<?xf64>
      %y = affine.load %a[%i, %j] : memref<?x?xf64>
      %pj = affine.load %p[%j] : memref<?xf64>
      %across = arith.mulf %y, %pj : f64
      %u1 = arith.addf %ui, %across : f64
      affine.store %u1, %u[%i] : memref<?xf64>
    }
  }
  return
}
