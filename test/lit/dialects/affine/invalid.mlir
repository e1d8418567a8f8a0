// RUN: not memref-opt %s --split-input-file 2>&1 | FileCheck %s

func.func @loaded_subscript(%m: memref<4xindex>) {
  affine.for %i = 0 to 4 {
    %j = affine.load %m[%i] : memref<4xindex>
    // CHECK: :[[@LINE+1]]:{{.*}} 'affine.load' needs dimension #0 to be a symbol, the counter of an affine loop
    %k = affine.load %m[%j] : memref<4xindex>
  }
  return
}

// -----

func.func @counter_as_symbol() {
  affine.for %i = 0 to 4 {
    // CHECK: :[[@LINE+1]]:{{.*}} 'affine.for' needs symbol #0 to be fixed throughout the function
    affine.for %j = 0 to %i {}
  }
  return
}

// -----

func.func @subscript_count(%m: memref<4x4xf32>) {
  // CHECK: :[[@LINE+1]]:{{.*}} needs 2 subscripts for memref<4x4xf32>, but has 1
  %v = affine.load %m[0] : memref<4x4xf32>
  return
}

// -----

func.func @step() {
  // CHECK: :[[@LINE+1]]:{{.*}} needs a positive step, but has 0
  affine.for %i = 0 to 4 step 0 {}
  return
}

// -----

func.func @several_bounds(%n: index) {
  // CHECK: :[[@LINE+1]]:{{.*}} a bound with several results starts with 'min'
  affine.for %i = 0 to affine_map<()[n] -> (n, 4)>()[%n] {}
  return
}

// -----

func.func @reduction(%x: f32) {
  // CHECK: :[[@LINE+1]]:{{.*}} cannot reduce values of type f32 with "addi"
  %r = affine.parallel (%i) = (0) to (4) reduce ("addi") -> f32 {
    affine.yield %x : f32
  }
  return
}

// -----

func.func @basis(%i: index) {
  // CHECK: :[[@LINE+1]]:{{.*}} has a basis of 2 elements, so it needs 2 or 3 indices, but has 1
  %d = affine.delinearize_index %i into (2, 3) : index
  return
}
