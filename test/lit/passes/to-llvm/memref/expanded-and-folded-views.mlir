// RUN: memref-run %s -O0 | FileCheck %s
// RUN: memref-opt %s --expand-strided-metadata | memref-run -O0 | FileCheck %s
// RUN: memref-opt %s --fold-memref-alias-ops | memref-run -O3 | FileCheck %s

memref.global "private" constant @numbers : memref<2x6xi32> = dense<[[0, 1, 2, 3, 4, 5], [6, 7, 8, 9, 10, 11]]>

func.func @walk(%m: memref<?x?xi32>, %rows: index, %columns: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi32> into memref<?xi32>
  %grid = memref.expand_shape %flat [[0, 1]] output_shape [%rows, %columns] : memref<?xi32> into memref<?x?xi32>
  %tail = memref.subview %grid[1, 0] [3, %columns] [1, 1] : memref<?x?xi32> to memref<3x?xi32, strided<[?, 1], offset: ?>>
  %column = memref.subview %tail[0, 2] [2, 1] [2, 1]
      : memref<3x?xi32, strided<[?, 1], offset: ?>> to memref<2xi32, strided<[?], offset: ?>>
  scf.for %i = %c0 to %c2 step %c1 {
    %v = memref.load %column[%i] : memref<2xi32, strided<[?], offset: ?>>
    vector.print %v : i32
  }
  return
}

func.func @main() {
  %c3 = arith.constant 3 : index
  %c4 = arith.constant 4 : index
  %numbers = memref.get_global @numbers : memref<2x6xi32>
  %m = memref.cast %numbers : memref<2x6xi32> to memref<?x?xi32>
  // CHECK: {{^}}5
  // CHECK-NEXT: {{^}}11
  call @walk(%m, %c4, %c3) : (memref<?x?xi32>, index, index) -> ()
  return
}
