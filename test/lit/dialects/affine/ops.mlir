// RUN: memref-opt %s --mlir-print-op-generic | memref-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @loops
func.func @loops(%n: index, %m: memref<?x8xf32>, %x: f32) -> f32 {
  // CHECK: affine.for %[[I:.*]] = -2 to %arg0 step 3 iter_args(%[[S:.*]] = %arg2) -> (f32) {
  %sum = affine.for %i = -2 to %n step 3 iter_args(%s = %x) -> f32 {
    // CHECK: affine.for %[[J:.*]] = max affine_map<(d0) -> (d0, 0)>(%[[I]]) to min affine_map<()[s0] -> (s0, 8)>()[%arg0] {
    affine.for %j = max affine_map<(i) -> (i, 0)>(%i) to min affine_map<()[n] -> (n, 8)>()[%n] {
      // CHECK: affine.store %[[S]], %arg1[%[[I]] + symbol(%arg0), %[[J]] mod 8] : memref<?x8xf32>
      affine.store %s, %m[%i + symbol(%n), %j mod 8] : memref<?x8xf32>
      // CHECK: affine.prefetch %arg1[%[[I]], 0], write, locality<1>, data : memref<?x8xf32>
      affine.prefetch %m[%i, 0], write, locality<1>, data : memref<?x8xf32>
    }
    // CHECK: affine.if affine_set<(d0) : (d0 >= 0)>(%[[I]]) -> f32 {
    %v = affine.if affine_set<(i) : (i >= 0)>(%i) -> f32 {
      %e = affine.load %m[%i, 0] : memref<?x8xf32>
      affine.yield %e : f32
    // CHECK: } else {
    } else {
      affine.yield %s : f32
    }
    affine.yield %v : f32
  }
  return %sum : f32
}

// CHECK-LABEL: func @parallel
func.func @parallel(%n: index, %m: memref<16xi32>) -> i32 {
  // CHECK: affine.parallel (%[[I:.*]], %{{.*}}) = (0, max(1, %arg0)) to (min(16, symbol(%arg0)), 4) step (4, 1) reduce ("maxs") -> (i32) {
  %r = affine.parallel (%i, %j) = (0, max(1, %n)) to (min(16, symbol(%n)), 4) step (4, 1) reduce ("maxs") -> i32 {
    // CHECK: %[[V:.*]] = affine.vector_load %arg1[%[[I]]] : memref<16xi32>, vector<4xi32>
    %v = affine.vector_load %m[%i] : memref<16xi32>, vector<4xi32>
    // CHECK: affine.vector_store %[[V]], %arg1[-%[[I]] + 12] : memref<16xi32>, vector<4xi32>
    affine.vector_store %v, %m[12 - %i] : memref<16xi32>, vector<4xi32>
    %e = affine.load %m[%j] : memref<16xi32>
    affine.yield %e : i32
  }
  return %r : i32
}

// CHECK-LABEL: func @digits
func.func @digits(%i: index, %n: index) -> index {
  // CHECK: %[[D:.*]]:3 = affine.delinearize_index %arg0 into (4, %arg1) : index, index, index
  %d:3 = affine.delinearize_index %i into (4, %n) : index, index, index
  // CHECK: affine.linearize_index disjoint [%[[D]]#2, %[[D]]#1] by (%arg1, 4) : index
  %l = affine.linearize_index disjoint [%d#2, %d#1] by (%n, 4) : index
  return %l : index
}
