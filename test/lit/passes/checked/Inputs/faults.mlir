// Each public function has one fault. The comment above the op gives its kind and its message.
!window = memref<?x?xf32, strided<[?, ?], offset: ?>>
!line = memref<?xf32, strided<[?], offset: ?>>
memref.global "private" @table : memref<4xf32> = dense<1.0>
func.func private @printMemrefF32(memref<*xf32>)

// Hides a number from the folders.
func.func private @opaque(%n: index) -> index {
  return %n : index
}
func.func private @matrix() -> memref<?x?xf32> {
  %c4 = arith.constant 4 : index
  %c8 = arith.constant 8 : index
  %image = memref.alloc(%c4, %c8) : memref<?x?xf32>
  return %image : memref<?x?xf32>
}
func.func private @row(%n: index) -> memref<?xf32> {
  %row = memref.alloc(%n) : memref<?xf32>
  return %row : memref<?xf32>
}
func.func private @row8() -> memref<?xf32> {
  %c8 = arith.constant 8 : index
  %row = call @row(%c8) : (index) -> memref<?xf32>
  return %row : memref<?xf32>
}

func.func @load() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %i = arith.constant 3 : index
  %j = arith.constant 8 : index
  // out_of_bounds: index [3, 8] is outside memref<?x?xf32> of shape [4, 8]
  %v = memref.load %image[%i, %j] : memref<?x?xf32>
  return
}
func.func @store_in_parent() {
  %row = memref.alloca() : memref<8xf32>
  %part = memref.subview %row[2] [3] [1] : memref<8xf32> to memref<3xf32, strided<[1], offset: 2>>
  %i = arith.constant -1 : index
  %zero = arith.constant 0.0 : f32
  // out_of_bounds: index [-1] is outside memref<3xf32, strided<[1], offset: 2>> of shape [3]
  memref.store %zero, %part[%i] : memref<3xf32, strided<[1], offset: 2>>
  return
}
func.func @atomic() {
  %table = memref.get_global @table : memref<4xf32>
  %i = arith.constant 4 : index
  %one = arith.constant 1.0 : f32
  // out_of_bounds: index [4] is outside memref<4xf32> of shape [4]
  %old = memref.atomic_rmw addf %one, %table[%i] : (f32, memref<4xf32>) -> f32
  return
}
func.func @affine() {
  %image = call @matrix() : () -> memref<?x?xf32>
  affine.for %i = 0 to 4 {
    affine.for %j = 0 to 8 {
      // out_of_bounds: index [2, 8] is outside memref<?x?xf32> of shape [4, 8]
      %v = affine.load %image[%i, %j + %i floordiv 2] : memref<?x?xf32>
    }
  }
  return
}
func.func @tiled_layout() {
  %tiles = memref.alloc() : memref<6xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
  %i = arith.constant 6 : index
  // out_of_bounds: index [6] is outside memref<6xf32, affine_map<(d0) -> (d0 floordiv 4, d0 mod 4)>> of shape [6]
  %v = memref.load %tiles[%i] : memref<6xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
  return
}
func.func @dim() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %any = memref.cast %image : memref<?x?xf32> to memref<*xf32>
  %c2 = arith.constant 2 : index
  // out_of_bounds: a memref of rank 2 has no dimension 2
  %size = memref.dim %any, %c2 : memref<*xf32>
  return
}
func.func @vector() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %i = arith.constant 1 : index
  %j = arith.constant 5 : index
  // out_of_bounds: indices [1, 5] to [2, 8] reach outside memref<?x?xf32> of shape [4, 8]
  %v = vector.load %image[%i, %j] : memref<?x?xf32>, vector<2x4xf32>
  return
}
func.func @masked() {
  %row = call @row8() : () -> memref<?xf32>
  %i = arith.constant 6 : index
  %mask = arith.constant dense<[false, true, true, false]> : vector<4xi1>
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  // out_of_bounds: indices [7] to [8] reach outside memref<?xf32> of shape [8]
  vector.maskedstore %row[%i], %mask, %zeros : memref<?xf32>, vector<4xi1>, vector<4xf32>
  return
}
func.func @transfer() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %c2 = arith.constant 2 : index
  %zeros = arith.constant dense<0.0> : vector<3xf32>
  // out_of_bounds: indices [2, 2] to [4, 2] reach outside memref<?x?xf32> of shape [4, 8]
  vector.transfer_write %zeros, %image[%c2, %c2] {in_bounds = [true], permutation_map = affine_map<(i, j) -> (i)>} : vector<3xf32>, memref<?x?xf32>
  return
}
func.func @gather() {
  %row = call @row8() : () -> memref<?xf32>
  %i = arith.constant 1 : index
  %at = arith.constant dense<[3, -2, 99]> : vector<3xi32>
  %mask = arith.constant dense<[true, true, false]> : vector<3xi1>
  %zeros = arith.constant dense<0.0> : vector<3xf32>
  // out_of_bounds: indices [-1] to [4] reach outside memref<?xf32> of shape [8]
  %v = vector.gather %row[%i][%at], %mask, %zeros : memref<?xf32>, vector<3xi32>, vector<3xi1>, vector<3xf32> into vector<3xf32>
  return
}
func.func @compress() {
  %row = call @row8() : () -> memref<?xf32>
  %i = arith.constant 7 : index
  %mask = arith.constant dense<[true, false, true]> : vector<3xi1>
  %zeros = arith.constant dense<0.0> : vector<3xf32>
  // out_of_bounds: indices [7] to [8] reach outside memref<?xf32> of shape [8]
  vector.compressstore %row[%i], %mask, %zeros : memref<?xf32>, vector<3xi1>, vector<3xf32>
  return
}
func.func @convolution() {
  %row = call @row8() : () -> memref<?xf32>
  // shape_mismatch: 'linalg.conv_1d' runs loops of [8, 8] trips, which reach outside operand 0 of shape [8]
  linalg.conv_1d ins(%row, %row : memref<?xf32>, memref<?xf32>) outs(%row : memref<?xf32>)
  return
}
func.func @parallel() {
  %size = arith.constant 3000000 : index
  %row = call @row(%size) : (index) -> memref<?xf32>
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %end = arith.constant 4000000 : index
  %zero = arith.constant 0.0 : f32
  scf.parallel (%i) = (%c0) to (%end) step (%c1) {
    // out_of_bounds: index [3000000] is outside memref<?xf32> of shape [3000000]
    memref.store %zero, %row[%i] : memref<?xf32>
  }
  return
}

func.func @subview() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %c3 = arith.constant 3 : index
  // bad_view: subview [1, 2] [2, 3] [1, 3] is outside memref<?x?xf32> of shape [4, 8]
  %part = memref.subview %image[1, 2] [2, %c3] [1, %c3] : memref<?x?xf32> to memref<2x?xf32, strided<[?, ?], offset: ?>>
  return
}
func.func @subview_that_wraps() {
  %row = call @row8() : () -> memref<?xf32>
  %c5 = arith.constant 5 : index
  %huge = arith.constant 4611686018427387904 : index
  // bad_view: subview [0] [5] [4611686018427387904] is outside memref<?xf32> of shape [8]
  %part = memref.subview %row[0] [%c5] [%huge] : memref<?xf32> to memref<?xf32, strided<[?]>>
  return
}
func.func @view() {
  %bytes = memref.alloc() : memref<16xi8>
  %c4 = arith.constant 4 : index
  // bad_view: memref<?xf32> of shape [4] at byte 4 is outside memref<16xi8> of shape [16]
  %floats = memref.view %bytes[%c4][%c4] : memref<16xi8> to memref<?xf32>
  return
}
func.func @reinterpret() {
  %row = call @row8() : () -> memref<?xf32>
  // bad_view: offset 1, sizes [2, 4] and strides [4, 1] reach outside a buffer of 32 bytes
  %grid = memref.reinterpret_cast %row to offset: [1], sizes: [2, 4], strides: [4, 1] : memref<?xf32> to memref<2x4xf32, strided<[4, 1], offset: 1>>
  return
}
func.func @reshape() {
  %row = call @row8() : () -> memref<?xf32>
  %shape = memref.alloca() : memref<2xindex>
  %c3 = arith.constant 3 : index
  linalg.fill ins(%c3 : index) outs(%shape : memref<2xindex>)
  // bad_view: a reshape to 9 elements is outside memref<?xf32>, which has 8
  %grid = memref.reshape %row(%shape) : (memref<?xf32>, memref<2xindex>) -> memref<?x?xf32>
  return
}
func.func @expand() {
  %row = call @row8() : () -> memref<?xf32>
  %c3 = arith.constant 3 : index
  // bad_view: memref<?xf32> of shape [8] cannot be expanded to shape [3, 3]
  %grid = memref.expand_shape %row [[0, 1]] output_shape [%c3, 3] : memref<?xf32> into memref<?x3xf32>
  return
}
func.func @collapse() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %part = memref.subview %image[0, 0] [2, 3] [1, 1] : memref<?x?xf32> to memref<2x3xf32, strided<[?, 1]>>
  %any = memref.cast %part : memref<2x3xf32, strided<[?, 1]>> to !window
  // bad_view: memref<?x?xf32, strided<[?, ?], offset: ?>> of shape [2, 3] cannot be collapsed, because the strides [8, 1] leave gaps
  %flat = memref.collapse_shape %any [[0, 1]] : !window into !line
  return
}

func.func @cast() {
  %image = call @matrix() : () -> memref<?x?xf32>
  // shape_mismatch: a memref of shape [4, 8] cannot be cast to memref<?x9xf32>
  %wide = memref.cast %image : memref<?x?xf32> to memref<?x9xf32>
  return
}
func.func @cast_rank() {
  %image = call @matrix() : () -> memref<?x?xf32>
  %any = memref.cast %image : memref<?x?xf32> to memref<*xf32>
  // shape_mismatch: a memref of rank 2 cannot be cast to memref<?xf32>
  %row = memref.cast %any : memref<*xf32> to memref<?xf32>
  return
}
func.func @cast_layout() {
  %row = call @row8() : () -> memref<?xf32>
  %c2 = arith.constant 2 : index
  %part = memref.subview %row[%c2] [%c2] [%c2] : memref<?xf32> to !line
  // shape_mismatch: a memref with strides [2] and offset 2 cannot be cast to memref<?xf32>
  %plain = memref.cast %part : !line to memref<?xf32>
  return
}
func.func @copy() {
  %c3 = arith.constant 3 : index
  %from = call @row8() : () -> memref<?xf32>
  %to = call @row(%c3) : (index) -> memref<?xf32>
  // shape_mismatch: shape [8] cannot be copied to shape [3]
  memref.copy %from, %to : memref<?xf32> to memref<?xf32>
  return
}
func.func @copy_unranked() {
  %row = call @row8() : () -> memref<?xf32>
  %any = memref.cast %row : memref<?xf32> to memref<*xf32>
  %to = memref.alloca() : memref<9xf32>
  // shape_mismatch: size 8 cannot be copied to size 9 in dimension 0
  memref.copy %any, %to : memref<*xf32> to memref<9xf32>
  return
}
func.func @matmul() {
  %image = call @matrix() : () -> memref<?x?xf32>
  // shape_mismatch: 'linalg.matmul' needs dimension 0 of operand 1 to equal dimension 1 of operand 0, but their shapes are [4, 8] and [4, 8]
  linalg.matmul ins(%image, %image : memref<?x?xf32>, memref<?x?xf32>) outs(%image : memref<?x?xf32>)
  return
}

func.func @negative_size() {
  %n = arith.constant -2 : index
  %size = call @opaque(%n) : (index) -> index
  // bad_size: memref<3x?xf32> cannot have the negative shape [3, -2]
  %grid = memref.alloc(%size) : memref<3x?xf32>
  return
}
func.func @overflowing_size() {
  %n = arith.constant 4294967296 : index
  %size = call @opaque(%n) : (index) -> index
  // bad_size: memref<?x?xi8> of shape [4294967296, 4294967296] is too large for the heap
  %grid = memref.alloc(%size, %size) : memref<?x?xi8>
  return
}
func.func @failed_allocation() {
  // out_of_memory: there is no memory for an allocation of 1125899906842624 bytes
  %bytes = memref.alloc() : memref<1125899906842624xi8>
  return
}

// The address, and the record, have been used again many times.
func.func @use_after_free() {
  %row = call @row8() : () -> memref<?xf32>
  %part = memref.subview %row[2] [3] [1] : memref<?xf32> to memref<3xf32, strided<[1], offset: 2>>
  memref.dealloc %row : memref<?xf32>
  affine.for %i = 0 to 100000 {
    %other = func.call @row8() : () -> memref<?xf32>
    memref.dealloc %other : memref<?xf32>
  }
  %alive = call @row8() : () -> memref<?xf32>
  // use_after_free: memref<3xf32, strided<[1], offset: 2>> is used after its buffer was freed
  %v = affine.load %part[0] : memref<3xf32, strided<[1], offset: 2>>
  return
}
func.func @freed_in_loop() {
  %row = call @row8() : () -> memref<?xf32>
  affine.for %i = 0 to 2 {
    // use_after_free: memref<?xf32> is used after its buffer was freed
    %v = affine.load %row[%i] : memref<?xf32>
    memref.dealloc %row : memref<?xf32>
  }
  return
}
func.func @freed_before_loop() {
  %cell = memref.alloca() : memref<memref<?xf32>>
  %row = call @row8() : () -> memref<?xf32>
  memref.store %row, %cell[] : memref<memref<?xf32>>
  %larger = memref.realloc %row : memref<?xf32> to memref<16xf32>
  %stale = memref.load %cell[] : memref<memref<?xf32>>
  %zero = arith.constant 0.0 : f32
  // use_after_free: memref<?xf32> is used after its buffer was freed
  linalg.fill ins(%zero : f32) outs(%stale : memref<?xf32>)
  return
}
func.func @freed_and_printed() {
  %row = call @row8() : () -> memref<?xf32>
  %any = memref.cast %row : memref<?xf32> to memref<*xf32>
  memref.dealloc %any : memref<*xf32>
  // use_after_free: a freed buffer is passed on
  call @printMemrefF32(%any) : (memref<*xf32>) -> ()
  return
}
func.func @freed_and_returned() -> memref<?xf32> {
  %row = call @row8() : () -> memref<?xf32>
  memref.dealloc %row : memref<?xf32>
  // use_after_free: a freed buffer is returned
  return %row : memref<?xf32>
}
func.func @double_free() {
  %row = call @row8() : () -> memref<?xf32>
  memref.dealloc %row : memref<?xf32>
  // double_free: this buffer has already been freed
  memref.dealloc %row : memref<?xf32>
  return
}
func.func @free_stack() {
  %row = memref.alloca() : memref<8xf32>
  // bad_free: a buffer on the stack cannot be freed
  memref.dealloc %row : memref<8xf32>
  return
}
func.func @free_global() {
  %table = memref.get_global @table : memref<4xf32>
  // bad_free: a global cannot be freed
  memref.dealloc %table : memref<4xf32>
  return
}

func.func @divide() {
  %c0 = arith.constant 0 : index
  %zero = call @opaque(%c0) : (index) -> index
  // bad_division: integer division by zero
  %q = arith.divsi %zero, %zero : index
  return
}
func.func @divide_lanes() {
  %lanes = arith.constant dense<[[1, 2], [0, 4]]> : vector<2x2xi8>
  // bad_division: integer division by zero
  %r = arith.remui %lanes, %lanes : vector<2x2xi8>
  return
}
func.func @divide_least() {
  %least = arith.constant -2147483648 : i32
  %minus = arith.constant -1 : i32
  // bad_division: dividing -2147483648 by -1 overflows i32
  %q = arith.divsi %least, %minus : i32
  return
}
func.func @assertion() {
  %no = arith.constant false
  // assertion: assertion failed: 100%d sure
  cf.assert %no, "100%d sure"
  return
}
