// RUN: memref-run %s --entry-point-result=void -O0 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void -O3 | FileCheck %s
// RUN: memref-run %s --entry-point-result=void --checked 2>&1 | FileCheck %s --implicit-check-not='{{.}}'

// Tensors cross into declarations, function values, unranked types and the program's own memrefs.
func.func private @printMemrefI32(tensor<*xi32>)

func.func private @show(%t: tensor<4xi32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0 : i32
  %v = vector.transfer_read %t[%c0], %pad : tensor<4xi32>, vector<4xi32>
  vector.print %v : vector<4xi32>
  return
}

func.func @double(%t: tensor<4xi32> {bufferization.writable = true}) -> tensor<4xi32> {
  %r = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
  return %r : tensor<4xi32>
}

func.func @same(%t: tensor<*xi32>) -> tensor<*xi32> attributes {no_inline} {
  return %t : tensor<*xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %nine = arith.constant 9 : i32
  %grid = arith.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>

  // Rows with gaps between them cannot be merged where they lie.
  %block = tensor.extract_slice %grid[0, 1] [2, 2] [1, 1] : tensor<2x3xi32> to tensor<2x2xi32>
  %flat = tensor.collapse_shape %block [[0, 1]] : tensor<2x2xi32> into tensor<4xi32>
  // CHECK: ( 2, 3, 5, 6 )
  call @show(%flat) : (tensor<4xi32>) -> ()

  // An indirect call cannot know that an argument is writable.
  %f = func.constant @double : (tensor<4xi32>) -> tensor<4xi32>
  %own = arith.addi %flat, %flat : tensor<4xi32>
  %twice = func.call_indirect %f(%own) : (tensor<4xi32>) -> tensor<4xi32>
  // CHECK-NEXT: ( 8, 12, 20, 24 )
  // CHECK-NEXT: ( 4, 6, 10, 12 )
  call @show(%twice) : (tensor<4xi32>) -> ()
  call @show(%own) : (tensor<4xi32>) -> ()

  // CHECK-NEXT: Unranked Memref {{.*}} rank = 2 offset = 0 sizes = [2, 2] strides = [2, 1] data ={{ *}}
  // CHECK-NEXT: {{\[\[}}2, 3],{{ *}}
  // CHECK-NEXT: {{^ }}[5, 6]]
  %unranked = tensor.cast %block : tensor<2x2xi32> to tensor<*xi32>
  %fresh = call @same(%unranked) : (tensor<*xi32>) -> tensor<*xi32>
  call @printMemrefI32(%fresh) : (tensor<*xi32>) -> ()

  // Without `restrict`, a tensor keeps the elements that its memref had. A write through `to_buffer` changes no tensor.
  %m = memref.alloc() : memref<4xi32>
  bufferization.materialize_in_destination %flat in writable %m : (tensor<4xi32>, memref<4xi32>) -> ()
  %snapshot = bufferization.to_tensor %m : memref<4xi32> to tensor<4xi32>
  memref.store %nine, %m[%c0] : memref<4xi32>
  %exposed = bufferization.to_buffer %snapshot : tensor<4xi32> to memref<4xi32>
  memref.store %nine, %exposed[%c1] : memref<4xi32>
  // CHECK-NEXT: ( 2, 3, 5, 6 )
  call @show(%snapshot) : (tensor<4xi32>) -> ()

  %lent = bufferization.to_tensor %m restrict writable : memref<4xi32> to tensor<4xi32>
  %mask = vector.create_mask %c2 : vector<4xi1>
  %ones = arith.constant dense<1> : vector<4xi32>
  %masked = vector.mask %mask { vector.transfer_write %ones, %lent[%c0] : vector<4xi32>, tensor<4xi32> } : vector<4xi1> -> tensor<4xi32>
  // CHECK-NEXT: ( 1, 1, 5, 6 )
  // CHECK-NEXT: ( 9, 3, 5, 6 )
  call @show(%masked) : (tensor<4xi32>) -> ()
  call @show(%lent) : (tensor<4xi32>) -> ()
  memref.dealloc %m : memref<4xi32>

  // CHECK-NEXT: ( 8, 12, 20, 24 )
  %sum = affine.for %i = 0 to 2 iter_args(%t = %flat) -> tensor<4xi32> {
    %next = linalg.add ins(%t, %t : tensor<4xi32>, tensor<4xi32>) outs(%t : tensor<4xi32>) -> tensor<4xi32>
    affine.yield %next : tensor<4xi32>
  }
  call @show(%sum) : (tensor<4xi32>) -> ()

  // CHECK-NEXT: ( 10, 15, 25, 30 )
  %total = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%flat) -> tensor<4xi32> {
    scf.reduce(%own : tensor<4xi32>) {
    ^bb0(%a: tensor<4xi32>, %b: tensor<4xi32>):
      %r = linalg.add ins(%a, %b : tensor<4xi32>, tensor<4xi32>) outs(%a : tensor<4xi32>) -> tensor<4xi32>
      scf.reduce.return %r : tensor<4xi32>
    }
  }
  call @show(%total) : (tensor<4xi32>) -> ()
  return
}
