// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @f() {
  // expected-error@+1 {{must have a signless integer type}}
  %0 = arith.constant 1 : ui8
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{must hold an integer, a float or dense elements}}
  %0 = arith.constant "one" : i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error@+1 {{must widen, but casts i32 to i16}}
  %0 = arith.extsi %a : i32 to i16
  return
}

// -----

func.func @f(%a: f16) {
  // expected-error@+1 {{must narrow, but casts f16 to bf16}}
  %0 = arith.truncf %a : f16 to bf16
  return
}

// -----

func.func @f(%a: vector<2xi8>) {
  // expected-error@+1 {{must keep the shape}}
  %0 = arith.extui %a : vector<2xi8> to vector<3xi16>
  return
}

// -----

func.func @f(%a: f32) {
  // expected-error@+1 {{must keep the number of bits}}
  %0 = arith.bitcast %a : f32 to i64
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error@+1 {{must go between index and an integer}}
  %0 = arith.index_cast %a : i32 to i64
  return
}

// -----

func.func @f(%a: index) {
  // expected-error@+1 {{must go between index and an integer}}
  %0 = index.casts %a : index to index
  return
}

// -----

func.func @f(%c: vector<2xi1>, %a: f32) {
  // expected-error@+1 {{needs an i1, or one for each element}}
  %0 = arith.select %c, %a, %a : vector<2xi1>, f32
  return
}

// -----

func.func @f(%a: vector<2xf32>, %n: i32) {
  // expected-error@+1 {{needs a power for each element}}
  %0 = math.fpowi %a, %n : vector<2xf32>, i32
  return
}

// -----

func.func @f(%a: i32) {
  // expected-error@+1 {{is not an integer comparison}}
  %0 = arith.cmpi olt, %a, %a : i32
  return
}
