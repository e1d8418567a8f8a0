// Which instructions the lowerings choose. What they compute is tested by running them.
// RUN: memref-opt %s --convert-vector-to-scf --convert-vector-to-llvm="reassociate-fp-reductions force-32bit-vector-indices=false" \
// RUN:   | FileCheck %s --implicit-check-not=scf.for --implicit-check-not=scf.if --implicit-check-not=ub.poison

// CHECK-LABEL: @in_bounds
// CHECK-COUNT-2: llvm.load %{{.*}} {alignment = 4 : i64} : !llvm.ptr -> vector<8xf32>
func.func @in_bounds(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<2x8xf32> {
  %0 = vector.transfer_read %m[%i, %i], %pad {in_bounds = [true, true]} : memref<?x?xf32>, vector<2x8xf32>
  return %0 : vector<2x8xf32>
}

// CHECK-LABEL: @checked
// CHECK-COUNT-2: llvm.intr.masked.store
func.func @checked(%m: memref<?x?xf32>, %i: index, %v: vector<2x8xf32>) {
  vector.transfer_write %v, %m[%i, %i] : vector<2x8xf32>, memref<?x?xf32>
  return
}

// CHECK-LABEL: @column
// CHECK: llvm.intr.masked.gather
func.func @column(%m: memref<?x?xf32>, %i: index, %pad: f32) -> vector<8xf32> {
  %0 = vector.transfer_read %m[%i, %i], %pad {permutation_map = affine_map<(i, j) -> (i)>} : memref<?x?xf32>, vector<8xf32>
  return %0 : vector<8xf32>
}

// CHECK-LABEL: @sum
// CHECK: "llvm.intr.vector.reduce.fadd"(%arg1, %arg0) <{fastmathFlags = #llvm.fastmath<reassoc>}>
func.func @sum(%v: vector<8xf32>, %acc: f32) -> f32 {
  %0 = vector.reduction <add>, %v, %acc : vector<8xf32> into f32
  return %0 : f32
}

// A large transfer is a loop, whose buffer is allocated outside the loops around it.
// CHECK-LABEL: @large
// CHECK: memref.alloca() : memref<vector<100x8xf32>>
// CHECK-COUNT-2: scf.for
// CHECK-NOT: alloca
// CHECK: llvm.intr.masked.store
// CHECK-NOT: llvm.intr.masked.store
func.func @large(%m: memref<?x?xf32>, %n: index, %v: vector<100x8xf32>) {
  scf.for %i = %n to %n step %n {
    vector.transfer_write %v, %m[%i, %i] : vector<100x8xf32>, memref<?x?xf32>
  }
  return
}

// Steps that may run at the same time cannot share one.
// CHECK-LABEL: @large_in_parallel
// CHECK: scf.parallel
// CHECK: memref.alloca_scope
// CHECK: memref.alloca()
// CHECK: scf.for
func.func @large_in_parallel(%m: memref<?x?xf32>, %n: index, %v: vector<100x8xf32>) {
  scf.parallel (%i) = (%n) to (%n) step (%n) {
    vector.transfer_write %v, %m[%i, %i] : vector<100x8xf32>, memref<?x?xf32>
  }
  return
}
