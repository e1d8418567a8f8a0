// UNSUPPORTED: wasm32
// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines

memref.global "private" @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]>
!window = memref<2x2xi32, strided<[4, 1], offset: 5>>

func.func @read(%m: !window, %i: index, %j: index) attributes {no_inline} {
  %pad = arith.constant -1 : i32
  %v = vector.transfer_read %m[%i, %j], %pad : !window, vector<2x4xi32>
  vector.print %v : vector<2x4xi32>
  return
}

func.func @scalars() {
  %c0 = arith.constant 0 : index
  %back = arith.constant -1 : index
  %least = arith.constant -9223372036854775808 : index
  %most = arith.constant 9223372036854775807 : index
  %pad = arith.constant -1 : i32
  %grid = memref.get_global @grid : memref<3x4xi32>
  %m = memref.subview %grid[1, 1] [2, 2] [1, 1] : memref<3x4xi32> to !window
  // CHECK: ( ( -1, -1, -1, -1 ), ( -1, 5, 6, -1 ) )
  call @read(%m, %back, %back) : (!window, index, index) -> ()
  // CHECK-COUNT-2: ( ( -1, -1, -1, -1 ), ( -1, -1, -1, -1 ) )
  call @read(%m, %c0, %least) : (!window, index, index) -> ()
  call @read(%m, %c0, %most) : (!window, index, index) -> ()
  // The end of this one is in bounds, which must not be taken for all of it.
  // CHECK-NEXT: ( -1, 5 )
  %column = vector.transfer_read %m[%back, %c0], %pad {permutation_map = affine_map<(i, j) -> (i)>} : !window, vector<2xi32>
  vector.print %column : vector<2xi32>
  // CHECK-NEXT: ( ( 0, 1, 2, 3 ), ( 4, 40, 6, 7 ), ( 8, 9, 10, 11 ) )
  %new = arith.constant dense<[[10, 20], [30, 40]]> : vector<2x2xi32>
  vector.transfer_write %new, %m[%back, %back] : vector<2x2xi32>, !window
  %all = vector.load %grid[%c0, %c0] : memref<3x4xi32>, vector<3x4xi32>
  vector.print %all : vector<3x4xi32>
  return
}

!pairs = memref<?x2xvector<2xi32>>

func.func @vectors(%m: !pairs, %back: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %pad = arith.constant dense<-1> : vector<2xi32>
  %first = arith.constant dense<[[[1, 2], [3, 4]], [[5, 6], [7, 8]]]> : vector<2x2x2xi32>
  vector.transfer_write %first, %m[%c0, %c0] {in_bounds = [true, true]} : vector<2x2x2xi32>, !pairs
  // CHECK-NEXT: ( ( ( -1, -1 ), ( 3, 4 ), ( 7, 8 ) ), ( ( -1, -1 ), ( -1, -1 ), ( -1, -1 ) ) )
  %turned = vector.transfer_read %m[%back, %c1], %pad {permutation_map = affine_map<(i, j) -> (j, i)>} : !pairs, vector<2x3x2xi32>
  vector.print %turned : vector<2x3x2xi32>
  %row = arith.constant dense<[[10, 20], [30, 40]]> : vector<2x2xi32>
  vector.transfer_write %row, %m[%c1, %back] : vector<2x2xi32>, !pairs
  // CHECK-NEXT: ( ( ( 30, 40 ), ( 7, 8 ) ), ( ( 30, 40 ), ( 7, 8 ) ) )
  %twice = vector.transfer_read %m[%c1, %c0], %pad {permutation_map = affine_map<(i, j) -> (0, j)>} : !pairs, vector<2x2x2xi32>
  vector.print %twice : vector<2x2x2xi32>
  // CHECK-NEXT: ( 7, 8 )
  %one = vector.transfer_read %m[%c1, %c1], %pad : !pairs, vector<2xi32>
  vector.print %one : vector<2xi32>
  return
}

func.func @main() {
  call @scalars() : () -> ()
  %c2 = arith.constant 2 : index
  %back = arith.constant -1 : index
  %m = memref.alloca(%c2) : !pairs
  call @vectors(%m, %back) : (!pairs, index) -> ()
  return
}
