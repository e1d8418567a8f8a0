// RUN: memref-opt %s --cse | FileCheck %s --check-prefix=CSE
// RUN: memref-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=LICM
// RUN: memref-opt %s --symbol-dce | FileCheck %s --check-prefix=DCE --implicit-check-not=@unused
// RUN: memref-opt %s --reconcile-unrealized-casts | FileCheck %s --check-prefix=CASTS
// RUN: memref-opt %s --canonicalize=region-simplify=aggressive | FileCheck %s --check-prefix=MERGE

// Operands commute, flags tell ops apart, and a store ends the life of a load.
// CSE-LABEL: @repeats
// CSE: return %0, %0, %1, %2, %2, %3
func.func @repeats(%a: i32, %b: i32, %m: memref<i32>) -> (i32, i32, i32, i32, i32, i32) {
  %ab = arith.addi %a, %b : i32
  %ba = arith.addi %b, %a : i32
  %nsw = arith.addi %a, %b overflow<nsw> : i32
  %first = memref.load %m[] : memref<i32>
  %again = memref.load %m[] : memref<i32>
  memref.store %a, %m[] : memref<i32>
  %after = memref.load %m[] : memref<i32>
  return %ab, %ba, %nsw, %first, %again, %after : i32, i32, i32, i32, i32, i32
}

// A division may trap, so it stays in a loop that may not run.
// LICM-LABEL: @invariants
// LICM-NEXT: arith.muli
// LICM-NEXT: scf.for
// LICM-NEXT: arith.divsi
func.func @invariants(%a: index, %n: index, %m: memref<?xindex>) {
  scf.for %i = %a to %n step %n {
    %square = arith.muli %a, %a : index
    %ratio = arith.divsi %square, %n : index
    memref.store %ratio, %m[%i] : memref<?xindex>
  }
  func.call @used() : () -> ()
  return
}

// DCE: func.func private @used()
func.func private @used()
func.func private @unused() {
  func.call @unused() : () -> ()
  return
}

// CASTS-LABEL: @casts
// CASTS-NEXT: %0 = builtin.unrealized_conversion_cast %arg0 : i64 to index
// CASTS-NEXT: return %arg0, %0
func.func @casts(%a: i64) -> (i64, index) {
  %index = builtin.unrealized_conversion_cast %a : i64 to index
  %float = builtin.unrealized_conversion_cast %index : index to f64
  %back = builtin.unrealized_conversion_cast %float : f64 to i64
  return %back, %index : i64, index
}

// MERGE-LABEL: @twins
// MERGE-NEXT: %0 = arith.select %arg0, %arg1, %arg2
// MERGE-NEXT: memref.store %0
// MERGE-NEXT: return
func.func @twins(%c: i1, %a: i32, %b: i32, %m: memref<i32>) {
  cf.cond_br %c, ^left, ^right
^left:
  memref.store %a, %m[] : memref<i32>
  return
^right:
  memref.store %b, %m[] : memref<i32>
  return
}
