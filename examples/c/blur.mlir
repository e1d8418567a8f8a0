// Averages each element with its two neighbours in the row, into a new image that is two columns narrower.
func.func @blur(%image: memref<?x?xf32>) -> memref<?x?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %three = arith.constant 3.0 : f32
  %height = memref.dim %image, %c0 : memref<?x?xf32>
  %width = memref.dim %image, %c1 : memref<?x?xf32>
  %narrower = arith.subi %width, %c2 : index
  %blurred = memref.alloc(%height, %narrower) : memref<?x?xf32>
  affine.for %y = 0 to %height {
    affine.for %x = 0 to %narrower {
      %left = affine.load %image[%y, %x] : memref<?x?xf32>
      %middle = affine.load %image[%y, %x + 1] : memref<?x?xf32>
      %right = affine.load %image[%y, %x + 2] : memref<?x?xf32>
      %pair = arith.addf %left, %middle : f32
      %sum = arith.addf %pair, %right : f32
      %mean = arith.divf %sum, %three : f32
      affine.store %mean, %blurred[%y, %x] : memref<?x?xf32>
    }
  }
  return %blurred : memref<?x?xf32>
}
