// SIZE: 400 REPEAT: 200
// A five-point stencil.
func.func @blur_kernel(%in: memref<?x?xf64>, %out: memref<?x?xf64>) {
  %c0 = arith.constant 0 : index
  %fifth = arith.constant 0.2 : f64
  %n = memref.dim %in, %c0 : memref<?x?xf64>
  affine.for %i = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
    affine.for %j = 1 to affine_map<()[n] -> (n - 1)>()[%n] {
      %centre = affine.load %in[%i, %j] : memref<?x?xf64>
      %west = affine.load %in[%i, %j - 1] : memref<?x?xf64>
      %east = affine.load %in[%i, %j + 1] : memref<?x?xf64>
      %north = affine.load %in[%i - 1, %j] : memref<?x?xf64>
      %south = affine.load %in[%i + 1, %j] : memref<?x?xf64>
      %two = arith.addf %centre, %west : f64
      %three = arith.addf %two, %east : f64
      %four = arith.addf %three, %north : f64
      %five = arith.addf %four, %south : f64
      %mean = arith.mulf %five, %fifth : f64
      affine.store %mean, %out[%i, %j] : memref<?x?xf64>
    }
  }
  return
}
