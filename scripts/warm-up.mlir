// The build runs the tools on this file, so that V8's cache holds the code that most jobs need.

func.func @scale(%image: memref<?x?xf32>, %row: index, %gain: f32) -> memref<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c8 = arith.constant 8 : index
  %zero = arith.constant 0.0 : f32
  %height = memref.dim %image, %c0 : memref<?x?xf32>
  %totals = memref.alloc(%height) {alignment = 32} : memref<?xf32>
  %patch = memref.alloca() : memref<2x4xf32>
  %window = memref.subview %image[%row, 1] [2, 4] [1, 1] : memref<?x?xf32> to memref<2x4xf32, strided<[?, 1], offset: ?>>
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 4 {
      %pixel = affine.load %window[%i, %j] : memref<2x4xf32, strided<[?, 1], offset: ?>>
      %scaled = arith.mulf %pixel, %gain : f32
      affine.store %scaled, %patch[%i, %j] : memref<2x4xf32>
    }
  }
  %line = memref.collapse_shape %patch [[0, 1]] : memref<2x4xf32> into memref<8xf32>
  %total = scf.for %i = %c0 to %c8 step %c1 iter_args(%sum = %zero) -> (f32) {
    %pixel = memref.load %line[%i] : memref<8xf32>
    %next = arith.addf %sum, %pixel : f32
    scf.yield %next : f32
  }
  %fits = arith.cmpi ult, %row, %height : index
  scf.if %fits {
    memref.store %total, %totals[%row] : memref<?xf32>
  }
  return %totals : memref<?xf32>
}

func.func @main() {
  %row = arith.constant 0 : index
  %gain = arith.constant 2.0 : f32
  %buffer = memref.alloc() : memref<4x8xf32>
  %image = memref.cast %buffer : memref<4x8xf32> to memref<?x?xf32>
  %totals = call @scale(%image, %row, %gain) : (memref<?x?xf32>, index, f32) -> memref<?xf32>
  memref.dealloc %totals : memref<?xf32>
  memref.dealloc %buffer : memref<4x8xf32>
  return
}
