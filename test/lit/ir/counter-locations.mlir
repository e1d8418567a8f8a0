// RUN: memref-opt %s --mlir-print-debuginfo | memref-opt --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s

func.func @counters(%n: index, %x: f32) {
  // CHECK: affine.for %{{.*}} loc("row") = 0 to 8 iter_args
  affine.for %i loc("row") = 0 to 8 iter_args(%sum loc("sum") = %x) -> f32 {
    affine.yield %sum : f32
  }
  // CHECK: scf.parallel (%{{[a-z0-9]*}}) =
  scf.parallel (%i loc("column")) = (%n) to (%n) step (%n) {
  }
  return
}
