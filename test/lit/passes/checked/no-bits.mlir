// RUN: memref-opt --checked %s | FileCheck %s

// An integer of no bits has no sign bit either.
// CHECK-LABEL: func.func @divide
func.func @divide(%a: i0, %b: i0) -> i0 {
  %0 = arith.divsi %a, %b : i0
  return %0 : i0
}
