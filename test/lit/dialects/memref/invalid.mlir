// RUN: memref-opt %s --split-input-file --verify-diagnostics

func.func @f(%m: memref<4x8xf32>, %i: index) {
  // expected-error@+1 {{needs 2 indices for memref<4x8xf32>, but has 1}}
  %0 = memref.load %m[%i] : memref<4x8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error@+1 {{power of two}}
  %0 = memref.load %m[%i] {alignment = 3} : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs 1 dynamic size}}
  %0 = memref.alloc() : memref<?x4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{needs 2 symbols}}
  %0 = memref.alloca() : memref<4xf32, strided<[?], offset: ?>>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error@+1 {{identity layout}}
  %0 = memref.realloc %m : memref<4xf32, strided<[2]>> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{same memory space}}
  %0 = memref.realloc %m : memref<4xf32> to memref<8xf32, 1>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %n: memref<5xf32>) {
  // expected-error@+1 {{shapes disagree}}
  memref.copy %m, %n : memref<4xf32> to memref<5xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32, strided<[2]>>) {
  // expected-error@+1 {{layouts disagree}}
  %0 = memref.cast %m : memref<4xf32, strided<[2]>> to memref<?xf32>
  return
}

// -----

func.func @f(%m: memref<*xf32>) {
  // expected-error@+1 {{one side to be ranked}}
  %0 = memref.cast %m : memref<*xf32> to memref<*xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>) {
  // expected-error@+1 {{only the memory space}}
  %0 = memref.memory_space_cast %m : memref<4xf32> to memref<?xf32, 1>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error@+1 {{reaches index 8 of dimension 0, whose size is 8}}
  %0 = memref.subview %m[2] [4] [2] : memref<8xf32> to memref<4xf32, strided<[2], offset: 2>>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error@+1 {{has another offset}}
  %0 = memref.subview %m[2] [4] [1] : memref<8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error@+1 {{has other strides}}
  %0 = memref.subview %m[0, 0] [4, 1] [1, 1] : memref<8x8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<8x8xf32>) {
  // expected-error@+1 {{has other sizes}}
  %0 = memref.subview %m[0, 0] [2, 8] [1, 1] : memref<8x8xf32> to memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error@+1 {{negative offset -1}}
  %0 = memref.subview %m[-1] [1] [1] : memref<8xf32> to memref<1xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %i: index) {
  // expected-error@+1 {{sets the size ? where memref<4xf32> has 4}}
  %0 = memref.reinterpret_cast %m to offset: [0], sizes: [%i], strides: [1] : memref<8xf32> to memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error@+1 {{group [0, 1] of size 9 for a dimension of size 8}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [3, 3] : memref<8xf32> into memref<3x3xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error@+1 {{output size 4}}
  %0 = memref.expand_shape %m [[0, 1]] output_shape [4, 2] : memref<8xf32> into memref<2x4xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error@+1 {{in order}}
  %0 = memref.collapse_shape %m [[1, 0]] : memref<2x4xf32> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32, strided<[5, 1]>>) {
  // expected-error@+1 {{gaps}}
  %0 = memref.collapse_shape %m [[0, 1]] : memref<2x4xf32, strided<[5, 1]>> into memref<8xf32>
  return
}

// -----

func.func @f(%m: memref<2x4xf32>) {
  // expected-error@+1 {{gives memref<4x2xf32, strided<[1, 4]>>}}
  %0 = memref.transpose %m (i, j) -> (j, i) : memref<2x4xf32> to memref<4x2xf32>
  return
}

// -----

func.func @f(%m: memref<8xf32>, %s: memref<?xindex>) {
  // expected-error@+1 {{exactly 2 sizes}}
  %0 = memref.reshape %m(%s) : (memref<8xf32>, memref<?xindex>) -> memref<?x?xf32>
  return
}

// -----

func.func @f(%m: memref<8xi8>, %i: index) {
  // expected-error@+1 {{needs 1 dynamic size}}
  %0 = memref.view %m[%i][] : memref<8xi8> to memref<?xi16>
  return
}

// -----

func.func @f(%m: memref<i32>, %v: i32) {
  // expected-error@+1 {{needs a float for 'minnumf'}}
  %0 = memref.atomic_rmw minnumf %v, %m[] : (i32, memref<i32>) -> i32
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error@+1 {{either nothing after the tag}}
  memref.dma_start %m[%i], %m[%i], %i, %m[%i], %i : memref<4xf32>, memref<4xf32>, memref<4xf32>
  return
}

// -----

func.func @f(%m: memref<4xf32>, %i: index) {
  // expected-error@+1 {{from 0 to 3}}
  memref.prefetch %m[%i], read, locality<4>, data : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{not a 'memref.global'}}
  %0 = memref.get_global @f : memref<4xf32>
  return
}

// -----

func.func @f() {
  // expected-error@+1 {{returns 0 values}}
  %0 = memref.alloca_scope -> (i32) {}
  return
}

// -----

func.func @f(%m: memref<i32>) {
  %0 = memref.generic_atomic_rmw %m[] : memref<i32> {
  ^bb0(%old: i32):
    // expected-error@+1 {{may have effects}}
    memref.store %old, %m[] : memref<i32>
    memref.atomic_yield %old : i32
  }
  return
}

// -----

// expected-error@+1 {{must be inside a function}}
%0 = memref.alloca() : memref<f32>

// -----

// expected-error@+1 {{as its initial value}}
memref.global @g : memref<2xf32> = "text"

// -----

func.func @f(%m: memref<8xf32>) {
  // expected-error @+1 {{has a static offset that is too large}}
  %0 = "memref.subview"(%m) <{operandSegmentSizes = array<i32: 1, 0, 0, 0>, static_offsets = array<i64: 9007199254740993>,
    static_sizes = array<i64: 1>, static_strides = array<i64: 1>}> : (memref<8xf32>) -> memref<1xf32, strided<[1], offset: ?>>
  return
}
