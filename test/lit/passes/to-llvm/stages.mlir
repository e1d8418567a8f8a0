// RUN: memref-opt %s --lower-to-llvm --mlir-print-ir-after-all -o /dev/null 2>&1 | FileCheck %s

// CHECK: IR Dump After {{.*}} (expand-affine)
// CHECK: scf.for
// CHECK: IR Dump After {{.*}} (convert-scf-to-cf)
// CHECK: cf.cond_br
// CHECK: IR Dump After {{.*}} (convert-all-to-llvm)
// CHECK: llvm.cond_br
func.func @clear(%m: memref<4xf32>, %x: f32) {
  affine.for %i = 0 to 4 {
    affine.store %x, %m[%i] : memref<4xf32>
  }
  return
}
