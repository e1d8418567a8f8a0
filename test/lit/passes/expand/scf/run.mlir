// UNSUPPORTED: wasm32
// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-opt %s --canonicalize --scf-forall-to-parallel --convert-scf-to-cf | memref-run -O3 | FileCheck %s --match-full-lines

func.func @sum(%from: i8, %to: i8) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i8
  %signed = scf.for %i = %from to %to step %one iter_args(%total = %zero) -> i32 : i8 {
    %term = arith.extsi %i : i8 to i32
    %next = arith.addi %total, %term : i32
    scf.yield %next : i32
  }
  %unsigned = scf.for unsigned %i = %from to %to step %one iter_args(%total = %zero) -> i32 : i8 {
    %term = arith.extui %i : i8 to i32
    %next = arith.addi %total, %term : i32
    scf.yield %next : i32
  }
  vector.print %signed : i32
  vector.print %unsigned : i32
  return
}

func.func @gcd(%m: index, %n: index) {
  %c0 = arith.constant 0 : index
  %r:2 = scf.while (%a = %m, %b = %n) : (index, index) -> (index, index) {
    %more = arith.cmpi ne, %b, %c0 : index
    scf.condition(%more) %b, %a : index, index
  } do {
  ^bb0(%b: index, %a: index):
    %rest = arith.remui %a, %b : index
    scf.yield %b, %rest : index, index
  }
  vector.print %r#1 : index
  return
}

func.func @pick(%selector: index) {
  %r = scf.index_switch %selector -> i32
  case -1 {
    %a = arith.constant 10 : i32
    scf.yield %a : i32
  }
  case 0xffffffff {
    %b = arith.constant 20 : i32
    scf.yield %b : i32
  }
  default {
    %c = arith.constant 30 : i32
    scf.yield %c : i32
  }
  vector.print %r : i32
  return
}

// Prints the sum of i * j and the largest i + j, for i in 0, 2, 4 and j in 1 ..< n.
func.func @reduce(%n: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c5 = arith.constant 5 : index
  %r:2 = scf.parallel (%i, %j) = (%c0, %c1) to (%c5, %n) step (%c2, %c1) init (%c0, %c1) -> (index, index) {
    %product = arith.muli %i, %j : index
    %sum = arith.addi %i, %j : index
    scf.reduce(%product, %sum : index, index) {
    ^bb0(%a: index, %b: index):
      %total = arith.addi %a, %b : index
      scf.reduce.return %total : index
    }, {
    ^bb0(%a: index, %b: index):
      %isLess = arith.cmpi ult, %a, %b : index
      %larger = scf.if %isLess -> index { scf.yield %b : index } else { scf.yield %a : index }
      scf.reduce.return %larger : index
    }
  }
  vector.print %r#0 : index
  vector.print %r#1 : index
  return
}

// Adds up the odd ones of 1, 4, 7, ... below n, through control flow inside an atomic update inside an allocation scope.
func.func @inside_other_regions(%n: index) {
  %zero = arith.constant 0 : i64
  %r = memref.alloca_scope -> i64 {
    %cell = memref.alloca() : memref<i64>
    memref.store %zero, %cell[] : memref<i64>
    scf.forall (%i) = (1) to (%n) step (3) {
      %term = arith.index_cast %i : index to i64
      %isOdd = arith.trunci %term : i64 to i1
      %old = memref.generic_atomic_rmw %cell[] : memref<i64> {
      ^bb0(%current: i64):
        %new = scf.execute_region -> i64 {
          cf.cond_br %isOdd, ^add, ^keep
        ^add:
          %sum = arith.addi %current, %term : i64
          scf.yield %sum : i64
        ^keep:
          scf.yield %current : i64
        }
        memref.atomic_yield %new : i64
      }
    }
    %total = memref.load %cell[] : memref<i64>
    memref.alloca_scope.return %total : i64
  }
  vector.print %r : i64
  return
}

func.func @main() {
  // CHECK: 0
  // CHECK-NEXT: 510
  %low = arith.constant 126 : i8
  %high = arith.constant 130 : i8
  call @sum(%low, %high) : (i8, i8) -> ()

  // CHECK-NEXT: 2
  %c4 = arith.constant 4 : index
  %c14 = arith.constant 14 : index
  call @gcd(%c4, %c14) : (index, index) -> ()

  // CHECK-NEXT: 10
  // CHECK-NEXT: 20
  // CHECK-NEXT: 30
  %minus = arith.constant -1 : index
  %word = arith.constant 0xffffffff : index
  %wide = arith.constant 0x1ffffffff : index
  call @pick(%minus) : (index) -> ()
  call @pick(%word) : (index) -> ()
  call @pick(%wide) : (index) -> ()

  // CHECK-NEXT: 36
  // CHECK-NEXT: 7
  call @reduce(%c4) : (index) -> ()
  // CHECK-NEXT: 0
  // CHECK-NEXT: 1
  call @reduce(%minus) : (index) -> ()

  // CHECK-NEXT: 21
  call @inside_other_regions(%c14) : (index) -> ()
  return
}
