// RUN: memref-opt %s | memref-opt --mlir-print-op-generic | memref-opt --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: @elements
func.func @elements(%f: f32, %i: index, %z: vector<f32>, %m: vector<2x4xf32>) {
  // CHECK: vector.broadcast %arg2 : vector<f32> to vector<3x4xf32>
  %0 = vector.broadcast %z : vector<f32> to vector<3x4xf32>
  // CHECK: vector.extract %arg3[1, %arg1] : f32 from vector<2x4xf32>
  %1 = vector.extract %m[1, %i] : f32 from vector<2x4xf32>
  // CHECK: vector.insert %arg0, %arg3 [%arg1, -1] : f32 into vector<2x4xf32>
  %2 = vector.insert %f, %m[%i, -1] : f32 into vector<2x4xf32>
  // CHECK: %3:8 = vector.to_elements %arg3 : vector<2x4xf32>
  %3:8 = vector.to_elements %m : vector<2x4xf32>
  // CHECK: vector.from_elements %3#7, %arg0 : vector<2x1xf32>
  %4 = vector.from_elements %3#7, %f : vector<2x1xf32>
  // CHECK: vector.shuffle %arg3, %0 [4, -1] : vector<2x4xf32>, vector<3x4xf32>
  %5 = vector.shuffle %m, %0 [4, -1] : vector<2x4xf32>, vector<3x4xf32>
  // CHECK: %res1, %res2 = vector.deinterleave %arg3 : vector<2x4xf32> -> vector<2x2xf32>
  %6:2 = vector.deinterleave %m : vector<2x4xf32> -> vector<2x2xf32>
  // CHECK: vector.print punctuation <comma>
  vector.print punctuation <comma>
  // CHECK: vector.print str "done\0A"
  vector.print str "done\n"
  return
}

// CHECK-LABEL: @arithmetic
func.func @arithmetic(%f: f32, %v: vector<4xf32>, %m: vector<4x4xf32>, %mask: vector<4x4xi1>) {
  // CHECK: vector.reduction <minimumf>, %arg1, %arg0 fastmath<nnan> : vector<4xf32> into f32
  %0 = vector.reduction <minimumf>, %v, %f fastmath<nnan> : vector<4xf32> into f32
  // CHECK: vector.outerproduct %arg1, %arg1, %arg2 {kind = #vector.kind<add>} : vector<4xf32>, vector<4xf32>
  %1 = vector.outerproduct %v, %v, %m : vector<4xf32>, vector<4xf32>
  // CHECK: %2 = vector.mask %arg3 { vector.contract {indexing_maps = [{{.*}}], iterator_types = ["parallel", "reduction"], kind = #vector.kind<add>} %arg2, %arg1, %arg1 {note} : vector<4x4xf32>, vector<4xf32> into vector<4xf32> } : vector<4x4xi1> -> vector<4xf32>
  %2 = vector.mask %mask {
    vector.contract {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]
    } %m, %v, %v {note} : vector<4x4xf32>, vector<4xf32> into vector<4xf32>
  } : vector<4x4xi1> -> vector<4xf32>
  // CHECK: %dest, %accumulated_value = vector.scan <mul>, %arg2, %arg1 {inclusive = false, reduction_dim = 1 : i64}
  %3:2 = vector.scan <mul>, %m, %v {inclusive = false, reduction_dim = 1} : vector<4x4xf32>, vector<4xf32>
  return
}

// CHECK-LABEL: @transfers
func.func @transfers(%m: memref<?x?xf32>, %i: index, %f: f32, %mask: vector<2x4xi1>) {
  // The defaults are left out.
  // CHECK: vector.transfer_read %arg0[%arg1, %arg1], %arg2 : memref<?x?xf32>, vector<4xf32>
  %0 = vector.transfer_read %m[%i, %i], %f {in_bounds = [false], permutation_map = affine_map<(i, j) -> (j)>} : memref<?x?xf32>, vector<4xf32>
  // The mask has the order of the memref, and no broadcast dimension.
  // CHECK: %arg2, %arg3 {in_bounds = [false, true, false], permutation_map = affine_map<(d0, d1) -> (d1, 0, d0)>} : memref<?x?xf32>, vector<4x7x2xf32>
  %1 = vector.transfer_read %m[%i, %i], %f, %mask {in_bounds = [false, true, false], permutation_map = affine_map<(i, j) -> (j, 0, i)>} : memref<?x?xf32>, vector<4x7x2xf32>
  // CHECK: vector.transfer_write %0, %arg0[%arg1, %arg1] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  vector.transfer_write %0, %m[%i, %i] {in_bounds = [true]} : vector<4xf32>, memref<?x?xf32>
  return
}
