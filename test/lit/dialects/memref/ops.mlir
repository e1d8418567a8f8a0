// Every op prints as it is written here, also after a trip through the generic form.
// RUN: grep -v -e '^//' -e '^$' %s > %t
// RUN: memref-opt %s --mlir-print-op-generic | memref-opt | grep -v '^$' | sed '1d;$d' | diff -w %t -

memref.global "private" constant @table : memref<2xi32> = dense<[1, 2]> {alignment = 16 : i64}
memref.global @scratch : memref<2x3xf32> = uninitialized
memref.global @elsewhere : memref<f64, 1>

func.func @allocation(%arg0: index) {
  %alloc = memref.alloc(%arg0)[%arg0] {alignment = 64 : i64} : memref<?x4xf32, strided<[4, 1], offset: ?>>
  %alloca = memref.alloca() : memref<4xf32>
  %0 = memref.realloc %alloca(%arg0) : memref<4xf32> to memref<?xf32>
  memref.dealloc %0 : memref<?xf32>
  %1 = memref.alloca_scope -> (index) {
    memref.alloca_scope.return %arg0 : index
  }
  %2 = memref.get_global @table : memref<2xi32>
  return
}

func.func @access(%arg0: memref<4x?xf32>, %arg1: memref<8xf32, 1>, %arg2: memref<i32>, %arg3: index) {
  %0 = memref.load %arg0[%arg3, %arg3] {nontemporal = true} : memref<4x?xf32>
  memref.store %0, %arg1[%arg3] {alignment = 8 : i64} : memref<8xf32, 1>
  memref.copy %arg0, %arg0 : memref<4x?xf32> to memref<4x?xf32>
  memref.prefetch %arg1[%arg3], write, locality<2>, instr {note} : memref<8xf32, 1>
  %1 = memref.atomic_rmw maxnumf %0, %arg1[%arg3] : (f32, memref<8xf32, 1>) -> f32
  %2 = memref.generic_atomic_rmw %arg1[%arg3] : memref<8xf32, 1> {
  ^bb0(%arg4: f32):
    memref.atomic_yield %arg4 : f32
  }
  memref.dma_start %arg0[%arg3, %arg3], %arg1[%arg3], %arg3, %arg2[], %arg3, %arg3 : memref<4x?xf32>, memref<8xf32, 1>, memref<i32>
  memref.dma_wait %arg2[], %arg3 : memref<i32>
  return
}

func.func @views(%arg0: memref<4x6xf32>, %arg1: memref<?xi8>, %arg2: memref<2xi16>, %arg3: index) {
  %cast = memref.cast %arg0 : memref<4x6xf32> to memref<*xf32>
  %memspacecast = memref.memory_space_cast %cast : memref<*xf32> to memref<*xf32, 3>
  %subview = memref.subview %arg0[%arg3, 5] [1, 3] [1, -2] : memref<4x6xf32> to memref<3xf32, strided<[-2], offset: ?>>
  %reinterpret_cast = memref.reinterpret_cast %cast to offset: [2], sizes: [%arg3, 3], strides: [0, 1] : memref<*xf32> to memref<?x3xf32, strided<[0, 1], offset: 2>>
  %expand_shape = memref.expand_shape %arg1 [[0, 1]] output_shape [%arg3, 2] : memref<?xi8> into memref<?x2xi8>
  %collapse_shape = memref.collapse_shape %arg0 [[0, 1]] : memref<4x6xf32> into memref<24xf32>
  %transpose = memref.transpose %arg0 (d0, d1) -> (d1, d0) : memref<4x6xf32> to memref<6x4xf32, strided<[1, 6]>>
  %reshape = memref.reshape %cast(%arg2) : (memref<*xf32>, memref<2xi16>) -> memref<?x?xf32>
  %view = memref.view %arg1[%arg3][%arg3] : memref<?xi8> to memref<2x?xf64>
  %assume_align = memref.assume_alignment %arg0, 32 : memref<4x6xf32>
  %0:2 = memref.distinct_objects %arg0, %arg1 : memref<4x6xf32>, memref<?xi8>
  %dim = memref.dim %cast, %arg3 : memref<*xf32>
  %1 = memref.rank %cast : memref<*xf32>
  %intptr = memref.extract_aligned_pointer_as_index %cast : memref<*xf32> -> index
  %base_buffer, %offset, %sizes:2, %strides:2 = memref.extract_strided_metadata %arg0 : memref<4x6xf32> -> memref<f32>, index, index, index, index, index
  return
}
