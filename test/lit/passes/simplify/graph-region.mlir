// RUN: memref-opt --canonicalize %s | FileCheck %s

// A module's body is a graph, in which an op may use its own result.
// CHECK: %[[LOOP:.*]] = affine.for {{.*}} iter_args(%{{.*}} = %[[LOOP]])
%0 = affine.for %i = 0 to 10 iter_args(%carried = %0) -> (i32) {
  affine.yield %carried : i32
}
