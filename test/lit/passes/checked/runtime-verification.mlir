// RUN: memref-opt --generate-runtime-verification %s -o %t
// RUN: FileCheck %s --implicit-check-not=checked. < %t
// RUN: not memref-run -O0 %t 2>&1 | FileCheck %s --check-prefix=FAILS

// CHECK-LABEL: @fill
func.func @fill(%from: memref<?xf32>, %to: memref<?xf32>) {
  // CHECK: cf.assert {{.*}} 'linalg.copy' failed a run-time check
  // CHECK-NEXT: linalg.copy ins
  linalg.copy ins(%from : memref<?xf32>) outs(%to : memref<?xf32>)
  affine.for %i = 0 to 4 {
    // CHECK: cf.assert
    // CHECK-NEXT: affine.load %
    // FAILS: runtime-verification.mlir:[[@LINE+1]]:10: 'affine.load' failed a run-time check: index [?] is outside memref<?xf32>
    %v = affine.load %from[%i + 1] : memref<?xf32>
  }
  return
}

// What the types prove needs no check.
// CHECK-LABEL: @main
// CHECK-NOT: cf.assert
func.func @main() {
  %row = memref.alloca() : memref<4xf32>
  %v = affine.load %row[3] : memref<4xf32>
  %any = memref.cast %row : memref<4xf32> to memref<?xf32>
  call @fill(%any, %any) : (memref<?xf32>, memref<?xf32>) -> ()
  return
}
