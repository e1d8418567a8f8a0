// RUN: memref-opt %s --split-input-file --verify-diagnostics --canonicalize | FileCheck %s

// CHECK: scf.forall (%[[I:.*]]) in (4) shared_outs(%[[OUT:.*]] = %arg0) -> (tensor<4xf32>) {
// CHECK-NEXT: scf.forall.in_parallel {
// CHECK-NEXT: tensor.parallel_insert_slice %arg1 into %[[OUT]][%[[I]]] [1] [1]
func.func @shared(%t: tensor<4xf32>, %part: tensor<1xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func @never
// CHECK-NEXT: return %arg0
func.func @never(%t: tensor<4xf32>, %part: tensor<1xf32>) -> tensor<4xf32> {
  %r = scf.forall (%i) in (0) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %part into %out[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return %r : tensor<4xf32>
}

// -----

func.func @not_shared(%t: tensor<4xf32>, %part: tensor<1xf32>) {
  %r = scf.forall (%i) in (4) shared_outs(%out = %t) -> tensor<4xf32> {
    scf.forall.in_parallel {
      // expected-error @+1 {{can only update a tensor that its 'scf.forall' lists in 'shared_outs'}}
      tensor.parallel_insert_slice %part into %t[%i] [1] [1] : tensor<1xf32> into tensor<4xf32>
    }
  }
  return
}
