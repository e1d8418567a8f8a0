// RUN: memref-opt %s --loop-invariant-code-motion | FileCheck %s

// Only the divisions that cannot trap leave a loop that may never run.
// CHECK: arith.divsi %arg0, %c3
// CHECK-NEXT: arith.remui %arg0, %c-1
// CHECK-NEXT: scf.for
// CHECK-NEXT: arith.divsi %arg0, %c-1
// CHECK-NEXT: arith.remsi %arg0, %arg1
// CHECK-NEXT: arith.floordivsi %arg0, %arg1
func.func @f(%a: index, %b: index) {
  %three = arith.constant 3 : index
  %ones = arith.constant -1 : index
  scf.for %i = %a to %b step %three {
    %0 = arith.divsi %a, %three : index
    %1 = arith.remui %a, %ones : index
    %2 = arith.divsi %a, %ones : index
    %3 = arith.remsi %a, %b : index
    %4 = arith.floordivsi %a, %b : index
  }
  return
}
