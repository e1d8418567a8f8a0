// RUN: memref-opt %s --convert-linalg-to-loops | FileCheck %s
// RUN: memref-opt %s --convert-linalg-to-affine-loops | FileCheck %s --check-prefix=AFFINE
// RUN: memref-opt %s --convert-linalg-to-parallel-loops | FileCheck %s --check-prefix=PARALLEL

// CHECK: #map = affine_map<(d0, d1) -> (d0 * 2 + d1 * 3)>
// CHECK: %[[N:.*]] = memref.dim %arg2, %c1
// CHECK: scf.for %[[W:.*]] = %c0 to %[[N]] step %c1
// CHECK: scf.for %[[K:.*]] = %c0 to %c2 step %c1
// CHECK-NEXT: affine.apply #map(%[[W]], %[[K]])
// CHECK-NEXT: memref.load %arg0
// CHECK-NEXT: memref.load %arg2
// CHECK-NEXT: arith.extui
// CHECK-NEXT: arith.maxui
// CHECK-NEXT: memref.store

// AFFINE: affine.for %{{.*}} = 0 to %dim {
// AFFINE: affine.for %{{.*}} = 0 to 2 {
// AFFINE: affine.load %arg0
// AFFINE: affine.store

// PARALLEL: scf.parallel ({{.*}}) = (%c0, %c0, %c0) to (%c1, %dim, %c3)
// PARALLEL-NEXT: scf.for %{{.*}} = %c0 to %c2
func.func @pool(%image: memref<1x?x3xi8>, %window: memref<2xi8>, %out: memref<1x?x3xi32>) {
  linalg.pooling_nwc_max_unsigned {strides = dense<2> : vector<1xi64>, dilations = dense<3> : vector<1xi64>}
    ins(%image, %window : memref<1x?x3xi8>, memref<2xi8>) outs(%out : memref<1x?x3xi32>)
  return
}
