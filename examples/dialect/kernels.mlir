!ring = !ring.buffer<4 of f32>

func.func @rotate(%from: !ring, %to: !ring, %by: index) {
  affine.for %i = 0 to 4 {
    %x = func.call @peek(%from, %i) : (!ring, index) -> f32
    %j = arith.addi %i, %by : index
    ring.set %x, %to[%j] : !ring
  }
  return
}

func.func @peek(%ring: !ring, %at: index) -> f32 {
  %x = ring.get %ring[%at] edge<clamp> : !ring
  return %x : f32
}

func.func @row_stride(%matrix: memref<?x?xf32, "host">) -> index {
  %stride = layout.stride %matrix, 0 : memref<?x?xf32, "host">
  return %stride : index
}

func.func @peek_after_swaps(%a: !ring, %b: !ring, %swaps: index) -> f32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %front, %back = scf.for %i = %c0 to %swaps step %c1 iter_args(%x = %a, %y = %b) -> (!ring, !ring) {
    scf.yield %y, %x : !ring, !ring
  }
  %first = ring.get %front[%c0] : !ring
  return %first : f32
}

// The first sum works on a copy, since %row is read again. The second works in place.
func.func @sums_plus_self(%row: tensor<?xf32>) -> tensor<?xf32> {
  %once = scan.sum %row : tensor<?xf32> -> tensor<?xf32>
  %twice = scan.sum %once : tensor<?xf32> -> tensor<?xf32>
  %total = arith.addf %twice, %row : tensor<?xf32>
  return %total : tensor<?xf32>
}
