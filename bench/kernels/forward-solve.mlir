// SIZE: 2000 REPEAT: 20
// Solves L x = b. Each step needs the one before, so there is little to gain.
func.func @forward_solve_kernel(%l: memref<?x?xf64>, %b: memref<?xf64>, %x: memref<?xf64>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %l, %c0 : memref<?x?xf64>
  affine.for %i = 0 to %n {
    %bi = affine.load %b[%i] : memref<?xf64>
    affine.store %bi, %x[%i] : memref<?xf64>
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %lij = affine.load %l[%i, %j] : memref<?x?xf64>
      %xj = affine.load %x[%j] : memref<?xf64>
      %known = arith.mulf %lij, %xj : f64
      %xi = affine.load %x[%i] : memref<?xf64>
      %rest = arith.subf %xi, %known : f64
      affine.store %rest, %x[%i] : memref<?xf64>
    }
    %rest = affine.load %x[%i] : memref<?xf64>
    %pivot = affine.load %l[%i, %i] : memref<?x?xf64>
    %xi = arith.divf %rest, %pivot : f64
    affine.store %xi, %x[%i] : memref<?xf64>
  }
  return
}
