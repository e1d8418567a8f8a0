// From tensors to buffers
//
// A tensor is copied only where a later op would see it change.
func.func @twice(%x: f32, %i: index) -> (tensor<8xf32>, tensor<8xf32>) {
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<8xf32>
  %zeros = linalg.fill ins(%zero : f32) outs(%empty : tensor<8xf32>) -> tensor<8xf32>
  %once = tensor.insert %x into %zeros[%i] : tensor<8xf32>
  %part = tensor.extract_slice %once[0] [4] [1] : tensor<8xf32> to tensor<4xf32>
  %both = tensor.insert_slice %part into %once[4] [4] [1] : tensor<4xf32> into tensor<8xf32>
  return %once, %both : tensor<8xf32>, tensor<8xf32>
}
