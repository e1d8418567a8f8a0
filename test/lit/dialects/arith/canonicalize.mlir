// RUN: memref-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @identities
// CHECK: return %arg0, %arg1, %c0_i32, %arg2
func.func @identities(%a: i32, %b: i32, %x: f32) -> (i32, i32, i32, f32) {
  %ones = arith.constant -1 : i32
  %zero = arith.constant -0.0 : f32
  %sum = arith.addi %a, %b : i32
  %0 = arith.subi %sum, %b : i32
  %product = arith.muli %a, %b overflow<nsw> : i32
  %1 = arith.divsi %product, %a : i32
  %not = arith.xori %ones, %a : i32
  %2 = arith.andi %not, %a : i32
  %3 = arith.addf %zero, %x : f32
  return %0, %1, %2, %3 : i32, i32, i32, f32
}

// CHECK-LABEL: func @splats_stay_splats
// CHECK-NEXT: arith.constant dense<9> : vector<1000000x1000000xi32>
func.func @splats_stay_splats() -> vector<1000000x1000000xi32> {
  %three = arith.constant dense<3> : vector<1000000x1000000xi32>
  %0 = arith.muli %three, %three : vector<1000000x1000000xi32>
  return %0 : vector<1000000x1000000xi32>
}

// CHECK-LABEL: func @poison_spreads
// CHECK-NEXT: %[[POISON:.*]] = ub.poison : i32
// CHECK-NEXT: return %[[POISON]], %arg1
func.func @poison_spreads(%c: i1, %a: i32) -> (i32, i32) {
  %poison = ub.poison : i32
  %0 = arith.addi %a, %poison : i32
  %1 = arith.select %c, %poison, %a : i32
  return %0, %1 : i32, i32
}

// 100 + 100 wraps in an i8, so x + -56 may overflow where the two additions did not.
// CHECK-LABEL: func @merged_constants
// CHECK: arith.addi %arg0, %c-56_i8 overflow<nuw> : i8
func.func @merged_constants(%x: i8) -> i8 {
  %c = arith.constant 100 : i8
  %0 = arith.addi %x, %c overflow<nsw, nuw> : i8
  %1 = arith.addi %0, %c overflow<nsw, nuw> : i8
  return %1 : i8
}

// CHECK-LABEL: func @round_trips
// CHECK-NEXT: %[[LOW:.*]] = arith.index_cast %arg0 : index to i8
// CHECK-NEXT: %[[BACK:.*]] = arith.index_cast %[[LOW]] : i8 to index
// CHECK-NEXT: return %[[BACK]], %arg1
func.func @round_trips(%n: index, %i: i8) -> (index, i8) {
  %0 = arith.index_cast %n : index to i8
  %1 = arith.index_cast %0 : i8 to index
  %2 = arith.index_cast %i : i8 to index
  %3 = arith.index_cast %2 : index to i8
  return %1, %3 : index, i8
}

// CHECK-LABEL: func @rounding_twice
// CHECK-NEXT: arith.sitofp %arg0 : i32 to f32
// CHECK-NEXT: arith.sitofp %arg1 : i64 to f64
// CHECK-NEXT: arith.truncf
func.func @rounding_twice(%exact: i32, %inexact: i64) -> (f32, f32) {
  %0 = arith.sitofp %exact : i32 to f64
  %1 = arith.truncf %0 : f64 to f32
  %2 = arith.sitofp %inexact : i64 to f64
  %3 = arith.truncf %2 : f64 to f32
  return %1, %3 : f32, f32
}

// CHECK-LABEL: func @integers_as_floats
// CHECK: %[[BELOW:.*]] = arith.cmpi slt, %arg0, %c-4_i32
// CHECK: %[[LARGE:.*]] = arith.cmpf oeq
// CHECK: return %[[BELOW]], %false, %[[LARGE]]
func.func @integers_as_floats(%i: i32) -> (i1, i1, i1) {
  %fraction = arith.constant -4.5 : f32
  %large = arith.constant 16777216.0 : f32
  %x = arith.sitofp %i : i32 to f32
  %0 = arith.cmpf ole, %x, %fraction : f32
  %1 = arith.cmpf oeq, %x, %fraction : f32
  %2 = arith.cmpf oeq, %x, %large : f32
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: func @selections
// CHECK-NEXT: %[[GE:.*]] = arith.cmpi sge, %arg0, %arg1
// CHECK-NEXT: arith.extui %[[GE]] : i1 to i32
func.func @selections(%a: i32, %b: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %less = arith.cmpi slt, %a, %b : i32
  %0 = arith.select %less, %zero, %one : i32
  return %0 : i32
}

// CHECK-LABEL: func @own_operand
// CHECK-NEXT: return
func.func @own_operand() {
  return
^never:
  %one = arith.constant 1 : i32
  %0 = arith.addi %0, %one : i32
  cf.br ^never
}

// No op extends a bit to an index.
// CHECK-LABEL: @high_half_of_index
// CHECK: arith.mulsi_extended
func.func @high_half_of_index(%a: index) -> index {
  %one = arith.constant 1 : index
  %low, %high = arith.mulsi_extended %a, %one : index
  return %high : index
}
