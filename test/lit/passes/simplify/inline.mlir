// RUN: memref-opt %s --inline | FileCheck %s
// RUN: memref-opt %s --inline-by-cost | FileCheck %s --check-prefix=COST
// RUN: memref-opt %s --inline='default-pipeline=' --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s --check-prefix=PLACE
// RUN: memref-opt %s --inline | memref-run -O0 | FileCheck %s --check-prefix=RESULT
// RUN: memref-opt %s --inline-by-cost | memref-run -O0 | FileCheck %s --check-prefix=RESULT

// CHECK-NOT: @square
// COST-NOT: @square
// PLACE: arith.muli {{.*}} loc(callsite("{{.*}}inline.mlir":[[@LINE+2]]:8 at "{{.*}}inline.mlir"
func.func private @square(%x: i64) -> i64 {
  %y = arith.muli %x, %x : i64
  return %y : i64
}

func.func private @kept(%x: i64) -> i64 attributes {no_inline} {
  return %x : i64
}

func.func private @same(%x: i64) -> i64 {
  return %x : i64
}

func.func private @factorial(%n: i64) -> i64 {
  %one = arith.constant 1 : i64
  %more = arith.cmpi sgt, %n, %one : i64
  %r = scf.if %more -> i64 {
    %m = arith.subi %n, %one : i64
    %f = func.call @factorial(%m) : (i64) -> i64
    %p = arith.muli %f, %n : i64
    scf.yield %p : i64
  } else {
    scf.yield %one : i64
  }
  return %r : i64
}

func.func private @magnitude(%x: i64) -> i64 {
  %zero = arith.constant 0 : i64
  %negative = arith.cmpi slt, %x, %zero : i64
  cf.cond_br %negative, ^flip, ^keep
^flip:
  %y = arith.subi %zero, %x : i64
  return %y : i64
^keep:
  return %x : i64
}

func.func private @small_frame(%x: i64) -> i64 {
  %slot = memref.alloca() : memref<i64>
  memref.store %x, %slot[] : memref<i64>
  %y = memref.load %slot[] : memref<i64>
  return %y : i64
}

func.func private @large_frame(%x: i64, %i: index) -> i64 {
  %slots = memref.alloca() : memref<100000xi64>
  memref.store %x, %slots[%i] : memref<100000xi64>
  %y = memref.load %slots[%i] : memref<100000xi64>
  return %y : i64
}

// %i is a symbol here, but the counter of an scf.for is none.
func.func private @element(%m: memref<?xi64>, %i: index) -> i64 {
  %x = affine.load %m[symbol(%i)] : memref<?xi64>
  return %x : i64
}

// CHECK-LABEL: func @sum
// CHECK-NOT: call
// CHECK: memref.alloca() : memref<i64>
// CHECK: scf.for
// CHECK: scf.execute_region
// CHECK: memref.alloca_scope
// CHECK: call @element
// CHECK: call @kept
// CHECK: call @same
// CHECK: call @factorial
// COST-LABEL: func @sum
// COST-NEXT: memref.alloca() : memref<i64>
// COST: call @magnitude
// COST-NEXT: memref.store
// COST: call @large_frame
func.func @sum(%m: memref<?xi64>, %n: index) -> i64 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i64
  %total = scf.for %i = %c0 to %n step %c1 iter_args(%t = %five) -> i64 {
    %w = arith.index_cast %i : index to i64
    %x = arith.subi %five, %w : i64
    %a = func.call @magnitude(%x) : (i64) -> i64
    %b = func.call @small_frame(%a) : (i64) -> i64
    %c = func.call @large_frame(%b, %i) : (i64, index) -> i64
    %d = func.call @square(%c) : (i64) -> i64
    %e = func.call @element(%m, %i) : (memref<?xi64>, index) -> i64
    %f = arith.addi %d, %e : i64
    %g = arith.addi %t, %f : i64
    scf.yield %g : i64
  }
  %a = call @kept(%total) : (i64) -> i64
  %b = call @same(%a) {no_inline} : (i64) -> i64
  %c = call @factorial(%five) : (i64) -> i64
  %d = arith.addi %b, %c : i64
  return %d : i64
}

// A thousand frames of 800 KB would overflow the stack, were they not given back.
// RESULT: 327864625
func.func @main() {
  %n = arith.constant 1000 : index
  %one = arith.constant 1 : i64
  %m = memref.alloc(%n) : memref<?xi64>
  linalg.fill ins(%one : i64) outs(%m : memref<?xi64>)
  %r = call @sum(%m, %n) {no_inline} : (memref<?xi64>, index) -> i64
  vector.print %r : i64
  return
}
