// RUN: not memref-opt %s --split-input-file 2>&1 | FileCheck %s

func.func @f(%n: index, %x: f32) {
  // CHECK: :[[@LINE+1]]:8: error: 'scf.for' yields index as value #0, but the loop carries f32
  %r = scf.for %i = %n to %n step %n iter_args(%a = %x) -> f32 { scf.yield %i : index }
  return
}

// -----
func.func @f(%c: i1) {
  // CHECK: error: 'scf.if' has results, so it needs an 'else' region
  %r = scf.if %c -> i1 { scf.yield %c : i1 }
  return
}

// -----
func.func @f(%c: i1) {
  // CHECK: error: 'scf.while' passes on 1 value, but its second region takes 0
  scf.while : () -> () { scf.condition(%c) %c : i1 } do { scf.yield }
  return
}

// -----
func.func @f(%n: index) {
  %zero = arith.constant 0 : index
  // CHECK: error: 'scf.parallel' needs positive steps
  scf.parallel (%i) = (%n) to (%n) step (%zero) {}
  return
}

// -----
func.func @f(%n: index) {
  // CHECK: error: 'scf.parallel' has 1 result, but 0 reductions
  %r = scf.parallel (%i) = (%n) to (%n) step (%n) init (%n) -> index {}
  return
}

// -----
func.func @f(%n: index) {
  // CHECK: error: 'scf.index_switch' has the case 3 twice
  scf.index_switch %n case 3 { scf.yield } case 3 { scf.yield } default {}
  return
}
