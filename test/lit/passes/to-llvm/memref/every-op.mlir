// RUN: memref-run -O0 %s | FileCheck %s --match-full-lines
// RUN: memref-run -O3 %s | FileCheck %s --match-full-lines
// RUN: %if !wasm32 %{ memref-opt %s --expand-realloc --expand-strided-metadata --lower-affine --convert-scf-to-cf \
// RUN:   --finalize-memref-to-llvm=use-aligned-alloc --convert-vector-to-llvm --convert-to-llvm --reconcile-unrealized-casts \
// RUN:   | memref-run -O0 | FileCheck %s --match-full-lines %}

// Every op that MLIR's own passes lower, both by --lower-to-llvm and by those passes.

!any1 = memref<?xi32, strided<[?], offset: ?>>
!any2 = memref<?x?xi32, strided<[?, ?], offset: ?>>

memref.global "private" constant @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
memref.global "private" @counter : memref<i32> = dense<40>
memref.global "private" @scratch : memref<4xi32> = uninitialized {alignment = 64}
memref.global "private" constant @shape : memref<4xi8> = dense<[2, 9, 6, 9]>

// Prints the elements of a matrix as the digits of one number in base 100, after a leading 1.
func.func @show2(%m: !any2) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %one = arith.constant 1 : i64
  %base = arith.constant 100 : i64
  %rows = memref.dim %m, %c0 : !any2
  %cols = memref.dim %m, %c1 : !any2
  %all = scf.for %i = %c0 to %rows step %c1 iter_args(%a = %one) -> i64 {
    %row = scf.for %j = %c0 to %cols step %c1 iter_args(%b = %a) -> i64 {
      %x = memref.load %m[%i, %j] : !any2
      %w = arith.extsi %x : i32 to i64
      %s = arith.muli %b, %base : i64
      %n = arith.addi %s, %w : i64
      scf.yield %n : i64
    }
    scf.yield %row : i64
  }
  vector.print %all : i64
  return
}

func.func @show1(%m: !any1) {
  %base, %offset, %size, %stride = memref.extract_strided_metadata %m : !any1 -> memref<i32>, index, index, index
  %c1 = arith.constant 1 : index
  %row = memref.reinterpret_cast %base to offset: [%offset], sizes: [%c1, %size], strides: [%c1, %stride] : memref<i32> to !any2
  call @show2(%row) : (!any2) -> ()
  return
}

func.func @views(%c0: index, %c1: index, %c2: index, %c3: index) {
  %g = memref.get_global @grid : memref<3x4xi32>
  // CHECK: 105070911
  %s = memref.subview %g[%c1, %c1] [%c2, %c2] [%c1, %c2] : memref<3x4xi32> to !any2
  call @show2(%s) : (!any2) -> ()
  // CHECK-NEXT: 105090711
  %t = memref.transpose %s (i, j) -> (j, i) : !any2 to !any2
  call @show2(%t) : (!any2) -> ()
  // CHECK-NEXT: 1020610
  %column = memref.subview %g[0, %c2] [%c3, 1] [%c1, 1] : memref<3x4xi32> to !any1
  call @show1(%column) : (!any1) -> ()
  // CHECK-NEXT: 1110703
  %minus = arith.subi %c0, %c1 : index
  %backwards = memref.subview %g[%c2, 3] [%c3, 1] [%minus, 1] : memref<3x4xi32> to !any1
  call @show1(%backwards) : (!any1) -> ()
  // CHECK-NEXT: 1030303
  %repeated = memref.reinterpret_cast %g to offset: [%c3], sizes: [%c3], strides: [%c0] : memref<3x4xi32> to !any1
  call @show1(%repeated) : (!any1) -> ()
  // CHECK-NEXT: 1
  %empty = memref.subview %g[%c0, %c0] [%c0, %c2] [%c1, %c1] : memref<3x4xi32> to !any2
  call @show2(%empty) : (!any2) -> ()
  // CHECK-NEXT: 7
  %flat = memref.collapse_shape %g [[0, 1]] : memref<3x4xi32> into memref<12xi32>
  %c7 = arith.constant 7 : index
  %seven = memref.load %flat[%c7] : memref<12xi32>
  vector.print %seven : i32
  // CHECK-NEXT: 9
  %cube = memref.expand_shape %flat [[0, 1, 2]] output_shape [2, 3, 2] : memref<12xi32> into memref<2x3x2xi32>
  %nine = memref.load %cube[%c1, %c1, %c1] : memref<2x3x2xi32>
  vector.print %nine : i32

  // The shape is narrower than an index, and has gaps.
  %extents = memref.get_global @shape : memref<4xi8>
  %sizes = memref.subview %extents[0] [2] [2] : memref<4xi8> to memref<2xi8, strided<[2]>>
  // CHECK-NEXT: 8
  %wide = memref.reshape %g(%sizes) : (memref<3x4xi32>, memref<2xi8, strided<[2]>>) -> memref<?x?xi32>
  %eight = memref.load %wide[%c1, %c2] : memref<?x?xi32>
  vector.print %eight : i32
  // CHECK-NEXT: 2
  // CHECK-NEXT: 6
  // CHECK-NEXT: 8
  %someSizes = memref.cast %sizes : memref<2xi8, strided<[2]>> to memref<?xi8, strided<[2]>>
  %unranked = memref.reshape %g(%someSizes) : (memref<3x4xi32>, memref<?xi8, strided<[2]>>) -> memref<*xi32>
  %rank = memref.rank %unranked : memref<*xi32>
  %six = memref.dim %unranked, %c1 : memref<*xi32>
  %ranked = memref.cast %unranked : memref<*xi32> to memref<?x?xi32>
  %again = memref.load %ranked[%c1, %c2] : memref<?x?xi32>
  vector.print %rank : index
  vector.print %six : index
  vector.print %again : i32
  // CHECK-NEXT: 4
  %four = memref.dim %g, %c1 : memref<3x4xi32>
  vector.print %four : index
  return
}

func.func @buffers(%c0: index, %c1: index, %c2: index, %c3: index) {
  %g = memref.get_global @grid : memref<3x4xi32>
  %corner = memref.subview %g[1, 1] [2, 3] [1, 1] : memref<3x4xi32> to memref<2x3xi32, strided<[4, 1], offset: 5>>
  %heap = memref.alloc(%c2) {alignment = 256} : memref<?x3xi32>
  // CHECK-NEXT: 0
  %address = memref.extract_aligned_pointer_as_index %heap : memref<?x3xi32> -> index
  %c256 = arith.constant 256 : index
  %misalignment = arith.remui %address, %c256 : index
  vector.print %misalignment : index

  // Rows with gaps, one run, single elements, and unranked memrefs.
  memref.copy %corner, %heap : memref<2x3xi32, strided<[4, 1], offset: 5>> to memref<?x3xi32>
  %stack = memref.alloca() : memref<2x3xi32>
  memref.copy %heap, %stack : memref<?x3xi32> to memref<2x3xi32>
  %flipped = memref.transpose %stack (i, j) -> (j, i) : memref<2x3xi32> to memref<3x2xi32, strided<[1, 3]>>
  %tall = memref.alloca() : memref<3x2xi32>
  memref.copy %flipped, %tall : memref<3x2xi32, strided<[1, 3]>> to memref<3x2xi32>
  %last = memref.alloc() : memref<3x2xi32>
  %from = memref.cast %tall : memref<3x2xi32> to memref<*xi32>
  %to = memref.cast %last : memref<3x2xi32> to memref<*xi32>
  memref.copy %from, %to : memref<*xi32> to memref<*xi32>
  // CHECK-NEXT: 1050906100711
  %shown = memref.cast %last : memref<3x2xi32> to !any2
  call @show2(%shown) : (!any2) -> ()
  memref.dealloc %to : memref<*xi32>

  // CHECK-NEXT: 10
  %aligned = memref.assume_alignment %heap, 256 : memref<?x3xi32>
  %apart:2 = memref.distinct_objects %aligned, %stack : memref<?x3xi32>, memref<2x3xi32>
  memref.prefetch %apart#0[%c1, %c1], read, locality<3>, data : memref<?x3xi32>
  %ten = memref.load %apart#0[%c1, %c1] : memref<?x3xi32>
  vector.print %ten : i32

  // CHECK-NEXT: 10
  // CHECK-NEXT: 10
  %far = memref.memory_space_cast %heap : memref<?x3xi32> to memref<?x3xi32, 1>
  %x = memref.load %far[%c1, %c1] : memref<?x3xi32, 1>
  vector.print %x : i32
  %farUnranked = memref.cast %far : memref<?x3xi32, 1> to memref<*xi32, 1>
  %nearUnranked = memref.memory_space_cast %farUnranked : memref<*xi32, 1> to memref<*xi32>
  %near = memref.cast %nearUnranked : memref<*xi32> to memref<?x?xi32>
  %y = memref.load %near[%c1, %c1] : memref<?x?xi32>
  vector.print %y : i32
  memref.dealloc %far : memref<?x3xi32, 1>

  // CHECK-NEXT: 10
  %short = memref.alloc(%c1) : memref<?xi32>
  memref.store %ten, %short[%c0] : memref<?xi32>
  %long = memref.realloc %short(%c256) : memref<?xi32> to memref<?xi32>
  %kept = memref.load %long[%c0] : memref<?xi32>
  vector.print %kept : i32
  memref.dealloc %long : memref<?xi32>

  // The view's element [1, 0] is bytes 16 to 19.
  // CHECK-NEXT: 10
  %bytes = memref.alloc() : memref<64xi8>
  %c4 = arith.constant 4 : index
  %c16 = arith.constant 16 : index
  %words = memref.view %bytes[%c4][%c3] : memref<64xi8> to memref<2x?xi32>
  memref.store %ten, %words[%c1, %c0] : memref<2x?xi32>
  %word = memref.view %bytes[%c16][] : memref<64xi8> to memref<i32>
  %seen = memref.load %word[] : memref<i32>
  vector.print %seen : i32
  memref.dealloc %bytes : memref<64xi8>

  // CHECK-NEXT: 3
  %size = memref.alloca_scope -> index {
    %temporary = memref.alloca(%c3) : memref<?xi32>
    %n = memref.dim %temporary, %c0 : memref<?xi32>
    memref.alloca_scope.return %n : index
  }
  vector.print %size : index
  return
}

func.func @elements(%c0: index, %c1: index) {
  // CHECK-NEXT: -5
  %odd = memref.alloca() : memref<2xi37>
  %minus5 = arith.constant -5 : i37
  memref.store %minus5, %odd[%c1] : memref<2xi37>
  %a = memref.load %odd[%c1] : memref<2xi37>
  %wide = arith.extsi %a : i37 to i64
  vector.print %wide : i64

  // A vector, in a memref, in a memref.
  // CHECK-NEXT: 2.5
  %vectors = memref.alloc() : memref<2xvector<16xf32>>
  %v = arith.constant dense<2.5> : vector<16xf32>
  memref.store %v, %vectors[%c1] : memref<2xvector<16xf32>>
  %table = memref.alloc() : memref<2xmemref<2xvector<16xf32>>>
  memref.store %vectors, %table[%c1] : memref<2xmemref<2xvector<16xf32>>>
  %inner = memref.load %table[%c1] : memref<2xmemref<2xvector<16xf32>>>
  %w = memref.load %inner[%c1] : memref<2xvector<16xf32>>
  %lane = vector.extract %w[15] : f32 from vector<16xf32>
  vector.print %lane : f32

  // The imaginary part of element 1 is the fourth float.
  // CHECK-NEXT: 2.5
  %bytes = memref.alloc() : memref<16xi8>
  %floats = memref.view %bytes[%c0][] : memref<16xi8> to memref<2x2xf32>
  %numbers = memref.view %bytes[%c0][] : memref<16xi8> to memref<2xcomplex<f32>>
  memref.store %lane, %floats[%c0, %c0] : memref<2x2xf32>
  memref.store %lane, %floats[%c0, %c1] : memref<2x2xf32>
  %z = memref.load %numbers[%c0] : memref<2xcomplex<f32>>
  memref.store %z, %numbers[%c1] : memref<2xcomplex<f32>>
  %imaginary = memref.load %floats[%c1, %c1] : memref<2x2xf32>
  vector.print %imaginary : f32
  return
}

func.func @atomics(%c0: index) {
  %counter = memref.get_global @counter : memref<i32>
  %two = arith.constant 2 : i32
  // CHECK-NEXT: 40
  // CHECK-NEXT: 42
  // CHECK-NEXT: 84
  %a = memref.atomic_rmw addi %two, %counter[] : (i32, memref<i32>) -> i32
  %b = memref.generic_atomic_rmw %counter[] : memref<i32> {
  ^bb0(%x: i32):
    %y = arith.muli %x, %two : i32
    memref.atomic_yield %y : i32
  }
  %scratch = memref.get_global @scratch : memref<4xi32>
  %c = memref.load %counter[] : memref<i32>
  memref.store %c, %scratch[%c0] : memref<4xi32>
  %d = memref.load %scratch[%c0] : memref<4xi32>
  vector.print %a : i32
  vector.print %b : i32
  vector.print %d : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  call @views(%c0, %c1, %c2, %c3) : (index, index, index, index) -> ()
  call @buffers(%c0, %c1, %c2, %c3) : (index, index, index, index) -> ()
  call @elements(%c0, %c1) : (index, index) -> ()
  call @atomics(%c0) : (index) -> ()
  return
}
