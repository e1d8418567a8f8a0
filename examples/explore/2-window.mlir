// Sizes that come at run time
// Passes: convert-linalg-to-loops expand-strided-metadata lower-affine convert-scf-to-cf finalize-memref-to-llvm convert-to-llvm reconcile-unrealized-casts
//
// Each `?` is a field of the descriptor. Give them numbers below.
!window = memref<?x?xf32, strided<[?, 1], offset: ?>>

func.func @clear(%image: memref<?x?xf32>, %top: index, %left: index,
                 %height: index, %width: index) {
  %zero = arith.constant 0.0 : f32
  %window = memref.subview %image[%top, %left] [%height, %width] [1, 1]
      : memref<?x?xf32> to !window
  linalg.fill ins(%zero : f32) outs(%window : !window)
  return
}
