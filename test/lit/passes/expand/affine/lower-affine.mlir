// RUN: memref-opt %s --split-input-file --lower-affine | FileCheck %s --implicit-check-not=affine.

// CHECK-LABEL: func @loop
// CHECK: %[[END:.*]] = arith.minsi %arg1, %c8
// CHECK: scf.for %[[I:.*]] = %c0 to %[[END]] step %c2
// CHECK: %[[SHIFTED:.*]] = arith.addi %[[I]], %c-3
// CHECK: %[[INSIDE:.*]] = arith.cmpi sge, %[[SHIFTED]], %c0
// CHECK: scf.if %[[INSIDE]]
// CHECK: %[[AT:.*]] = arith.muli %[[I]], %c4 overflow<nsw>
// CHECK: vector.load %arg0[%[[AT]]]
// CHECK: memref.prefetch %arg0[%[[I]]], read, locality<2>, data
func.func @loop(%m: memref<?xf32>, %n: index) {
  affine.for %i = 0 to min affine_map<()[n] -> (n, 8)>()[%n] step 2 {
    affine.if affine_set<(i) : (i >= 3)>(%i) {
      %v = affine.vector_load %m[%i * 4] : memref<?xf32>, vector<4xf32>
      affine.prefetch %m[%i], read, locality<2>, data : memref<?xf32>
    }
  }
  return
}

// The digits that the loop does not change are added first.
// CHECK-LABEL: func @invariant_first
// CHECK: scf.for %[[I:.*]] =
// CHECK: %[[HIGH:.*]] = arith.muli %arg0, %c12
// CHECK: %[[MIDDLE:.*]] = arith.muli %[[I]], %c3
// CHECK: %[[FIXED:.*]] = arith.addi %[[HIGH]], %arg1
// CHECK: arith.addi %[[FIXED]], %[[MIDDLE]]
func.func @invariant_first(%a: index, %b: index) {
  affine.for %i = 0 to 4 {
    %l = affine.linearize_index [%a, %i, %b] by (4, 3) : index
  }
  return
}

// CHECK-LABEL: func @remainder_by_zero
// CHECK: %[[POISON:.*]] = ub.poison : index
// CHECK: return %[[POISON]]
func.func @remainder_by_zero() -> index {
  %c3 = arith.constant 3 : index
  %r = affine.apply affine_map<(a) -> (a mod 0)>(%c3)
  return %r : index
}

// -----

func.func @negative_divisor(%a: index) -> index {
  // CHECK: arith.floordivsi %arg0, %c-2
  %q = affine.apply affine_map<(a) -> (a floordiv -2)>(%a)
  return %q : index
}
