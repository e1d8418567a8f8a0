// RUN: memref-opt %s --convert-bufferization-to-memref | memref-run --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'
// RUN: memref-run %s --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'

// A buffer that is listed twice is freed once, and one that is retained not at all.
func.func @main() {
  %true = arith.constant true
  %seven = arith.constant 7 : i32
  %a = memref.alloc() : memref<i32>
  memref.store %seven, %a[] : memref<i32>
  %b = bufferization.clone %a : memref<i32> to memref<i32>
  %owned = bufferization.dealloc (%a, %a, %b : memref<i32>, memref<i32>, memref<i32>) if (%true, %true, %true) retain (%b : memref<i32>)
  %x = memref.load %b[] : memref<i32>
  // CHECK: 7
  // CHECK-NEXT: 1
  vector.print %x : i32
  vector.print %owned : i1
  bufferization.dealloc (%b : memref<i32>) if (%owned)
  return
}
