// RUN: memref-opt %s --allow-unregistered-dialect --split-input-file --verify-diagnostics

func.func @unknown_value() {
  // expected-error @+1 {{%nothing is not defined here}}
  "x.use"(%nothing) : (i32) -> ()
  return
}

// -----

// expected-note @+1 {{it is defined here}}
func.func @wrong_type(%a: i32) {
  // expected-error @+1 {{%a has the type i32, but is used as f32}}
  %b = arith.negf %a : f32
  return
}

// -----

func.func @not_dominated(%c: i1) -> i32 {
  cf.cond_br %c, ^define, ^use
^define:
  // expected-note @+1 {{the value is defined here}}
  %one = arith.constant 1 : i32
  cf.br ^use
^use:
  // expected-error @+1 {{its definition does not dominate it}}
  return %one : i32
}

// -----

// expected-note @+1 {{the value is defined here}}
%outside = arith.constant 1 : i32
func.func @not_isolated() -> i32 {
  // expected-error @+1 {{uses a value from outside the 'func.func' around it}}
  return %outside : i32
}

// -----

func.func @no_terminator() {
  // expected-error @+1 {{ends its block, but is not a terminator}}
  %one = arith.constant 1 : i32
}

// -----

// expected-note @+1 {{the first definition is here}}
func.func private @twice()
// expected-error @+1 {{@twice is defined twice}}
func.func private @twice()

// -----

func.func @bad_branch(%a: i32) {
  // expected-error @+1 {{passes i32 as value #0, but successor #0 takes f32}}
  cf.br ^next(%a : i32)
^next(%b: f32):
  return
}

// -----

func.func private @callee(i32)
func.func @bad_call() {
  // expected-error @+1 {{passes 0 arguments, but @callee takes 1}}
  call @callee() : () -> ()
  return
}

// -----

// expected-error @+1 {{there is no op 'memref.aloc'; did you mean 'memref.alloc'?}}
%m = memref.aloc() : memref<4xf32>

// -----

// expected-error @+1 {{scalable vectors are not supported}}
func.func private @scalable(vector<[4]xf32>)

// -----

// expected-error @+1 {{this number does not fit in i8}}
%big = arith.constant 256 : i8

// -----

// expected-error @+1 {{this is not affine}}
#square = affine_map<(i) -> (i * i)>

// -----

func.func @counter_used_early(%m: memref<?xf32>) {
  // expected-note @+1 {{it is used here}}
  %x = memref.load %m[%i] : memref<?xf32>
  // expected-error @+1 {{%i is used above the region whose argument it is}}
  affine.for %i = 0 to 4 {
  }
  return
}

// -----

func.func @tensor_for_memref(%t: tensor<4xf32>, %i: index) {
  // expected-error @+1 {{to be a ranked memref, but it is tensor<4xf32>}}
  %v = vector.load %t[%i] : tensor<4xf32>, vector<4xf32>
  return
}

// -----

func.func @tensor_among_memrefs(%t: tensor<4xf32>, %m: memref<4xf32>) {
  // expected-error @+1 {{cannot mix tensors and memrefs}}
  linalg.copy ins(%t : tensor<4xf32>) outs(%m : memref<4xf32>)
  return
}

// -----

// expected-error @+1 {{cannot read 'vector.vscale': scalable vectors are not supported}}
%scale = vector.vscale
