// RUN: not memref-opt %s --split-input-file 2>&1 | FileCheck %s

func.func @f(%a: memref<2x3xf32>, %c: memref<2x2xf32>) {
  // CHECK: :[[@LINE+1]]:3: error: 'linalg.matmul' needs dimension 0 of operand #1 to be 3, but it is 2
  linalg.matmul ins(%a, %c : memref<2x3xf32>, memref<2x2xf32>) outs(%c : memref<2x2xf32>)
  return
}

// -----
func.func @f(%a: memref<4xf32>, %w: memref<2xf32>) {
  // CHECK: error: 'linalg.conv_1d' needs dimension 0 of operand #0 to be at least 5, but it is 4
  linalg.conv_1d ins(%a, %w : memref<4xf32>, memref<2xf32>) outs(%a : memref<4xf32>)
  return
}

// -----
func.func @f(%a: memref<4xi32>) {
  // CHECK: error: 'linalg.exp' cannot compute 'exp' on i32
  linalg.exp ins(%a : memref<4xi32>) outs(%a : memref<4xi32>)
  return
}

// -----
func.func @f(%x: f64, %a: memref<4xf32>) {
  // CHECK: error: 'linalg.fill' needs a value of type f32, but has f64
  linalg.fill ins(%x : f64) outs(%a : memref<4xf32>)
  return
}

// -----
func.func @f(%a: memref<?xf32>) {
  // CHECK: error: 'linalg.generic' cannot tell how often loop d0 runs
  linalg.generic {indexing_maps = [affine_map<(i) -> (i * 2)>], iterator_types = ["parallel"]} outs(%a : memref<?xf32>) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}

// -----
func.func @f(%a: memref<2x2xf32>) {
  // CHECK: error: 'linalg.transpose' names a dimension twice
  linalg.transpose ins(%a : memref<2x2xf32>) outs(%a : memref<2x2xf32>) permutation = [1, 1]
  return
}

// -----
#same = affine_map<(i) -> (i)>
func.func @f(%a: memref<2xf32>) {
  // CHECK: error: 'linalg.contract' needs at least one loop to sum over
  linalg.contract indexing_maps = [#same, #same, #same] ins(%a, %a : memref<2xf32>, memref<2xf32>) outs(%a : memref<2xf32>)
  return
}
