// RUN: memref-opt --mlir-print-local-scope %s | memref-opt --mlir-print-local-scope | FileCheck %s

// The least index has no negation, so it is never printed after a minus operator.
// CHECK: (-9223372036854775808, d0 + -9223372036854775808, d0 + d1 * -9223372036854775808, d0 - 1)
func.func private @f() attributes {
  map = affine_map<(i, j) -> (-9223372036854775807 - 1, i + -9223372036854775808, i + j * -9223372036854775808, i + -1)>
}
