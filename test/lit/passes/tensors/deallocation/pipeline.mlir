// RUN: memref-opt %s --buffer-deallocation-pipeline | FileCheck %s
// RUN: memref-opt %s --buffer-deallocation-pipeline --convert-bufferization-to-memref -o %t
// RUN: memref-run %t -O0 --checked 2>&1 | FileCheck %s --check-prefix=RESULT --implicit-check-not=warning
// RUN: memref-run %t -O3 | FileCheck %s --check-prefix=RESULT

!row = memref<4xi32>
!tail = memref<2xi32, strided<[1], offset: 2>>

// CHECK-LABEL: func @straight
// CHECK: %[[A:.*]] = memref.alloc
// CHECK: %[[B:.*]] = memref.alloc
// CHECK-NEXT: memref.copy
// CHECK-NEXT: memref.dealloc %[[A]]
// CHECK: affine.load
// CHECK-NEXT: memref.dealloc %[[B]]
func.func @straight(%x: i32) -> i32 {
  %a = memref.alloc() : !row
  linalg.fill ins(%x : i32) outs(%a : !row)
  %b = memref.alloc() : !row
  memref.copy %a, %b : !row to !row
  %tail = memref.subview %b[2] [2] [1] : !row to !tail
  %y = affine.load %tail[0] : !tail
  return %y : i32
}

// Each way gives a buffer that the function owns, so there is no flag.
// CHECK-LABEL: func @either
// CHECK-NOT: i1)
// CHECK: } else {
// CHECK-NEXT: memref.dealloc
// CHECK-NOT: clone
// CHECK: return
func.func @either(%c: i1, %x: i32) -> !row {
  %a = memref.alloc() : !row
  linalg.fill ins(%x : i32) outs(%a : !row)
  %r = scf.if %c -> !row {
    scf.yield %a : !row
  } else {
    %b = memref.alloc() : !row
    %seven = arith.constant 7 : i32
    linalg.fill ins(%seven : i32) outs(%b : !row)
    scf.yield %b : !row
  }
  return %r : !row
}

// CHECK-LABEL: func @doubled
// CHECK: affine.for {{.*}} -> (memref<4xi32>, i1)
// CHECK: bufferization.clone
func.func @doubled(%start: !row, %times: index) -> !row {
  %r = affine.for %i = 0 to %times iter_args(%old = %start) -> !row {
    %new = memref.alloc() : !row
    linalg.add ins(%old, %old : !row, !row) outs(%new : !row)
    affine.yield %new : !row
  }
  return %r : !row
}

// CHECK-LABEL: func private @lends
// CHECK-NOT: clone
func.func private @lends(%m: !row) -> !tail {
  %tail = memref.subview %m[2] [2] [1] : !row to !tail
  return %tail : !tail
}

// The caller frees a view, and so the buffer behind it.
// CHECK-LABEL: func private @gives
// CHECK-NOT: clone
func.func private @gives(%c: i1, %m: !row) -> memref<*xi32> {
  %a = memref.alloc() {alignment = 64} : !row
  %b = memref.alloc() : !row
  memref.copy %m, %a : !row to !row
  linalg.add ins(%m, %m : !row, !row) outs(%b : !row)
  %one = arith.select %c, %a, %b : !row
  %tail = memref.subview %one[2] [2] [1] : !row to !tail
  %any = memref.cast %tail : !tail to memref<*xi32>
  return %any : memref<*xi32>
}

// CHECK-LABEL: func @manual
// CHECK-COUNT-2: memref.dealloc
// CHECK-NEXT: return
func.func @manual(%holder: memref<!row>) {
  %stored = memref.alloc() : !row
  %freed = memref.alloc() : !row
  memref.store %stored, %holder[] : memref<!row>
  %again = memref.load %holder[] : memref<!row>
  memref.dealloc %again : !row
  memref.dealloc %freed : !row
  return
}

// RESULT: ( 3, 3, 56, 56 )
// RESULT-NEXT: 112
func.func @main() {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %three = arith.constant 3 : i32
  %yes = arith.constant true
  %no = arith.constant false
  %x = call @straight(%three) : (i32) -> i32
  %a = call @either(%yes, %x) : (i1, i32) -> !row
  %b = call @either(%no, %x) : (i1, i32) -> !row
  %c = call @doubled(%a, %c0) : (!row, index) -> !row
  %d = call @doubled(%b, %c3) : (!row, index) -> !row
  %from = call @lends(%d) : (!row) -> !tail
  %to = call @lends(%c) : (!row) -> !tail
  memref.copy %from, %to : !tail to !tail
  %v = vector.load %c[%c0] : !row, vector<4xi32>
  vector.print %v : vector<4xi32>
  %any = call @gives(%no, %c) : (i1, !row) -> memref<*xi32>
  %tail = memref.cast %any : memref<*xi32> to !tail
  %y = affine.load %tail[1] : !tail
  vector.print %y : i32
  %holder = memref.alloca() : memref<!row>
  call @manual(%holder) : (memref<!row>) -> ()
  return
}
