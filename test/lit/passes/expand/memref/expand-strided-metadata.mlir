// RUN: memref-opt %s --expand-strided-metadata --mlir-print-local-scope | FileCheck %s

// CHECK-LABEL: func @row
// CHECK: %[[OFFSET:.*]] = affine.apply affine_map<()[s0] -> (s0 * 10 + 1)>()[%arg1]
// CHECK: memref.reinterpret_cast %base_buffer to offset: [%[[OFFSET]]], sizes: [4], strides: [2]
func.func @row(%m: memref<6x10xf32>, %i: index) -> memref<4xf32, strided<[2], offset: ?>> {
  %row = memref.subview %m[%i, 1] [1, 4] [1, 2] : memref<6x10xf32> to memref<4xf32, strided<[2], offset: ?>>
  return %row : memref<4xf32, strided<[2], offset: ?>>
}

// CHECK-LABEL: func @two_dynamic_sizes
// CHECK: %[[STRIDE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 3)>()[%arg2]
// CHECK: sizes: [%arg1, 3, %arg2], strides: [%[[STRIDE]], %arg2, 1]
func.func @two_dynamic_sizes(%m: memref<?xf32>, %a: index, %b: index) -> memref<?x3x?xf32> {
  %e = memref.expand_shape %m [[0, 1, 2]] output_shape [%a, 3, %b] : memref<?xf32> into memref<?x3x?xf32>
  return %e : memref<?x3x?xf32>
}

// CHECK-LABEL: func @stride_of_new_buffer
// CHECK-NEXT: %[[STRIDE:.*]] = affine.apply affine_map<()[s0] -> (s0 * 5)>()[%arg0]
// CHECK-NEXT: return %[[STRIDE]]
func.func @stride_of_new_buffer(%n: index) -> index {
  %m = memref.alloc(%n) : memref<2x?x5xf32>
  %base, %offset, %sizes:3, %strides:3 = memref.extract_strided_metadata %m
      : memref<2x?x5xf32> -> memref<f32>, index, index, index, index, index, index, index
  return %strides#0 : index
}

// A view starts at another address than its source.
// CHECK-LABEL: func @pointer_of_view
// CHECK: memref.extract_aligned_pointer_as_index %view
func.func @pointer_of_view(%bytes: memref<64xi8>, %shift: index) -> index {
  %view = memref.view %bytes[%shift][] : memref<64xi8> to memref<4xf32>
  %pointer = memref.extract_aligned_pointer_as_index %view : memref<4xf32> -> index
  return %pointer : index
}
