// RUN: memref-opt %s --optimize-loops="explain threads=false vector-size=64" --verify-diagnostics=only-expected -o %t
// RUN: FileCheck %s < %t
// RUN: memref-run %t -O0 | FileCheck %s --check-prefix=RESULT
// RUN: memref-run %s -O0 | FileCheck %s --check-prefix=RESULT

// A short body takes 128 bytes in each step.
// CHECK-LABEL: @smooth
// CHECK-COUNT-2: vector.store {{.*}} vector<8xf64>
func.func @smooth(%in: memref<?xf64>, %out: memref<?xf64>, %times: index, %n: index) {
  affine.for %t = 0 to %times {
    // expected-remark @+1 {{vectorised with 2 vectors of 8 lanes}}
    affine.for %i = 0 to %n {
      %a = affine.load %in[%i] : memref<?xf64>
      %b = affine.load %in[%i + 1] : memref<?xf64>
      %sum = arith.addf %a, %b : f64
      affine.store %sum, %out[%i] : memref<?xf64>
    }
  }
  return
}

// An access that runs backwards is a whole vector, turned round.
// CHECK-LABEL: @mirrored_sums
// CHECK: %[[ROW:.*]] = vector.load %arg0{{.*}} vector<8xf64>
// CHECK: vector.shuffle %[[ROW]], %[[ROW]] [15, 14, 13, 12, 11, 10, 9, 8]
func.func @mirrored_sums(%in: memref<?x?xf64>, %out: memref<?xf64>, %n: index) {
  affine.for %j = 0 to %n {
    affine.for %i = 0 to %n {
      %x = affine.load %in[%i, symbol(%n) - 1 - %j] : memref<?x?xf64>
      %old = affine.load %out[%j] : memref<?xf64>
      %new = arith.addf %old, %x : f64
      affine.store %new, %out[%j] : memref<?xf64>
    }
  }
  return
}

// An access with small gaps picks from whole vectors, the last of which ends where the wanted elements do.
// CHECK-LABEL: @every_third
// CHECK: vector.shuffle {{.*}} [8, 11, 14, 3, 4, 5, 6, 7]
// CHECK: vector.shuffle {{.*}} [0, 1, 2, 9, 12, 15, 6, 7]
// CHECK: vector.shuffle {{.*}} [0, 1, 2, 3, 4, 9, 12, 15]
func.func @every_third(%in: memref<?x?xf64>, %out: memref<?xf64>, %rows: index, %n: index) {
  affine.for %j = 0 to %n {
    affine.for %i = 0 to %rows {
      %x = affine.load %in[%i, 3 * %j + 2] : memref<?x?xf64>
      %old = affine.load %out[symbol(%n) - 1 - %j] : memref<?xf64>
      %new = arith.addf %old, %x : f64
      affine.store %new, %out[symbol(%n) - 1 - %j] : memref<?xf64>
    }
  }
  return
}

// LLVM does better with stores that have gaps.
func.func @weave(%in: memref<?x?xf32>, %out: memref<?x?xf32>, %n: index) {
  // expected-remark @+1 {{left as it is}}
  affine.for %i = 0 to %n {
    // expected-remark @+1 {{left as it is}}
    affine.for %j = 0 to %n {
      %x = affine.load %in[%i, %j] : memref<?x?xf32>
      affine.store %x, %out[%i, 2 * %j] : memref<?x?xf32>
      affine.store %x, %out[%i, 2 * %j + 1] : memref<?x?xf32>
    }
  }
  return
}

// Wide vectors would slow the clock for the reduction, which takes much of the time.
// CHECK-LABEL: @mostly_scalar
// CHECK-NOT: vector<8xf64>
// CHECK-LABEL: @main
func.func @mostly_scalar(%a: memref<?xf64>, %b: memref<?xf64>, %n: index) {
  %zero = arith.constant 0.0 : f64
  affine.for %t = 0 to %n {
    %total = affine.for %i = 0 to affine_map<(t) -> (t)>(%t) iter_args(%sum = %zero) -> f64 {
      %x = affine.load %a[%i] : memref<?xf64>
      %next = arith.addf %sum, %x : f64
      affine.yield %next : f64
    }
    affine.for %i = 0 to %n {
      %x = affine.load %a[%i] : memref<?xf64>
      %mirrored = affine.load %a[symbol(%n) - 1 - %i] : memref<?xf64>
      %scaled = arith.mulf %mirrored, %total : f64
      %y = arith.addf %x, %scaled : f64
      affine.store %y, %b[%i] : memref<?xf64>
    }
    affine.for %i = 0 to %n {
      %y = affine.load %b[%i] : memref<?xf64>
      affine.store %y, %a[%i] : memref<?xf64>
    }
  }
  return
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %last = arith.constant 74 : index
  %n = arith.constant 75 : index
  %zero = arith.constant 0.0 : f64
  %grid = memref.alloc(%n, %n) : memref<?x?xf64>
  %sums = memref.alloc(%n) : memref<?xf64>
  %pairs = memref.alloc(%last) : memref<?xf64>
  affine.for %j = 0 to 75 {
    affine.store %zero, %sums[%j] : memref<?xf64>
    %integer = arith.index_cast %j : index to i32
    %column = arith.sitofp %integer : i32 to f64
    affine.for %i = 0 to 75 {
      affine.store %column, %grid[%i, %j] : memref<?x?xf64>
    }
  }
  // sums[j] is 75 * (74 - j), and so pairs[j] is 75 * (147 - 2 * j).
  call @mirrored_sums(%grid, %sums, %n) : (memref<?x?xf64>, memref<?xf64>, index) -> ()
  call @smooth(%sums, %pairs, %c1, %last) : (memref<?xf64>, memref<?xf64>, index, index) -> ()
  // RESULT: 11025
  // RESULT-NEXT: 7425
  // RESULT-NEXT: 3825
  // RESULT-NEXT: 225
  affine.for %j = 0 to 74 step 24 {
    %pair = affine.load %pairs[%j] : memref<?xf64>
    vector.print %pair : f64
  }
  // This adds 75 * (3 * j + 2) to sums[24 - j], and the last j reads the last column.
  %c25 = arith.constant 25 : index
  call @every_third(%grid, %sums, %n, %c25) : (memref<?x?xf64>, memref<?xf64>, index, index) -> ()
  // RESULT-NEXT: 11100
  // RESULT-NEXT: 8700
  // RESULT-NEXT: 6300
  // RESULT-NEXT: 3900
  affine.for %j = 0 to 25 step 8 {
    %sum = affine.load %sums[%j] : memref<?xf64>
    vector.print %sum : f64
  }
  return
}
