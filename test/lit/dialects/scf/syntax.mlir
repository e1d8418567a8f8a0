// RUN: memref-opt %s --mlir-print-op-generic | memref-opt | FileCheck %s

// CHECK-LABEL: func @loops
func.func @loops(%n: index, %k: i32, %x: f32, %c: i1) {
  // CHECK: scf.for %{{.*}} = %arg0 to %arg0 step %arg0 {
  // CHECK-NEXT: } {tag}
  scf.for %i = %n to %n step %n {} {tag}
  // CHECK: scf.for unsigned %{{.*}} = %arg1 to %arg1 step %arg1 iter_args(%[[A:.*]] = %arg2) -> (f32) : i32 {
  // CHECK-NEXT: scf.yield %[[A]] : f32
  %r = scf.for unsigned %i = %k to %k step %k iter_args(%a = %x) -> f32 : i32 { scf.yield %a : f32 }
  // CHECK: scf.while (%[[A:.*]] = %arg2) : (f32) -> index {
  // CHECK-NEXT: scf.condition(%arg3) %arg0 : index
  // CHECK-NEXT: } do {
  %w = scf.while (%a = %x) : (f32) -> index { scf.condition(%c) %n : index } do { ^bb0(%m: index): scf.yield %x : f32 }
  // CHECK: scf.parallel (%{{.*}}) = (%arg0) to (%arg0) step (%arg0) init (%arg2) -> f32 {
  // CHECK-NEXT: scf.reduce(%arg2 : f32) {
  %p = scf.parallel (%i) = (%n) to (%n) step (%n) init (%x) -> f32 {
    scf.reduce(%x : f32) { ^bb0(%a: f32, %b: f32): scf.reduce.return %b : f32 }
  }
  // CHECK: scf.forall (%{{.*}}, %{{.*}}) in (%arg0, 4) {
  // CHECK: scf.forall (%{{.*}}) = (2) to (%arg0) step (3) {
  scf.forall (%i, %j) = (0, 0) to (%n, 4) step (1, 1) {}
  scf.forall (%i) = (2) to (%n) step (3) { scf.forall.in_parallel {} }
  return
}

// CHECK-LABEL: func @branches
func.func @branches(%n: index, %c: i1) {
  // CHECK: scf.if %arg1 -> (index) {
  %r = scf.if %c -> index { scf.yield %n : index } else { scf.yield %n : index }
  // CHECK: scf.index_switch %arg0
  // CHECK-NEXT: case 9007199254740993 {
  // CHECK: default {
  scf.index_switch %n case 9007199254740993 { scf.yield } default {}
  // CHECK: scf.execute_region -> index no_inline {
  %e = scf.execute_region -> index no_inline {
    cf.br ^exit
  ^exit:
    scf.yield %n : index
  }
  return
}
