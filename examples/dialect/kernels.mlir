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
