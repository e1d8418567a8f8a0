// RUN: memref-opt %s | memref-opt --mlir-print-op-generic | memref-opt --emit-bytecode | memref-opt | FileCheck %s
// RUN: memref-opt %s --canonicalize --cse | FileCheck %s --check-prefix=FOLDED

// CHECK-LABEL: func @accesses
// CHECK: vector.transfer_read %arg0[%arg1, %arg1], %arg2 : tensor<?x8xf32>, vector<4xf32>
// CHECK: %[[A:.*]] = vector.transfer_write %0, %arg0[%arg1, %arg1] {permutation_map = #map} : vector<4xf32>, tensor<?x8xf32>
// CHECK: %[[B:.*]] = vector.mask %arg3 { vector.transfer_write %0, %[[A]][%arg1, %arg1] : vector<4xf32>, tensor<?x8xf32> } : vector<4xi1> -> tensor<?x8xf32>
// CHECK: vector.gather %[[B]][%arg1, %arg1] [%arg4], %arg3, %0 : tensor<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
// CHECK: vector.scatter %[[B]]{{.*}} : tensor<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?x8xf32>
func.func @accesses(%t: tensor<?x8xf32>, %i: index, %pad: f32, %mask: vector<4xi1>, %at: vector<4xi32>) -> tensor<?x8xf32> {
  %v = vector.transfer_read %t[%i, %i], %pad : tensor<?x8xf32>, vector<4xf32>
  %a = vector.transfer_write %v, %t[%i, %i] {permutation_map = affine_map<(r, c) -> (r)>} : vector<4xf32>, tensor<?x8xf32>
  %b = vector.mask %mask { vector.transfer_write %v, %a[%i, %i] : vector<4xf32>, tensor<?x8xf32> } : vector<4xi1> -> tensor<?x8xf32>
  %g = vector.gather %b[%i, %i] [%at], %mask, %v : tensor<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  %c = vector.scatter %b[%i, %i] [%at], %mask, %g : tensor<?x8xf32>, vector<4xi32>, vector<4xi1>, vector<4xf32> -> tensor<?x8xf32>
  return %c : tensor<?x8xf32>
}

// FOLDED-LABEL: func @there_and_back
// FOLDED-NEXT: return %arg1, %arg0
func.func @there_and_back(%t: tensor<8xf32>, %v: vector<4xf32>, %i: index, %pad: f32) -> (vector<4xf32>, tensor<8xf32>) {
  %written = vector.transfer_write %v, %t[%i] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
  %again = vector.transfer_read %written[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
  %read = vector.transfer_read %t[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
  %same = vector.transfer_write %read, %t[%i] {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
  return %again, %same : vector<4xf32>, tensor<8xf32>
}

// The lanes that the write leaves out are not those of the vector.
// FOLDED-LABEL: func @partly_written
// FOLDED-COUNT-2: vector.transfer_read
func.func @partly_written(%t: tensor<8xf32>, %v: vector<4xf32>, %i: index, %pad: f32, %mask: vector<4xi1>) -> (vector<4xf32>, vector<4xf32>) {
  %clipped = vector.transfer_write %v, %t[%i] : vector<4xf32>, tensor<8xf32>
  %a = vector.transfer_read %clipped[%i], %pad : tensor<8xf32>, vector<4xf32>
  %masked = vector.transfer_write %v, %t[%i], %mask {in_bounds = [true]} : vector<4xf32>, tensor<8xf32>
  %b = vector.transfer_read %masked[%i], %pad {in_bounds = [true]} : tensor<8xf32>, vector<4xf32>
  return %a, %b : vector<4xf32>, vector<4xf32>
}
