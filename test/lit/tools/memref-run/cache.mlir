// RUN: rm -rf %t
// RUN: memref-run %s --cache=%t --explain-loops > %t.first 2>&1
// RUN: ls -i %t > %t.entries
// RUN: memref-run %s --cache=%t --explain-loops > %t.second 2>&1
// RUN: FileCheck %s < %t.second && diff %t.first %t.second
// The entry was not written again.
// RUN: ls -i %t | diff - %t.entries
// RUN: memref-run %s --cache=%t -e other | FileCheck %s --check-prefix=OTHER

// CHECK: cache.mlir:[[@LINE+6]]:{{.*}} remark:
// CHECK-NEXT: %sum = affine.for
// CHECK: {{^}}2016
// OTHER: 7
func.func @main() -> index {
  %zero = arith.constant 0 : index
  %sum = affine.for %i = 0 to 64 iter_args(%before = %zero) -> index {
    %after = arith.addi %before, %i : index
    affine.yield %after : index
  }
  return %sum : index
}

func.func @other() -> index {
  %seven = arith.constant 7 : index
  return %seven : index
}
