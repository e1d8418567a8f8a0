// SIZE: 500
// Takes out of each column a part of its projection on each column before it.
func.func @project_columns_kernel(%a: memref<?x?xf64>, %r: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %part = arith.constant 1.0e-3 : f64
  %n = memref.dim %a, %c0 : memref<?x?xf64>
  affine.for %k = 0 to %n {
    affine.for %j = affine_map<(k) -> (k + 1)>(%k) to %n {
      affine.store %zero, %r[%k, %j] : memref<?x?xf64>
      affine.for %i = 0 to %n {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %y = affine.load %a[%i, %j] : memref<?x?xf64>
        %xy = arith.mulf %x, %y : f64
        %dot = affine.load %r[%k, %j] : memref<?x?xf64>
        %sum = arith.addf %dot, %xy : f64
        affine.store %sum, %r[%k, %j] : memref<?x?xf64>
      }
      affine.for %i = 0 to %n {
        %x = affine.load %a[%i, %k] : memref<?x?xf64>
        %dot = affine.load %r[%k, %j] : memref<?x?xf64>
        %along = arith.mulf %x, %dot : f64
        %some = arith.mulf %along, %part : f64
        %y = affine.load %a[%i, %j] : memref<?x?xf64>
        %rest = arith.subf %y, %some : f64
        affine.store %rest, %a[%i, %j] : memref<?x?xf64>
      }
    }
  }
  return
}
