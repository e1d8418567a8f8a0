// RUN: memref-opt %s --plan-memory='report=false align-to-lines stack-limit=4096 keep-arenas' -o %t
// RUN: FileCheck %s < %t
// RUN: memref-run %t -O0 | FileCheck %s --check-prefix=RESULT
// RUN: memref-run %t -O3 --threads=2 | FileCheck %s --check-prefix=RESULT
// RUN: memref-run %t -O0 --checked 2>&1 | FileCheck %s --check-prefix=RESULT

!large = memref<20001xi32>

// The inner calls find the arena taken. No buffer of a recursive function goes on the stack.
// CHECK: memref.global "private" @nested.arena : memref<80080xi8> = uninitialized {alignment = 64 : i64}
// CHECK-LABEL: func @nested
// CHECK: memref.atomic_rmw assign
// CHECK-NOT: memref.alloca
// CHECK: memref.view {{.*}}[%c80064]
// CHECK: memref.atomic_rmw assign
// CHECK: return
func.func @nested(%n: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %large = memref.alloc() : !large
  %small = memref.alloc() : memref<4xi32>
  linalg.fill ins(%n : i32) outs(%large : !large)
  linalg.fill ins(%n : i32) outs(%small : memref<4xi32>)
  %more = arith.cmpi sgt, %n, %zero : i32
  %inner = scf.if %more -> i32 {
    %m = arith.subi %n, %one : i32
    %r = func.call @nested(%m) : (i32) -> i32
    scf.yield %r : i32
  } else {
    scf.yield %zero : i32
  }
  %a = affine.load %large[20000] : !large
  %b = affine.load %small[3] : memref<4xi32>
  memref.dealloc %large : !large
  memref.dealloc %small : memref<4xi32>
  %own = arith.addi %a, %b : i32
  %sum = arith.addi %own, %inner : i32
  return %sum : i32
}

// A parallel loop calls this, so it takes nothing that the calls would share. The small buffer leaves its loop.
// CHECK-LABEL: func private @row
// CHECK-NEXT: memref.alloca() {alignment = 64 : i64} : memref<4xi32>
// CHECK-NOT: atomic
// CHECK: memref.alloc() : memref<20001xi32>
func.func private @row(%x: i32) -> i32 attributes {no_inline} {
  %large = memref.alloc() : !large
  affine.for %i = 0 to 20001 {
    %small = memref.alloc() : memref<4xi32>
    linalg.fill ins(%x : i32) outs(%small : memref<4xi32>)
    %y = affine.load %small[2] : memref<4xi32>
    affine.store %y, %large[%i] : !large
    memref.dealloc %small : memref<4xi32>
  }
  %last = affine.load %large[20000] : !large
  memref.dealloc %large : !large
  return %last : i32
}

// A buffer whose address is taken lasts from its allocation to its free, so these two do not share.
// CHECK: @located.arena : memref<160068xi8>
func.func @located() -> i1 {
  %a = memref.alloc() : !large
  %p = memref.extract_aligned_pointer_as_index %a : !large -> index
  %b = memref.alloc() : !large
  %q = memref.extract_aligned_pointer_as_index %b : !large -> index
  memref.dealloc %a : !large
  memref.dealloc %b : !large
  %differ = arith.cmpi ne, %p, %q : index
  return %differ : i1
}

// RESULT: 12
// RESULT-NEXT: 20
// RESULT-NEXT: 4950
// RESULT-NEXT: 1
// RESULT-NOT: warning
func.func @main() {
  %three = arith.constant 3 : i32
  %four = arith.constant 4 : i32
  %a = call @nested(%three) : (i32) -> i32
  %b = call @nested(%four) : (i32) -> i32
  %c = affine.parallel (%i) = (0) to (100) reduce ("addi") -> i32 {
    %x = arith.index_cast %i : index to i32
    %y = func.call @row(%x) : (i32) -> i32
    affine.yield %y : i32
  }
  %d = call @located() : () -> i1
  vector.print %a : i32
  vector.print %b : i32
  vector.print %c : i32
  vector.print %d : i1
  return
}
