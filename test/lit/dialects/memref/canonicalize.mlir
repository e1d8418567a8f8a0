// RUN: memref-opt %s --canonicalize | FileCheck %s

func.func private @use(memref<?xf32>)

// CHECK-LABEL: @constant_sizes_move_into_the_type
// CHECK: %[[ALLOC:.*]] = memref.alloc(%c-1) {alignment = 32 : i64} : memref<3x?xf32>
// CHECK-NEXT: memref.cast %[[ALLOC]] : memref<3x?xf32> to memref<?x?xf32>
// CHECK-NEXT: memref.view %arg0[%c3][] : memref<64xi8> to memref<3xf32>
func.func @constant_sizes_move_into_the_type(%bytes: memref<64xi8>) -> (memref<?x?xf32>, memref<?xf32>) {
  %three = arith.constant 3 : index
  %negative = arith.constant -1 : index
  %a = memref.alloc(%three, %negative) {alignment = 32} : memref<?x?xf32>
  %v = memref.view %bytes[%three][%three] : memref<64xi8> to memref<?xf32>
  return %a, %v : memref<?x?xf32>, memref<?xf32>
}

// CHECK-LABEL: @unread_buffer_goes_unless_it_escapes
// CHECK-NEXT: %[[KEPT:.*]] = memref.alloc() : memref<f64>
// CHECK-NEXT: memref.store %[[KEPT]], %arg1[]
// CHECK-NEXT: return
func.func @unread_buffer_goes_unless_it_escapes(%x: f32, %holder: memref<memref<f64>>) {
  %dead = memref.alloc() : memref<f32>
  memref.store %x, %dead[] : memref<f32>
  memref.dealloc %dead : memref<f32>
  %kept = memref.alloc() : memref<f64>
  memref.store %kept, %holder[] : memref<memref<f64>>
  return
}

// CHECK-LABEL: @accesses_see_through_casts
// CHECK-NEXT: memref.load %arg0[%arg2] : memref<4xf32>
// CHECK-NEXT: memref.copy %arg0, %arg1 : memref<4xf32> to memref<?xf32>
// CHECK-NEXT: return
func.func @accesses_see_through_casts(%m: memref<4xf32>, %to: memref<?xf32>, %i: index) -> f32 {
  %c = memref.cast %m : memref<4xf32> to memref<?xf32>
  %x = memref.load %c[%i] : memref<?xf32>
  memref.copy %c, %to : memref<?xf32> to memref<?xf32>
  memref.copy %to, %to : memref<?xf32> to memref<?xf32>
  return %x : f32
}

// CHECK-LABEL: @contradicting_casts_stay
// CHECK: memref<4xf32> to memref<?xf32>
// CHECK: memref<?xf32> to memref<5xf32>
func.func @contradicting_casts_stay(%m: memref<4xf32>) -> memref<5xf32> {
  %a = memref.cast %m : memref<4xf32> to memref<?xf32>
  %b = memref.cast %a : memref<?xf32> to memref<5xf32>
  return %b : memref<5xf32>
}

// CHECK-LABEL: @dim_of_rank_reducing_subview
// CHECK-NEXT: return %arg2
func.func @dim_of_rank_reducing_subview(%m: memref<?x?x?xf32>, %a: index, %b: index) -> index {
  %one = arith.constant 1 : index
  %s = memref.subview %m[0, 0, 0] [%a, 1, %b] [1, 1, 1] : memref<?x?x?xf32> to memref<?x?xf32, strided<[?, 1]>>
  %d = memref.dim %s, %one : memref<?x?xf32, strided<[?, 1]>>
  return %d : index
}

// The dropped dimension is the last, although all three strides look alike.
// CHECK-LABEL: @dropped_dimension_follows_the_sizes
// CHECK-NEXT: memref.subview %arg0[0, 0, 0] [1, 4, 1] [1, 1, 1] : {{.*}} to memref<1x4xf32, strided<[?, ?]>>
func.func @dropped_dimension_follows_the_sizes(%m: memref<?x?x?xf32, strided<[?, ?, ?]>>) -> memref<1x?xf32, strided<[?, ?]>> {
  %four = arith.constant 4 : index
  %s = memref.subview %m[0, 0, 0] [1, %four, 1] [1, 1, 1] : memref<?x?x?xf32, strided<[?, ?, ?]>> to memref<1x?xf32, strided<[?, ?]>>
  return %s : memref<1x?xf32, strided<[?, ?]>>
}

// CHECK-LABEL: @same_type_with_another_stride_stays
// CHECK-NEXT: memref.reinterpret_cast %arg0 to offset: [0], sizes: [2], strides: [%arg1]
func.func @same_type_with_another_stride_stays(%m: memref<2xf32, strided<[?]>>, %s: index) -> memref<2xf32, strided<[?]>> {
  %r = memref.reinterpret_cast %m to offset: [0], sizes: [2], strides: [%s] : memref<2xf32, strided<[?]>> to memref<2xf32, strided<[?]>>
  return %r : memref<2xf32, strided<[?]>>
}

// CHECK-LABEL: @reassembled_memref_is_itself
// CHECK-NEXT: return %arg0
func.func @reassembled_memref_is_itself(%m: memref<?xf32, strided<[2], offset: ?>>) -> memref<?xf32, strided<[2], offset: ?>> {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : memref<?xf32, strided<[2], offset: ?>> -> memref<f32>, index, index, index
  %r = memref.reinterpret_cast %base to offset: [%offset], sizes: [%size], strides: [2] : memref<f32> to memref<?xf32, strided<[2], offset: ?>>
  return %r : memref<?xf32, strided<[2], offset: ?>>
}

// CHECK-LABEL: @reshapes_join
// CHECK-NEXT: memref.collapse_shape %arg0 {{\[}}[0, 1], [2]] : memref<2x3x4xf32> into memref<6x4xf32>
// CHECK-NEXT: return
func.func @reshapes_join(%m: memref<2x3x4xf32>) -> memref<6x4xf32> {
  %flat = memref.collapse_shape %m [[0, 1, 2]] : memref<2x3x4xf32> into memref<24xf32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [6, 4] : memref<24xf32> into memref<6x4xf32>
  return %r : memref<6x4xf32>
}

// CHECK-LABEL: @two_unknown_sizes_may_be_split_anew
// CHECK-NEXT: memref.collapse_shape
// CHECK-NEXT: memref.expand_shape
func.func @two_unknown_sizes_may_be_split_anew(%m: memref<?x?xf32>, %a: index, %b: index) -> memref<?x?xf32> {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xf32> into memref<?xf32>
  %r = memref.expand_shape %flat [[0, 1]] output_shape [%a, %b] : memref<?xf32> into memref<?x?xf32>
  return %r : memref<?x?xf32>
}

// CHECK-LABEL: @transposes_compose
// CHECK-NEXT: memref.transpose %arg0 (d0, d1, d2) -> (d1, d2, d0)
// CHECK-NEXT: return
func.func @transposes_compose(%m: memref<2x3x4xf32>) -> memref<3x4x2xf32, strided<[4, 1, 12]>> {
  %a = memref.transpose %m (i, j, k) -> (j, i, k) : memref<2x3x4xf32> to memref<3x2x4xf32, strided<[4, 12, 1]>>
  %b = memref.transpose %a (i, j, k) -> (i, k, j) : memref<3x2x4xf32, strided<[4, 12, 1]>> to memref<3x4x2xf32, strided<[4, 1, 12]>>
  return %b : memref<3x4x2xf32, strided<[4, 1, 12]>>
}

// CHECK-LABEL: @dim_of_reshape_reads_the_shape_before_it_changes
// CHECK-NEXT: memref.load %arg1[%arg2]
// CHECK-NEXT: memref.store
func.func @dim_of_reshape_reads_the_shape_before_it_changes(%m: memref<*xf32>, %shape: memref<?xindex>, %i: index) -> index {
  %r = memref.reshape %m(%shape) : (memref<*xf32>, memref<?xindex>) -> memref<*xf32>
  memref.store %i, %shape[%i] : memref<?xindex>
  %d = memref.dim %r, %i : memref<*xf32>
  return %d : index
}

// The scope that ends the function goes; the one in the loop keeps the stack from growing.
// CHECK-LABEL: @scopes
// CHECK: scf.for
// CHECK-NEXT: memref.alloca_scope
// CHECK-NOT: memref.alloca_scope
// CHECK: return
func.func @scopes(%n: index) {
  %zero = arith.constant 0 : index
  %one = arith.constant 1 : index
  scf.for %i = %zero to %n step %one {
    memref.alloca_scope {
      %a = memref.alloca(%i) : memref<?xf32>
      func.call @use(%a) : (memref<?xf32>) -> ()
    }
  }
  memref.alloca_scope {
    %a = memref.alloca(%n) : memref<?xf32>
    func.call @use(%a) : (memref<?xf32>) -> ()
  }
  return
}
