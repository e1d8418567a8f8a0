// Filters an RGBA image with 3 by 3 weights. The result lacks the image's outermost pixels, and is opaque.
func.func @filter(%image: tensor<?x?x4xi8>, %weights: tensor<3x3xf32>) -> tensor<?x?x4xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %alpha = arith.constant 3 : index
  %zero = arith.constant 0.0 : f32
  %full = arith.constant 255.0 : f32
  %rows = tensor.dim %image, %c0 : tensor<?x?x4xi8>
  %columns = tensor.dim %image, %c1 : tensor<?x?x4xi8>
  %height = arith.subi %rows, %c2 : index
  %width = arith.subi %columns, %c2 : index

  %floats = tensor.empty(%height, %width) : tensor<?x?x4xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%floats : tensor<?x?x4xf32>) -> tensor<?x?x4xf32>
  %sums = linalg.generic {
    indexing_maps = [affine_map<(y, x, c, i, j) -> (y + i, x + j, c)>,
                     affine_map<(y, x, c, i, j) -> (i, j)>,
                     affine_map<(y, x, c, i, j) -> (y, x, c)>],
    iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]
  } ins(%image, %weights : tensor<?x?x4xi8>, tensor<3x3xf32>) outs(%zeros : tensor<?x?x4xf32>) {
  ^bb0(%byte: i8, %weight: f32, %sum: f32):
    %level = arith.uitofp %byte : i8 to f32
    %term = arith.mulf %level, %weight : f32
    %next = arith.addf %sum, %term : f32
    linalg.yield %next : f32
  } -> tensor<?x?x4xf32>

  %bytes = tensor.empty(%height, %width) : tensor<?x?x4xi8>
  %filtered = linalg.map ins(%sums : tensor<?x?x4xf32>) outs(%bytes : tensor<?x?x4xi8>) (%sum: f32, %old: i8) {
    %channel = linalg.index 2 : index
    %isAlpha = arith.cmpi eq, %channel, %alpha : index
    %positive = arith.maxnumf %sum, %zero : f32
    %clamped = arith.minnumf %positive, %full : f32
    %level = arith.select %isAlpha, %full, %clamped : f32
    %byte = arith.fptoui %level : f32 to i8
    linalg.yield %byte : i8
  }
  return %filtered : tensor<?x?x4xi8>
}
