// SIZE: 450
// C += A B, reading only the lower triangle of a symmetric A, with a variable in memory as C front ends leave it.
func.func @symmetric_product_kernel(%a: memref<?x?xf64>, %b: memref<?x?xf64>, %c: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f64
  %n = memref.dim %a, %c0 : memref<?x?xf64>
  %sum = memref.alloca() : memref<f64>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      affine.store %zero, %sum[] : memref<f64>
      affine.for %k = 0 to affine_map<(i) -> (i)>(%i) {
        %bij = affine.load %b[%i, %j] : memref<?x?xf64>
        %aik = affine.load %a[%i, %k] : memref<?x?xf64>
        %upper = arith.mulf %bij, %aik : f64
        %ckj = affine.load %c[%k, %j] : memref<?x?xf64>
        %ckj1 = arith.addf %ckj, %upper : f64
        affine.store %ckj1, %c[%k, %j] : memref<?x?xf64>
        %bkj = affine.load %b[%k, %j] : memref<?x?xf64>
        %lower = arith.mulf %bkj, %aik : f64
        %old = affine.load %sum[] : memref<f64>
        %new = arith.addf %old, %lower : f64
        affine.store %new, %sum[] : memref<f64>
      }
      %cij = affine.load %c[%i, %j] : memref<?x?xf64>
      %total = affine.load %sum[] : memref<f64>
      %cij1 = arith.addf %cij, %total : f64
      affine.store %cij1, %c[%i, %j] : memref<?x?xf64>
    }
  }
  return
}
