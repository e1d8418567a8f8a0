// SIZE: 1500 REPEAT: 10
// A summed-area table: running sums along each row, then down each column.
func.func @running_sums_kernel(%in: memref<?x?xi32>, %out: memref<?x?xi32>) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %n = memref.dim %in, %c0 : memref<?x?xi32>
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n iter_args(%sum = %zero) -> i32 {
      %x = affine.load %in[%i, %j] : memref<?x?xi32>
      %next = arith.addi %sum, %x : i32
      affine.store %next, %out[%i, %j] : memref<?x?xi32>
      affine.yield %next : i32
    }
  }
  affine.for %j = 0 to %n {
    affine.for %i = 1 to %n {
      %above = affine.load %out[%i - 1, %j] : memref<?x?xi32>
      %here = affine.load %out[%i, %j] : memref<?x?xi32>
      %sum = arith.addi %above, %here : i32
      affine.store %sum, %out[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
