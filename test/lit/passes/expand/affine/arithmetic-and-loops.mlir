// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-opt %s --canonicalize | memref-run -O3 | FileCheck %s --match-full-lines

func.func @show(%a: index, %b: index, %c: index) {
  %indices = vector.from_elements %a, %b, %c : vector<3xindex>
  %signed = arith.index_cast %indices : vector<3xindex> to vector<3xi64>
  vector.print %signed : vector<3xi64>
  return
}

func.func @divide(%a: index, %b: index) {
  %floor = affine.apply affine_map<(a)[b] -> (a floordiv b)>(%a)[%b]
  %ceil = affine.apply affine_map<(a)[b] -> (a ceildiv b)>(%a)[%b]
  %mod = affine.apply affine_map<(a)[b] -> (a mod b)>(%a)[%b]
  call @show(%floor, %ceil, %mod) : (index, index, index) -> ()
  return
}

func.func @digits(%i: index, %n: index) {
  %d:3 = affine.delinearize_index %i into (%n, 5) : index, index, index
  call @show(%d#0, %d#1, %d#2) : (index, index, index) -> ()
  %swapped = affine.linearize_index [%d#0, %d#2, %d#1] by (5, %n) : index
  %min = affine.min affine_map<(i, n) -> (i, n, 0)>(%i, %n)
  %max = affine.max affine_map<(i, n) -> (i, -n)>(%i, %n)
  call @show(%swapped, %min, %max) : (index, index, index) -> ()
  return
}

// Adds up the counters in [max(-3, low), min(9, high)) that are even.
func.func @sum_between(%low: index, %high: index) -> index {
  %zero = arith.constant 0 : index
  %sum = affine.for %i = max affine_map<()[l] -> (-3, l)>()[%low] to min affine_map<()[h] -> (9, h)>()[%high]
      iter_args(%s = %zero) -> index {
    %next = affine.if affine_set<(i) : (i mod 2 == 0)>(%i) -> index {
      %t = arith.addi %s, %i : index
      affine.yield %t : index
    } else {
      affine.yield %s : index
    }
    affine.yield %next : index
  }
  return %sum : index
}

func.func @reduce(%n: index) {
  %r:5 = affine.parallel (%i, %j) = (max(-2, -symbol(%n)), 1) to (0, min(6, symbol(%n))) step (1, 2)
      reduce ("addi", "muli", "maxs", "minu", "maximumf") -> (i64, i64, i64, i64, f32) {
    %k = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
    %v = arith.index_cast %k : index to i64
    %f = arith.sitofp %v : i64 to f32
    affine.yield %v, %v, %v, %v, %f : i64, i64, i64, i64, f32
  }
  %integers = vector.from_elements %r#0, %r#1, %r#2, %r#3 : vector<4xi64>
  vector.print %integers : vector<4xi64>
  vector.print %r#4 : f32
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %c20 = arith.constant 20 : index
  %m7 = arith.constant -7 : index

  // CHECK: ( -2, -1, 2 )
  // CHECK-NEXT: ( -1, -1, 0 )
  // CHECK-NEXT: ( -1, 0, 2 )
  // CHECK-NEXT: ( 0, 1, 1 )
  affine.for %i = -4 to -2 {
    func.call @divide(%i, %c3) : (index, index) -> ()
  }
  affine.for %i = -1 to 2 step 2 {
    func.call @divide(%i, %c3) : (index, index) -> ()
  }

  // CHECK-NEXT: ( -1, 1, 3 )
  // CHECK-NEXT: ( -5, -7, -3 )
  call @digits(%m7, %c3) : (index, index) -> ()

  // CHECK-NEXT: ( 18, 0, 0 )
  %wide = call @sum_between(%m7, %c20) : (index, index) -> index
  %narrow = call @sum_between(%m7, %c4) : (index, index) -> index
  %empty = call @sum_between(%c20, %c4) : (index, index) -> index
  call @show(%wide, %narrow, %empty) : (index, index, index) -> ()

  // The points give -19, -17, -9 and -7.
  // CHECK-NEXT: ( -52, 20349, -7, -19 )
  // CHECK-NEXT: -7
  call @reduce(%c4) : (index) -> ()
  return
}
