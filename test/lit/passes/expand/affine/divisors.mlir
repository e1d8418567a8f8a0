// A division by zero does no harm where it never runs, and nothing may move it to where it does.
// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines
// RUN: memref-opt %s --loop-invariant-code-motion | memref-run -O0 | FileCheck %s --match-full-lines
// RUN: memref-opt %s --loop-invariant-code-motion | FileCheck %s --check-prefix=MOVED

// MOVED-LABEL: func @by_symbol
// MOVED-NEXT: affine.apply
// MOVED-NEXT: affine.for
func.func @by_symbol(%a: index, %n: index) -> index attributes {no_inline} {
  %r = affine.for %i = 0 to %n iter_args(%sum = %a) -> index {
    %safe = affine.apply affine_map<()[a] -> (a floordiv 3)>()[%a]
    %quotient = affine.apply affine_map<()[a, n] -> (a floordiv n)>()[%a, %n]
    %least = affine.min affine_map<()[a, n] -> (a mod n, 7)>()[%a, %n]
    %most = affine.max affine_map<()[a, n] -> (a ceildiv n, 0)>()[%a, %n]
    %digits:2 = affine.delinearize_index %a into (%n) : index, index
    %chosen = affine.if affine_set<()[a, n] : (a mod n == 0)>()[%a, %n] -> index {
      affine.yield %a : index
    } else {
      affine.yield %n : index
    }
    %counted = affine.for %j = 0 to affine_map<()[a, n] -> (a floordiv n)>()[%a, %n] iter_args(%k = %a) -> index {
      affine.yield %j : index
    }
    %total = affine.apply affine_map<(a, b, c, d, e, f, g) -> (a + b + c + d + e + f + g)>
      (%safe, %quotient, %least, %most, %digits#1, %chosen, %counted)
    affine.yield %total : index
  }
  return %r : index
}

func.func @by_constant(%m: memref<4xindex>, %n: index) attributes {no_inline} {
  %zero = arith.constant 0 : index
  affine.for %i = 0 to %n {
    %rest = affine.apply affine_map<(i)[p] -> (i mod p)>(%i)[%zero]
    %digits:3 = affine.delinearize_index %i into (%zero, 4) : index, index, index
    affine.store %rest, %m[%i floordiv 0] : memref<4xindex>
    affine.store %digits#0, %m[%i ceildiv symbol(%zero)] : memref<4xindex>
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c9 = arith.constant 9 : index
  %m = memref.alloca() : memref<4xindex>
  call @by_constant(%m, %c0) : (memref<4xindex>, index) -> ()
  // CHECK: 9
  %none = call @by_symbol(%c9, %c0) : (index, index) -> index
  vector.print %none : index
  // CHECK-NEXT: 19
  %some = call @by_symbol(%c9, %c2) : (index, index) -> index
  vector.print %some : index
  return
}
