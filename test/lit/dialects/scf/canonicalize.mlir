// RUN: memref-opt %s --canonicalize | FileCheck %s

func.func private @use(index) -> index
func.func private @test() -> i1

// CHECK-LABEL: func @short_loops
// CHECK-NEXT: %[[C4:.*]] = arith.constant 4
// CHECK-NEXT: %[[R:.*]] = call @use(%[[C4]])
// CHECK-NEXT: return %[[R]], %arg0
func.func @short_loops(%x: index) -> (index, index) {
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %once = scf.for %i = %c4 to %c6 step %c4 iter_args(%a = %x) -> index {
    %v = func.call @use(%i) : (index) -> index
    scf.yield %v : index
  }
  %never = scf.for %i = %c6 to %c4 step %c4 iter_args(%a = %x) -> index {
    %v = func.call @use(%i) : (index) -> index
    scf.yield %v : index
  }
  return %once, %never : index, index
}

// Without a sign, -1 is the largest bound.
// CHECK-LABEL: func @unsigned_bounds
// CHECK: scf.for unsigned
func.func @unsigned_bounds(%x: index) {
  %one = arith.constant 1 : i8
  %all = arith.constant -1 : i8
  scf.for unsigned %i = %one to %all step %one : i8 { %v = func.call @use(%x) : (index) -> index }
  return
}

// CHECK-LABEL: func @carried_values
// CHECK-NEXT: %[[R:.*]] = scf.for {{.*}} iter_args(%[[A:.*]] = %arg0) -> (index)
// CHECK-NEXT: call @use(%[[A]])
// CHECK: return %[[R]], %[[R]], %arg0
func.func @carried_values(%x: index, %n: index) -> (index, index, index) {
  %r:3 = scf.for %i = %x to %n step %n iter_args(%a = %x, %twin = %x, %fixed = %x) -> (index, index, index) {
    %v = func.call @use(%twin) : (index) -> index
    scf.yield %v, %v, %fixed : index, index, index
  }
  return %r#0, %r#1, %r#2 : index, index, index
}

// CHECK-LABEL: func @opposite_neighbours
// CHECK-NEXT: scf.if %arg0 {
// CHECK-NEXT: call @use(%arg1)
// CHECK-NEXT: } else {
// CHECK-NEXT: call @use(%arg2)
func.func @opposite_neighbours(%c: i1, %x: index, %y: index) {
  %true = arith.constant true
  %not = arith.xori %c, %true : i1
  scf.if %c { %v = func.call @use(%x) : (index) -> index }
  scf.if %not { %v = func.call @use(%y) : (index) -> index }
  return
}

// CHECK-LABEL: func @nested_and_picking
// CHECK-NEXT: %[[BOTH:.*]] = arith.andi %arg0, %arg1
// CHECK-NEXT: scf.if %[[BOTH]] {
// CHECK: arith.select %arg1, %arg2, %arg3
func.func @nested_and_picking(%c: i1, %d: i1, %x: index, %y: index) -> index {
  scf.if %c { scf.if %d { %v = func.call @use(%x) : (index) -> index } }
  %r = scf.if %d -> index { scf.yield %x : index } else { scf.yield %y : index }
  return %r : index
}

// CHECK-LABEL: func @known_case
// CHECK-NEXT: return %arg1
func.func @known_case(%x: index, %y: index) -> index {
  %wide = arith.constant 0x100000001 : index
  %r = scf.index_switch %wide -> index case 1 { scf.yield %x : index } default { scf.yield %y : index }
  return %r : index
}

// CHECK-LABEL: func @single_dimensions
// CHECK: scf.parallel (%{{[^,]*}}, %{{[^,]*}}) = (%c0, %c0) to (%arg0, %arg0)
// CHECK: scf.forall (%{{[^,]*}}) in (%arg0)
func.func @single_dimensions(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i, %once) = (%c0, %c0) to (%n, %c1) step (%c1, %c1) {
    scf.parallel (%j) = (%c0) to (%n) step (%c1) { %v = func.call @use(%once) : (index) -> index }
  }
  scf.forall (%once, %i) in (%c1, %n) { %v = func.call @use(%once) : (index) -> index }
  return
}

// CHECK-LABEL: func @if_at_end_of_test
// CHECK: %[[V:.*]] = func.call @use(%arg0)
// CHECK-NEXT: %[[C:.*]] = func.call @test
// CHECK-NEXT: scf.condition(%[[C]]) %[[V]]
// CHECK: ^bb0(%[[PASSED:.*]]: index):
// CHECK-NEXT: call @use(%[[PASSED]])
func.func @if_at_end_of_test(%x: index) {
  scf.while : () -> () {
    %v = func.call @use(%x) : (index) -> index
    %c = func.call @test() : () -> i1
    scf.if %c { %w = func.call @use(%v) : (index) -> index }
    scf.condition(%c)
  } do {
    scf.yield
  }
  return
}
