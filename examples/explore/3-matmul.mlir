// What the optimiser does to a matrix product
//
// Its remarks stand at each loop. Try other sizes, or another order.
func.func @matmul(%a: memref<64x48xf32>, %b: memref<48x96xf32>,
                  %c: memref<64x96xf32>) {
  affine.for %i = 0 to 64 {
    affine.for %j = 0 to 96 {
      affine.for %k = 0 to 48 {
        %x = affine.load %a[%i, %k] : memref<64x48xf32>
        %y = affine.load %b[%k, %j] : memref<48x96xf32>
        %sum = affine.load %c[%i, %j] : memref<64x96xf32>
        %product = arith.mulf %x, %y : f32
        %next = arith.addf %sum, %product : f32
        affine.store %next, %c[%i, %j] : memref<64x96xf32>
      }
    }
  }
  return
}
