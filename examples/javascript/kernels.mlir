// y = a * x + y
func.func @saxpy(%a: f32, %x: memref<?xf32>, %y: memref<?xf32>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %x, %c0 : memref<?xf32>
  affine.for %i = 0 to %n {
    %xi = affine.load %x[%i] : memref<?xf32>
    %yi = affine.load %y[%i] : memref<?xf32>
    %product = arith.mulf %a, %xi : f32
    %sum = arith.addf %product, %yi : f32
    affine.store %sum, %y[%i] : memref<?xf32>
  }
  return
}

func.func private @progress(%row: index)

// The sum of each row of a matrix with any layout.
func.func @row_sums(%matrix: memref<?x?xf32, strided<[?, ?], offset: ?>>) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %zero = arith.constant 0.0 : f32
  %rows = memref.dim %matrix, %c0 : memref<?x?xf32, strided<[?, ?], offset: ?>>
  %columns = memref.dim %matrix, %c1 : memref<?x?xf32, strided<[?, ?], offset: ?>>
  %sums = memref.alloc(%rows) : memref<?xf32>
  affine.for %i = 0 to %rows {
    %total = affine.for %j = 0 to %columns iter_args(%sum = %zero) -> f32 {
      %element = affine.load %matrix[%i, %j] : memref<?x?xf32, strided<[?, ?], offset: ?>>
      %next = arith.addf %sum, %element : f32
      affine.yield %next : f32
    }
    affine.store %total, %sums[%i] : memref<?xf32>
    func.call @progress(%i) : (index) -> ()
  }
  return %sums : memref<?xf32>
}
