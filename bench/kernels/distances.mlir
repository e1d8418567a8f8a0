// SIZE: 600
// The squared distance between each two rows, as scf loops that carry the sum.
func.func @distances_kernel(%points: memref<?x?xf32>, %out: memref<?x?xf32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %n = memref.dim %points, %c0 : memref<?x?xf32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c0 to %n step %c1 {
      %total = scf.for %k = %c0 to %n step %c1 iter_args(%sum = %zero) -> f32 {
        %x = memref.load %points[%i, %k] : memref<?x?xf32>
        %y = memref.load %points[%j, %k] : memref<?x?xf32>
        %d = arith.subf %x, %y : f32
        %dd = arith.mulf %d, %d : f32
        %next = arith.addf %sum, %dd : f32
        scf.yield %next : f32
      }
      memref.store %total, %out[%i, %j] : memref<?x?xf32>
    }
  }
  return
}
