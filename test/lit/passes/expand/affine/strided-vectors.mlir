// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines
// RUN: memref-opt %s --lower-affine | memref-run -O0 | FileCheck %s --match-full-lines

// The lanes are neighbours in the view, which they need not be in memory.
!any = memref<?x?xi32, strided<[?, ?], offset: ?>>
!sparse = memref<2x2xi32, strided<[4, 2], offset: 1>>

memref.global @grid : memref<2x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7]]>

func.func @double(%view: !any) {
  %tile = affine.vector_load %view[0, 0] : !any, vector<2x2xi32>
  %twice = arith.addi %tile, %tile : vector<2x2xi32>
  affine.vector_store %twice, %view[0, 0] : !any, vector<2x2xi32>
  return
}

func.func @main() {
  %grid = memref.get_global @grid : memref<2x4xi32>
  %odd = memref.subview %grid[0, 1] [2, 2] [1, 2] : memref<2x4xi32> to !sparse
  // CHECK: ( 5, 7 )
  %row = affine.vector_load %odd[1, 0] : !sparse, vector<2xi32>
  vector.print %row : vector<2xi32>

  %any = memref.cast %odd : !sparse to !any
  call @double(%any) : (!any) -> ()
  // CHECK-NEXT: ( ( 0, 2, 2, 6 ), ( 4, 10, 6, 14 ) )
  %all = affine.vector_load %grid[0, 0] : memref<2x4xi32>, vector<2x4xi32>
  vector.print %all : vector<2x4xi32>
  return
}
