// Two dense layers that compute exclusive or, for a batch of any size: softmax(relu(x W1 + b1) W2 + b2).
func.func @classify(%x: tensor<?x2xf32>) -> tensor<?x2xf32> {
  %w1 = arith.constant dense<[[1.0, 1.0], [1.0, 1.0]]> : tensor<2x2xf32>
  %b1 = arith.constant dense<[0.0, -1.0]> : tensor<2xf32>
  %w2 = arith.constant dense<[[-4.0, 4.0], [8.0, -8.0]]> : tensor<2x2xf32>
  %b2 = arith.constant dense<[2.0, -2.0]> : tensor<2xf32>
  %zero = arith.constant 0.0 : f32
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %x, %c0 : tensor<?x2xf32>

  %sums = call @dense(%x, %w1, %b1) : (tensor<?x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  %zeros = tensor.splat %zero[%batch] : tensor<?x2xf32>
  %hidden = arith.maximumf %sums, %zeros : tensor<?x2xf32>
  %logits = call @dense(%hidden, %w2, %b2) : (tensor<?x2xf32>, tensor<2x2xf32>, tensor<2xf32>) -> tensor<?x2xf32>
  %odds = linalg.softmax dimension(1) ins(%logits : tensor<?x2xf32>) outs(%logits : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %odds : tensor<?x2xf32>
}

func.func private @dense(%x: tensor<?x2xf32>, %w: tensor<2x2xf32>, %b: tensor<2xf32>) -> tensor<?x2xf32> {
  %c0 = arith.constant 0 : index
  %batch = tensor.dim %x, %c0 : tensor<?x2xf32>
  %empty = tensor.empty(%batch) : tensor<?x2xf32>
  %bias = linalg.broadcast ins(%b : tensor<2xf32>) outs(%empty : tensor<?x2xf32>) dimensions = [0]
  %y = linalg.matmul ins(%x, %w : tensor<?x2xf32>, tensor<2x2xf32>) outs(%bias : tensor<?x2xf32>) -> tensor<?x2xf32>
  return %y : tensor<?x2xf32>
}
