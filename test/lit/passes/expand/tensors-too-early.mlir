// RUN: memref-opt %s --arith-expand --convert-math-to-libm --split-input-file --verify-diagnostics

func.func @dynamic(%x: tensor<?xi32>) -> tensor<?xi32> {
  // expected-error @below {{expands to a constant, which cannot be a tensor<?xi32>; bufferize the program first}}
  %y = arith.ceildivsi %x, %x : tensor<?xi32>
  return %y : tensor<?xi32>
}

// -----

func.func @library(%x: tensor<4xf32>) -> tensor<4xf32> {
  // expected-error @below {{'math.erf' works on tensors, which the C library does not take}}
  %y = math.erf %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
