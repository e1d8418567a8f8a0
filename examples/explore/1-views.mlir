// Views of one buffer
// Passes: lower-to-llvm
//
// No view copies anything: each is a new offset, sizes and strides.
// Put the cursor on a memref to see its descriptor.
!tile = memref<4x5xf32, strided<[12, 2], offset: 25>>
!turned = memref<5x4xf32, strided<[2, 12], offset: 25>>
!flipped = memref<5x4xf32, strided<[-2, 12], offset: 33>>

func.func @pick(%flat: memref<84xf32>, %i: index, %j: index) -> f32 {
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [7, 12]
      : memref<84xf32> into memref<7x12xf32>
  %tile = memref.subview %grid[2, 1] [4, 5] [1, 2]
      : memref<7x12xf32> to !tile
  %turned = memref.transpose %tile (i, j) -> (j, i)
      : !tile to !turned
  %flipped = memref.subview %turned[4, 0] [5, 4] [-1, 1]
      : !turned to !flipped
  %x = memref.load %flipped[%i, %j] : !flipped
  return %x : f32
}
