// Floats, narrow integers and printing. The unit tests check every op on random shapes of i32.
// UNSUPPORTED: wasm32
// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines

func.func @printing() {
  %bool = arith.constant true
  %byte = arith.constant -3 : i8
  %size = arith.constant -1 : index
  %half = arith.constant 1.5 : f16
  %brain = arith.constant dense<-2.0> : vector<bf16>
  %nibbles = arith.constant dense<[[1, -2, 3], [-4, 5, -6]]> : vector<2x3xi4>
  %unsigned = vector.bitcast %nibbles : vector<2x3xi4> to vector<2x3xui4>
  // CHECK: größe: 1, -3, 18446744073709551615
  vector.print str "größe: "
  vector.print %bool : i1 punctuation <comma>
  vector.print %byte : i8 punctuation <comma>
  vector.print %size : index
  // CHECK-NEXT: 1.5, ( -2 )
  vector.print %half : f16 punctuation <comma>
  vector.print %brain : vector<bf16>
  // CHECK-NEXT: ( ( 1, -2, 3 ), ( -4, 5, -6 ) )
  vector.print %nibbles : vector<2x3xi4>
  // CHECK-NEXT: ( ( 1, 14, 3 ), ( 12, 5, 10 ) )
  vector.print %unsigned : vector<2x3xui4>
  return
}

func.func @float_kinds() {
  %v = arith.constant dense<[-3.0, 0x7FC00000, -2.0, 8.0]> : vector<4xf32>
  %0 = vector.reduction <minnumf>, %v : vector<4xf32> into f32
  %1 = vector.reduction <maxnumf>, %v : vector<4xf32> into f32
  %2 = vector.reduction <minimumf>, %v : vector<4xf32> into f32
  %all = vector.from_elements %0, %1, %2 : vector<3xf32>
  // CHECK-NEXT: ( -3, 8, {{-?}}nan )
  vector.print %all : vector<3xf32>

  // What is masked off has no say, whatever the signs of the rest.
  %mask = arith.constant dense<[true, false, true, false]> : vector<4xi1>
  %3 = vector.mask %mask { vector.reduction <maximumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %4 = vector.mask %mask { vector.reduction <maxnumf>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %5 = vector.mask %mask { vector.reduction <mul>, %v : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %none = vector.constant_mask [0] : vector<4xi1>
  %zero = arith.constant -0.0 : f32
  %6 = vector.mask %none { vector.reduction <add>, %v, %zero : vector<4xf32> into f32 } : vector<4xi1> -> f32
  %masked = vector.from_elements %3, %4, %5, %6 : vector<4xf32>
  // CHECK-NEXT: ( -2, -2, 6, -0 )
  vector.print %masked : vector<4xf32>
  return
}

// 1 + 1e8 is 1e8 in f32, so a 1 survives only if it is added last.
func.func @order_of_sums() {
  %terms = arith.constant dense<[1.0e8, -1.0e8]> : vector<2xf32>
  %ones = arith.constant dense<1.0> : vector<2xf32>
  %one = arith.constant 1.0 : f32
  %matrix = vector.broadcast %terms : vector<2xf32> to vector<2x2xf32>
  // CHECK-NEXT: 0
  %dot = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]
  } %terms, %ones, %one : vector<2xf32>, vector<2xf32> into f32
  vector.print %dot : f32
  // CHECK-NEXT: ( 1, 1 )
  %product = vector.contract {
    indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
    iterator_types = ["parallel", "reduction"]
  } %matrix, %ones, %ones : vector<2x2xf32>, vector<2xf32> into vector<2xf32>
  vector.print %product : vector<2xf32>
  // CHECK-NEXT: ( 0, 0 )
  %sums = vector.multi_reduction <add>, %matrix, %ones [1] : vector<2x2xf32> to vector<2xf32>
  vector.print %sums : vector<2xf32>
  return
}

func.func @wider_accumulator() {
  %bytes = arith.constant dense<[100, -100]> : vector<2xi8>
  %one = arith.constant 1 : i32
  // CHECK-NEXT: 20001
  %dot = vector.contract {
    indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> (k)>, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]
  } %bytes, %bytes, %one : vector<2xi8>, vector<2xi8> into i32
  vector.print %dot : i32
  return
}

// Vector and scalar accesses agree on where an i1 lies.
func.func @booleans_in_memory() {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloca() : memref<4xi1>
  %v = arith.constant dense<[false, false, true, true]> : vector<4xi1>
  vector.store %v, %m[%c0] : memref<4xi1>, vector<4xi1>
  %third = memref.load %m[%c2] : memref<4xi1>
  memref.store %third, %m[%c0] : memref<4xi1>
  %back = vector.load %m[%c0] : memref<4xi1>, vector<4xi1>
  // CHECK-NEXT: ( 1, 0, 1, 1 )
  vector.print %back : vector<4xi1>
  return
}

func.func @views() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloca() {alignment = 64} : memref<2x2xindex>
  %whole = vector.type_cast %m : memref<2x2xindex> to memref<vector<2x2xindex>>
  %steps = vector.step : vector<4xindex>
  %square = vector.shape_cast %steps : vector<4xindex> to vector<2x2xindex>
  vector.transfer_write %square, %whole[] : vector<2x2xindex>, memref<vector<2x2xindex>>
  %column = vector.extract %square[1] : vector<2xindex> from vector<2x2xindex>
  %last = vector.extract %column[1] : vector<1xindex> from vector<2xindex>
  // CHECK-NEXT: ( 3 )
  vector.print %last : vector<1xindex>

  %mask = vector.constant_mask [1, 2] : vector<2x2xi1>
  %others = arith.constant dense<9> : vector<2x2xindex>
  %read = vector.mask %mask, %others {
    vector.transfer_read %m[%c0, %c0], %c1 {permutation_map = affine_map<(i, j) -> (j, i)>} : memref<2x2xindex>, vector<2x2xindex>
  } : vector<2x2xi1> -> vector<2x2xindex>
  // CHECK-NEXT: ( ( 0, 9 ), ( 1, 9 ) )
  vector.print %read : vector<2x2xindex>
  return
}

// A view as vectors is only as well aligned as the scalars are.
func.func @misaligned_view() {
  %c4 = arith.constant 4 : index
  %bytes = memref.alloc() {alignment = 64} : memref<64xi8>
  %floats = memref.view %bytes[%c4][] : memref<64xi8> to memref<8xf32>
  %whole = vector.type_cast %floats : memref<8xf32> to memref<vector<8xf32>>
  %twos = arith.constant dense<2.0> : vector<8xf32>
  memref.store %twos, %whole[] : memref<vector<8xf32>>
  %back = memref.load %whole[] : memref<vector<8xf32>>
  // CHECK-NEXT: ( 2, 2, 2, 2, 2, 2, 2, 2 )
  vector.print %back : vector<8xf32>
  memref.dealloc %bytes : memref<64xi8>
  return
}

func.func @main() {
  call @printing() : () -> ()
  call @float_kinds() : () -> ()
  call @order_of_sums() : () -> ()
  call @wider_accumulator() : () -> ()
  call @booleans_in_memory() : () -> ()
  call @views() : () -> ()
  call @misaligned_view() : () -> ()
  return
}
