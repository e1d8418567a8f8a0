// RUN: memref-opt %s --thread-loops="threads=4 explain" 2> %t.remarks | FileCheck %s
// RUN: FileCheck %s --check-prefix=WHY < %t.remarks
// RUN: memref-compile %s --emit=llvm | FileCheck %s --check-prefix=ALONE
// ALONE-NOT: memrefParallelFor

// CHECK: func.func private @memrefParallelFor(
// CHECK-LABEL: func.func private @fill.parallel(
// CHECK: scf.parallel
// CHECK-LABEL: func.func @fill(
// CHECK: arith.cmpi uge
// CHECK: scf.if
// CHECK: call @memrefParallelFor(
// CHECK: else
// CHECK: call @fill.parallel(
func.func @fill(%out: memref<?xf32>, %n: index, %x: f32) {
  scf.forall (%i) in (%n) {
    memref.store %x, %out[%i] : memref<?xf32>
  }
  return
}

// The long dimension is the one that is cut, and large static work needs no test.
// CHECK-LABEL: func.func private @planes.parallel(
// CHECK-SAME: %{{.*}}: index, %[[BEGIN:.*]]: index, %[[END:.*]]: index)
// CHECK: scf.parallel ({{.*}}) = (%{{.*}}, %[[BEGIN]]) to (%{{.*}}, %[[END]])
// CHECK-LABEL: func.func @planes(
// CHECK-NOT: scf.if
// CHECK: call @memrefParallelFor(
func.func @planes(%out: memref<3x1000000xf32>, %x: f32) {
  affine.parallel (%i, %j) = (0, 0) to (3, 1000000) {
    affine.store %x, %out[%i, %j] : memref<3x1000000xf32>
  }
  return
}

// CHECK-LABEL: func.func @serial(
// CHECK-NOT: .parallel(
// CHECK-NOT: memrefParallelFor
func.func @serial(%out: memref<?xf32>, %n: index, %x: f32) {
  // WHY: :[[@LINE+1]]:3: remark: parallel loop kept on one thread, because it does too little work
  scf.forall (%i) in (100) {
    memref.store %x, %out[%i] : memref<?xf32>
  }
  // WHY: because the effects of 'vector.print' must keep their order
  scf.forall (%i) in (%n) {
    vector.print %i : index
  }
  // WHY: because it calls @outside, whose effects are unknown
  scf.forall (%i) in (%n) {
    func.call @outside() : () -> ()
  }
  // WHY: because it updates memory atomically
  scf.forall (%i) in (%n) {
    %old = memref.atomic_rmw addf %x, %out[%n] : (f32, memref<?xf32>) -> f32
  }
  // WHY: because it may need more stack than a thread has
  scf.forall (%i) in (%n) {
    %buffer = memref.alloca(%n) : memref<?xf32>
  }
  return
}
func.func private @outside()
