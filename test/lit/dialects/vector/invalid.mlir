// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @f(%v: vector<3xf32>) {
  // expected-error@+1 {{can stretch only dimensions of size 1, not 3 to 6}}
  %0 = vector.broadcast %v : vector<3xf32> to vector<2x6xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>) {
  // expected-error@+1 {{has the index 3, which is outside dimension 1 of vector<2x3xf32>}}
  %0 = vector.extract %v[1, 3] : f32 from vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<2x3xf32>, %r: vector<2xf32>) {
  // expected-error@+1 {{needs its value to be vector<3xf32>, but it is vector<2xf32>}}
  %0 = vector.insert %r, %v[1] : vector<2xf32> into vector<2x3xf32>
  return
}

// -----

func.func @f(%v: vector<2xf32>) {
  // expected-error@+1 {{picks entry 4, but its operands have only 4}}
  %0 = vector.shuffle %v, %v [4] : vector<2xf32>, vector<2xf32>
  return
}

// -----

func.func @f(%v: vector<3xf32>) {
  // expected-error@+1 {{cannot make a row of 128 bits out of one of 96}}
  %0 = vector.bitcast %v : vector<3xf32> to vector<2xf64>
  return
}

// -----

func.func @f(%v: vector<2x2xf32>) {
  // expected-error@+1 {{needs each dimension of vector<2x2xf32> once}}
  %0 = vector.transpose %v, [1, 1] : vector<2x2xf32> to vector<2x2xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  // expected-error@+1 {{has a slice of size 3 at offset 4, which does not fit}}
  %0 = vector.extract_strided_slice %v {offsets = [4], sizes = [3], strides = [1]} : vector<6xf32> to vector<3xf32>
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  // expected-error@+1 {{cannot combine elements of type f32 with <xor>}}
  %0 = vector.reduction <xor>, %v : vector<6xf32> into f32
  return
}

// -----

func.func @f(%v: vector<6xf32>) {
  // expected-error@+1 {{reduces dimension 1, which vector<6xf32> does not have}}
  %0 = vector.multi_reduction <add>, %v, %v [1] : vector<6xf32> to vector<6xf32>
  return
}

// -----

func.func @f(%a: vector<2xf32>, %b: vector<3xf32>, %f: f32) {
  // expected-error@+1 {{has operands that disagree on the size of d0: 2 and 3}}
  %0 = vector.contract {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]} %a, %b, %f : vector<2xf32>, vector<3xf32> into f32
  return
}

// -----

func.func @f(%m: memref<8xf32, strided<[2]>>, %i: index) {
  // expected-error@+1 {{needs a stride of 1 in the last dimension}}
  %0 = vector.load %m[%i] : memref<8xf32, strided<[2]>>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error@+1 {{needs 'alignment' to be an i64 attribute that is a power of two}}
  %0 = vector.load %m[%i] {alignment = 12} : memref<8xf32>, vector<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %f: f32) {
  // expected-error@+1 {{needs an affine map as 'permutation_map'}}
  %0 = vector.transfer_read %m[%i], %f : memref<8xf32>, vector<2x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index, %v: vector<2xf32>) {
  // expected-error@+1 {{cannot broadcast}}
  vector.transfer_write %v, %m[%i] {permutation_map = affine_map<(i) -> (0)>} : vector<2xf32>, memref<8xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{is empty, so all of its bounds must be 0}}
  %0 = vector.constant_mask [0, 1] : vector<2x2xi1>
  return
}

// -----

func.func @f(%k: vector<2xi1>, %v: vector<2xf32>) {
  // expected-error@+1 {{cannot mask 'arith.negf'}}
  %0 = vector.mask %k { arith.negf %v : vector<2xf32> } : vector<2xi1> -> vector<2xf32>
  return
}

// -----

func.func @f(%k: vector<3xi1>, %v: vector<2xf32>) {
  // expected-error@+1 {{needs its mask to be vector<2xi1>, but it is vector<3xi1>}}
  %0 = vector.mask %k { vector.reduction <add>, %v : vector<2xf32> into f32 } : vector<3xi1> -> f32
  return
}
