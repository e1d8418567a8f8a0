// RUN: memref-opt %s --canonicalize --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @compose
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to affine_map<()[s0] -> (s0 * 2)>()[%arg1]
// CHECK-NEXT: affine.store %arg2, %arg0[%[[I]] * 3 + symbol(%arg1) + 5]
func.func @compose(%m: memref<?xf32>, %n: index, %x: f32) {
  %five = arith.constant 5 : index
  %end = affine.apply affine_map<(n) -> (n * 2)>(%n)
  affine.for %i = 0 to %end {
    %a = affine.apply affine_map<(i, n) -> (i * 2 + n)>(%i, %n)
    affine.store %x, %m[%a + %i + %five] : memref<?xf32>
  }
  return
}

// CHECK-LABEL: func @tiles
// CHECK: affine.for %[[T:.*]] = 0 to 64 step 8
// CHECK-NEXT: affine.for %[[I:.*]] = 0 to 8
// CHECK-NEXT: affine.store %arg1, %arg0[%[[T]] floordiv 8, %[[I]]]
func.func @tiles(%m: memref<8x8xf32>, %x: f32) {
  affine.for %t = 0 to 64 step 8 {
    affine.for %i = 0 to min affine_map<(t) -> (8, 64 - t)>(%t) {
      affine.store %x, %m[(%t + %i) floordiv 8, (%t + %i) mod 8] : memref<8x8xf32>
    }
  }
  return
}

// CHECK-LABEL: func @nested_min
// CHECK-NEXT: affine.min affine_map<()[s0, s1] -> (16, s1, s0)>
func.func @nested_min(%a: index, %b: index) -> index {
  %inner = affine.min affine_map<(a) -> (a, 16)>(%a)
  %outer = affine.min affine_map<(x, b) -> (x, b, b)>(%inner, %b)
  return %outer : index
}

// CHECK-LABEL: func @known_control_flow
// CHECK-NEXT: return %arg1, %arg0
func.func @known_control_flow(%a: f32, %b: f32) -> (f32, f32) {
  %branch = affine.if affine_set<() : (1 == 0)>() -> f32 { affine.yield %a : f32 } else { affine.yield %b : f32 }
  %loop = affine.for %i = 4 to 4 iter_args(%s = %a) -> f32 {
    %t = arith.addf %s, %b : f32
    affine.yield %t : f32
  }
  return %branch, %loop : f32, f32
}

// CHECK-LABEL: func @digits
// CHECK-NEXT: return %arg0, %arg1, %arg2
func.func @digits(%i: index, %a: index, %b: index) -> (index, index, index) {
  %d:2 = affine.delinearize_index %i into (4, 8) : index, index
  %same = affine.linearize_index [%d#0, %d#1] by (4, 8) : index
  %l = affine.linearize_index disjoint [%a, %b] by (4, 8) : index
  %e:2 = affine.delinearize_index %l into (4, 8) : index, index
  return %same, %e#0, %e#1 : index, index, index
}

memref.global "private" constant @table : memref<2x2xi32> = dense<[[1, 2], [3, 4]]>

// CHECK-LABEL: func @constant_table
// CHECK-NEXT: arith.constant 3 : i32
func.func @constant_table() -> i32 {
  %table = memref.get_global @table : memref<2x2xi32>
  %v = affine.load %table[1, 0] : memref<2x2xi32>
  return %v : i32
}
