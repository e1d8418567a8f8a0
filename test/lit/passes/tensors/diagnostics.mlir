// RUN: memref-opt %s --tensors-to-buffers=explain --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @later_read(%x: f32, %i: index) -> (tensor<4xf32>, f32) {
  %t = tensor.splat %x : tensor<4xf32>
  // expected-remark @below {{tensor<4xf32> is copied for 'tensor.insert', because its elements are still needed}}
  %u = tensor.insert %x into %t[%i] : tensor<4xf32>
  // expected-note @below {{'tensor.extract' needs them}}
  %old = tensor.extract %t[%i] : tensor<4xf32>
  return %u, %old : tensor<4xf32>, f32
}

// -----

func.func @read_only(%a: tensor<2xf32>, %x: f32, %i: index) -> (tensor<2xf32>, tensor<2xf32>, tensor<2xf32>) {
  // expected-note @below {{it comes from this 'arith.constant'}}
  %c = arith.constant dense<[1.0, 2.0]> : tensor<2xf32>
  // expected-remark @below {{because it must not be written}}
  %p = tensor.insert %x into %c[%i] : tensor<2xf32>
  // expected-remark @below {{because it is an argument of @read_only that is not marked 'bufferization.writable = true'}}
  %q = tensor.insert %x into %a[%i] : tensor<2xf32>
  // expected-remark @below {{because another result shares its buffer}}
  return %p, %q, %q : tensor<2xf32>, tensor<2xf32>, tensor<2xf32>
}

// -----

func.func private @use(tensor<4xf32>)
func.func @each_trip(%x: f32, %n: index) {
  %t = tensor.splat %x : tensor<4xf32>
  scf.for %i = %n to %n step %n {
    // expected-remark @below {{because it comes from outside the loop}}
    %u = tensor.insert %x into %t[%i] : tensor<4xf32>
    func.call @use(%u) : (tensor<4xf32>) -> ()
  }
  return
}

// -----

func.func @layout(%t: tensor<8xf32> {bufferization.writable = true}) -> (tensor<4xf32>) {
  %own = arith.negf %t : tensor<8xf32>
  %odd = tensor.extract_slice %own[1] [4] [2] : tensor<8xf32> to tensor<4xf32>
  // expected-remark @below {{because it lies in memref<4xf32, strided<[2], offset: 1>>, where memref<4xf32> is needed}}
  return %odd : tensor<4xf32>
}

// -----

func.func @destination_in_use(%new: tensor<4xf32>, %m: memref<4xf32>, %i: index) -> f32 {
  %t = bufferization.to_tensor %m restrict writable : memref<4xf32> to tensor<4xf32>
  // expected-error @below {{cannot write to its destination: its elements are still needed}}
  %r = bufferization.materialize_in_destination %new in %t : (tensor<4xf32>, tensor<4xf32>) -> tensor<4xf32>
  // expected-note @below {{'tensor.extract' needs them}}
  %old = tensor.extract %t[%i] : tensor<4xf32>
  %now = tensor.extract %r[%i] : tensor<4xf32>
  %sum = arith.addf %old, %now : f32
  return %sum : f32
}

// -----

func.func @unknown(%t: tensor<4xf32>) {
  // expected-error @below {{'other.op' works on tensors, but does not say how it would on buffers}}
  "other.op"(%t) : (tensor<4xf32>) -> ()
  return
}

// -----

// expected-error @below {{but sparse tensors are not supported; lower them first}}
func.func private @sparse(tensor<4xf32, #sparse_tensor.encoding<{map = (d0) -> (d0 : compressed)}>>)
