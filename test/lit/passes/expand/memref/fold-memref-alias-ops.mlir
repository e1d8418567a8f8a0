// RUN: memref-opt %s --fold-memref-alias-ops --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @through_subview
// CHECK: %[[COLUMN:.*]] = affine.apply affine_map<()[s0] -> (s0 * 2 + 1)>()[%arg2]
// CHECK: memref.load %arg0[%arg1, %[[COLUMN]]]
func.func @through_subview(%m: memref<6x10xf32>, %i: index, %j: index) -> f32 {
  %row = memref.subview %m[%i, 1] [1, 4] [1, 2] : memref<6x10xf32> to memref<4xf32, strided<[2], offset: ?>>
  %v = memref.load %row[%j] : memref<4xf32, strided<[2], offset: ?>>
  return %v : f32
}

// CHECK-LABEL: func @through_reshapes
// CHECK: %[[FLAT:.*]] = affine.linearize_index disjoint [%arg1, %arg2] by (4, 15)
// CHECK: %[[AT:.*]]:2 = affine.delinearize_index %[[FLAT]] into (6, 10)
// CHECK: memref.store %arg3, %arg0[%[[AT]]#0, %[[AT]]#1]
func.func @through_reshapes(%m: memref<6x10xf32>, %i: index, %j: index, %x: f32) {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<6x10xf32> into memref<60xf32>
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [4, 15] : memref<60xf32> into memref<4x15xf32>
  memref.store %x, %grid[%i, %j] : memref<4x15xf32>
  return
}

// The rows of the vector are two rows of the source apart.
// CHECK-LABEL: func @every_other_row
// CHECK: vector.load %subview
func.func @every_other_row(%m: memref<6x10xf32>, %i: index) -> vector<2x4xf32> {
  %rows = memref.subview %m[0, 0] [3, 10] [2, 1] : memref<6x10xf32> to memref<3x10xf32, strided<[20, 1]>>
  %v = vector.load %rows[%i, %i] : memref<3x10xf32, strided<[20, 1]>>, vector<2x4xf32>
  return %v : vector<2x4xf32>
}

// CHECK-LABEL: func @padded
// CHECK: vector.transfer_read %subview
func.func @padded(%m: memref<10xf32>, %i: index, %pad: f32) -> vector<4xf32> {
  %head = memref.subview %m[0] [3] [1] : memref<10xf32> to memref<3xf32, strided<[1]>>
  %v = vector.transfer_read %head[%i], %pad : memref<3xf32, strided<[1]>>, vector<4xf32>
  return %v : vector<4xf32>
}
