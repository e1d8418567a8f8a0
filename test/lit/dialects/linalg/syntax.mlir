// RUN: memref-opt %s --mlir-print-op-generic | memref-opt --mlir-print-local-scope | FileCheck %s

!matrix = memref<4x4xf32>
!row = memref<4xf32>
!image = memref<?x?x?xf32>

func.func @ops(%m: !matrix, %v: !row, %image: !image) {
  // CHECK: linalg.matmul ins(%arg0, %arg0 : memref<4x4xf32>, memref<4x4xf32>) outs(%arg0 : memref<4x4xf32>)
  linalg.matmul ins(%m, %m : !matrix, !matrix) outs(%m : !matrix)
  // CHECK: linalg.matmul indexing_maps = [affine_map<(d0, d1, d2) -> (d2)>, {{.*}}] {cast = #linalg.type_fn<cast_unsigned>} ins(
  linalg.matmul
    indexing_maps = [affine_map<(m, n, k) -> (k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
    {cast = #linalg.type_fn<cast_unsigned>} ins(%v, %m : !row, !matrix) outs(%m : !matrix)
  // CHECK: linalg.conv_1d_nwc_wcf {strides = dense<2> : vector<1xi64>} ins(
  linalg.conv_1d_nwc_wcf {strides = dense<2> : vector<1xi64>} ins(%image, %image : !image, !image) outs(%image : !image)
  // CHECK: linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(
  linalg.elementwise kind=#linalg.elementwise_kind<exp> ins(%v : !row) outs(%v : !row)
  // CHECK: linalg.map { arith.addf } ins(%arg1, %arg1 :
  linalg.map ins(%v, %v : !row, !row) outs(%v : !row) (%a: f32, %b: f32, %old: f32) {
    %sum = arith.addf %a, %b : f32
    linalg.yield %sum : f32
  }
  // The short form has the output's element first, so it cannot stand for this body.
  // CHECK: linalg.reduce ins({{.*}} dimensions = [1]
  // CHECK-NEXT: (%in: f32, %init: f32) {
  linalg.reduce ins(%m : !matrix) outs(%v : !row) dimensions = [1] (%a: f32, %total: f32) {
    %difference = arith.subf %a, %total : f32
    linalg.yield %difference : f32
  }
  // CHECK: linalg.transpose ins({{.*}} permutation = [1, 0]
  // CHECK: linalg.broadcast ins({{.*}} dimensions = [0]
  linalg.transpose ins(%m : !matrix) outs(%m : !matrix) permutation = [1, 0]
  linalg.broadcast ins(%v : !row) outs(%m : !matrix) dimensions = [0]
  // CHECK: linalg.generic {doc = "keeps", {{.*}}, iterator_types = ["parallel"]} outs(%arg1 : memref<4xf32>) attrs = {tag} {
  // CHECK-NEXT: ^bb0(%out: f32):
  linalg.generic {doc = "keeps", indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"], tag} outs(%v : !row) {
  ^bb0(%x: f32):
    linalg.yield %x : f32
  }
  return
}
