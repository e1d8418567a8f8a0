// RUN: memref-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @through_inserts
// CHECK-NEXT: return %arg1
func.func @through_inserts(%v: vector<2x2xf32>, %a: f32, %b: f32) -> f32 {
  %one = arith.constant 1 : index
  %0 = vector.insert %a, %v[0, %one] : f32 into vector<2x2xf32>
  %1 = vector.insert %b, %0[1, 1] : f32 into vector<2x2xf32>
  %2 = vector.extract %1[0, 1] : f32 from vector<2x2xf32>
  return %2 : f32
}

// An insert that may overlap stops the search.
// CHECK-LABEL: @overlap
// CHECK-COUNT-2: vector.extract
func.func @overlap(%v: vector<2x2xf32>, %row: vector<2xf32>, %a: f32, %i: index) -> (f32, vector<2xf32>) {
  %0 = vector.insert %row, %v[0] : vector<2xf32> into vector<2x2xf32>
  %1 = vector.insert %a, %0[0, 1] : f32 into vector<2x2xf32>
  %2 = vector.insert %row, %1[%i] : vector<2xf32> into vector<2x2xf32>
  %3 = vector.extract %2[0, 1] : f32 from vector<2x2xf32>
  %4 = vector.extract %1[0] : vector<2xf32> from vector<2x2xf32>
  return %3, %4 : f32, vector<2xf32>
}

// CHECK-LABEL: @constants
// CHECK-NEXT: arith.constant dense<[4, 5, 6]> : vector<3xi16>
// CHECK-NEXT: return
func.func @constants() -> vector<3xi16> {
  %0 = arith.constant dense<[1, 2, 3, 4, 5, 6]> : vector<6xi16>
  %1 = vector.shape_cast %0 : vector<6xi16> to vector<2x3xi16>
  %2 = vector.extract %1[1] : vector<3xi16> from vector<2x3xi16>
  return %2 : vector<3xi16>
}

// CHECK-LABEL: @in_bounds
// CHECK: vector.transfer_read %arg0[%c4, %c4], %arg1 {in_bounds = [true, false]} : memref<8x8xf32>
func.func @in_bounds(%m: memref<8x8xf32>, %pad: f32) -> vector<4x5xf32> {
  %four = arith.constant 4 : index
  %any = memref.cast %m : memref<8x8xf32> to memref<?x?xf32>
  %0 = vector.transfer_read %any[%four, %four], %pad : memref<?x?xf32>, vector<4x5xf32>
  return %0 : vector<4x5xf32>
}

// The load is not valid without the cast.
// CHECK-LABEL: @needed_cast
// CHECK: vector.load %cast
func.func @needed_cast(%m: memref<8xf32, strided<[?]>>, %i: index) -> vector<4xf32> {
  %unit = memref.cast %m : memref<8xf32, strided<[?]>> to memref<8xf32, strided<[1]>>
  %0 = vector.load %unit[%i] : memref<8xf32, strided<[1]>>, vector<4xf32>
  return %0 : vector<4xf32>
}
