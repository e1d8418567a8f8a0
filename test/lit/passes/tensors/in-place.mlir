// RUN: memref-opt %s --tensors-to-buffers --split-input-file | FileCheck %s --implicit-check-not=memref.copy --implicit-check-not=memref.alloc

// A tiled update happens where the tiles lie, and the loop carries nothing.
// CHECK-LABEL: func @tiles(%arg0: memref<8x8xf32>) -> memref<8x8xf32>
// CHECK: %[[OUT:.*]] = memref.alloc() {alignment = 64 : i64}
// CHECK: scf.for {{.*}} step %c4 {
// CHECK: %[[TILE:.*]] = memref.subview %[[OUT]]{{.*}} to memref<4x8xf32, strided<[8, 1], offset: ?>>
// CHECK: linalg.exp {tag} {{.*}} outs(%[[TILE]]
// CHECK: return %[[OUT]]
func.func @tiles(%x: tensor<8x8xf32>) -> tensor<8x8xf32> {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %empty = tensor.empty() : tensor<8x8xf32>
  %r = scf.for %i = %c0 to %c8 step %c4 iter_args(%t = %empty) -> tensor<8x8xf32> {
    %in = tensor.extract_slice %x[%i, 0] [4, 8] [1, 1] : tensor<8x8xf32> to tensor<4x8xf32>
    %out = tensor.extract_slice %t[%i, 0] [4, 8] [1, 1] : tensor<8x8xf32> to tensor<4x8xf32>
    %e = linalg.exp {tag} ins(%in : tensor<4x8xf32>) outs(%out : tensor<4x8xf32>) -> tensor<4x8xf32>
    %next = tensor.insert_slice %e into %t[%i, 0] [4, 8] [1, 1] : tensor<4x8xf32> into tensor<8x8xf32>
    scf.yield %next : tensor<8x8xf32>
  }
  return %r : tensor<8x8xf32>
}

// -----

// So it does in a parallel loop, even if each tile starts as an empty tensor.
// CHECK-LABEL: func @forall
// CHECK: memref.alloc() {{.*}} : memref<8xf32>
// CHECK: scf.forall (%{{.*}}) = (0) to (8) step (4) {
func.func @forall(%x: f32) -> tensor<8xf32> {
  %empty = tensor.empty() : tensor<8xf32>
  %r = scf.forall (%i) = (0) to (8) step (4) shared_outs(%t = %empty) -> tensor<8xf32> {
    %tile = tensor.splat %x : tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %tile into %t[%i] [4] [1] : tensor<4xf32> into tensor<8xf32>
    }
  }
  return %r : tensor<8xf32>
}

// -----

// Pieces that are only joined and padded are computed in the final buffer.
// CHECK-LABEL: func @pieces
// CHECK: memref.alloc() {{.*}} : memref<10xf32>
func.func @pieces(%a: tensor<4xf32>, %zero: f32) -> tensor<10xf32> {
  %p = math.exp %a : tensor<4xf32>
  %q = math.log %a : tensor<4xf32>
  %both = tensor.concat dim(0) %p, %q : (tensor<4xf32>, tensor<4xf32>) -> tensor<8xf32>
  %r = tensor.pad %both low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %zero : f32
  } : tensor<8xf32> to tensor<10xf32>
  return %r : tensor<10xf32>
}

// -----

// A read on the other path sees no write, and a loop may swap its buffers.
// CHECK-LABEL: func @paths
func.func @paths(%a: tensor<4xf32> {bufferization.writable = true}, %b: tensor<4xf32> {bufferization.writable = true},
                 %c: i1, %n: index, %x: f32) -> f32 {
  %t = scf.if %c -> tensor<4xf32> {
    %w = tensor.insert %x into %a[%n] : tensor<4xf32>
    scf.yield %w : tensor<4xf32>
  } else {
    scf.yield %a : tensor<4xf32>
  }
  %r:2 = scf.for %i = %n to %n step %n iter_args(%new = %t, %old = %b) -> (tensor<4xf32>, tensor<4xf32>) {
    %next = linalg.add ins(%new, %old : tensor<4xf32>, tensor<4xf32>) outs(%old : tensor<4xf32>) -> tensor<4xf32>
    scf.yield %next, %new : tensor<4xf32>, tensor<4xf32>
  }
  %w = tensor.insert %x into %r#0[%n] : tensor<4xf32>
  %p = tensor.extract %w[%n] : tensor<4xf32>
  %q = tensor.extract %r#1[%n] : tensor<4xf32>
  %sum = arith.addf %p, %q : f32
  return %sum : f32
}

// -----

// The same goes for a loop of branches.
// CHECK-LABEL: func @branches
// CHECK: memref.alloc
func.func @branches(%c: i1, %n: index, %x: f32) -> tensor<4xf32> {
  %start = tensor.splat %x : tensor<4xf32>
  cf.br ^head(%start : tensor<4xf32>)
^head(%t: tensor<4xf32>):
  cf.cond_br %c, ^body, ^exit
^body:
  %next = tensor.insert %x into %t[%n] : tensor<4xf32>
  cf.br ^head(%next : tensor<4xf32>)
^exit:
  return %t : tensor<4xf32>
}

// -----

// A recursion updates slices of its argument, and so returns nothing.
// CHECK-LABEL: func private @fill(%arg0: memref<?xf32, strided<[?], offset: ?>>, %arg1: f32) {
// CHECK-LABEL: func @recursion
// CHECK: memref.alloc
func.func private @fill(%t: tensor<?xf32>, %x: f32) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %size = tensor.dim %t, %c0 : tensor<?xf32>
  %done = arith.cmpi eq, %size, %c0 : index
  %r = scf.if %done -> tensor<?xf32> {
    scf.yield %t : tensor<?xf32>
  } else {
    %less = arith.subi %size, %c1 : index
    %head = tensor.insert %x into %t[%c0] : tensor<?xf32>
    %tail = tensor.extract_slice %head[1] [%less] [1] : tensor<?xf32> to tensor<?xf32>
    %filled = func.call @fill(%tail, %x) : (tensor<?xf32>, f32) -> tensor<?xf32>
    %whole = tensor.insert_slice %filled into %head[1] [%less] [1] : tensor<?xf32> into tensor<?xf32>
    scf.yield %whole : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}
func.func @recursion(%n: index, %x: f32) -> tensor<?xf32> {
  %empty = tensor.empty(%n) : tensor<?xf32>
  %r = call @fill(%empty, %x) : (tensor<?xf32>, f32) -> tensor<?xf32>
  return %r : tensor<?xf32>
}

// -----

// What is wholly overwritten is not copied, a shared fill is made again, and equal constants share a global.
// CHECK-COUNT-1: memref.global "private" constant @__constant_2x2xf32 : memref<2x2xf32> = dense<{{.*}}> {alignment = 64 : i64}
// CHECK-NEXT: func @destinations
// CHECK-COUNT-3: memref.alloc
// CHECK-COUNT-2: memref.dealloc
func.func @destinations(%a: tensor<2x2xf32>, %zero: f32) -> tensor<2x2xf32> {
  %w = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %v = arith.constant dense<[[1.0, 2.0], [3.0, 4.0]]> : tensor<2x2xf32>
  %zeros = tensor.splat %zero : tensor<2x2xf32>
  %p = linalg.matmul ins(%a, %w : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %q = linalg.matmul ins(%a, %v : tensor<2x2xf32>, tensor<2x2xf32>) outs(%zeros : tensor<2x2xf32>) -> tensor<2x2xf32>
  %r = linalg.add ins(%p, %q : tensor<2x2xf32>, tensor<2x2xf32>) outs(%a : tensor<2x2xf32>) -> tensor<2x2xf32>
  return %r : tensor<2x2xf32>
}
