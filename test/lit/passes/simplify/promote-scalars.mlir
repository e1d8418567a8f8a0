// RUN: memref-opt %s --promote-scalars | FileCheck %s --implicit-check-not=memref.alloca
// RUN: memref-opt %s --promote-scalars | memref-run -O0 | FileCheck %s --check-prefix=RESULT

// The outer loop resets the variable, so only the inner one carries it.
// CHECK: scf.for %{{[a-z0-9]*}} = %c1 to %c4 step %c1 {
// CHECK-NEXT: scf.for {{.*}} iter_args(%{{.*}} = %c0) -> (index)
// CHECK: scf.if %{{.*}} -> (index)
// RESULT: 0
// RESULT-NEXT: 1
// RESULT-NEXT: 3
func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %sum = memref.alloca() : memref<index>
  scf.for %i = %c1 to %c4 step %c1 {
    memref.store %c0, %sum[] : memref<index>
    scf.for %j = %c0 to %c4 step %c1 {
      %counts = arith.cmpi slt, %j, %i : index
      scf.if %counts {
        %old = memref.load %sum[] : memref<index>
        %new = arith.addi %old, %j : index
        memref.store %new, %sum[] : memref<index>
      }
    }
    %total = memref.load %sum[] : memref<index>
    vector.print %total : index
  }
  return
}
