// RUN: memref-run %s -O0 | FileCheck %s
// RUN: memref-opt %s --convert-linalg-to-affine-loops | memref-run -O3 | FileCheck %s
// RUN: memref-opt %s --canonicalize --convert-linalg-to-parallel-loops | memref-run -O0 | FileCheck %s

!wide = memref<2x3xi32>
!tall = memref<3x2xi32>
!square = memref<2x2xi32>

memref.global constant @matrix : !wide = dense<[[1, 2, 3], [4, 5, 6]]>
memref.global constant @bytes : memref<2x2xi8> = dense<[[-1, 0], [1, 2]]>
memref.global constant @signal : memref<1x7x1xi32> = dense<[[[1], [2], [9], [4], [5], [6], [7]]]>
memref.global constant @taps : memref<2x1x2xi32> = dense<[[[1, 0]], [[10, -1]]]>
memref.global constant @scores : memref<2x2xf32> = dense<[[1000.0, 0.0], [1000.0, 1.0986123]]>

func.func @show(%buffer: !square) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %elements = vector.transfer_read %buffer[%c0, %c0], %zero : !square, vector<2x2xi32>
  vector.print %elements : vector<2x2xi32>
  linalg.fill ins(%zero : i32) outs(%buffer : !square)
  return
}

func.func @main() {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %a = memref.get_global @matrix : !wide
  %bytes = memref.get_global @bytes : memref<2x2xi8>
  %out = memref.alloca() : !square

  // CHECK: ( ( 15, 33 ), ( 33, 78 ) )
  %transposed = memref.alloca() : !tall
  %dynamic = memref.cast %transposed : !tall to memref<?x?xi32>
  linalg.transpose ins(%a : !wide) outs(%transposed : !tall) permutation = [1, 0]
  linalg.fill ins(%one : i32) outs(%out : !square)
  linalg.matmul ins(%a, %dynamic : !wide, memref<?x?xi32>) outs(%out : !square)
  call @show(%out) : (!square) -> ()

  // CHECK-NEXT: ( ( 65025, 255 ), ( 255, 5 ) )
  linalg.contract
    indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
    {cast = #linalg.type_fn<cast_unsigned>} ins(%bytes, %bytes : memref<2x2xi8>, memref<2x2xi8>) outs(%out : !square)
  call @show(%out) : (!square) -> ()

  // CHECK-NEXT: ( ( 1, -2 ), ( 1, 2 ) )
  linalg.quantized_matmul ins(%bytes, %bytes, %one, %zero : memref<2x2xi8>, memref<2x2xi8>, i32, i32) outs(%out : !square)
  call @show(%out) : (!square) -> ()

  // CHECK-NEXT: ( ( 91, -9 ), ( 64, -6 ) )
  %signal = memref.get_global @signal : memref<1x7x1xi32>
  %taps = memref.get_global @taps : memref<2x1x2xi32>
  %batch = memref.expand_shape %out [[0, 1], [2]] output_shape [1, 2, 2] : !square into memref<1x2x2xi32>
  linalg.conv_1d_nwc_wcf {strides = dense<3> : vector<1xi64>, dilations = dense<2> : vector<1xi64>}
    ins(%signal, %taps : memref<1x7x1xi32>, memref<2x1x2xi32>) outs(%batch : memref<1x2x2xi32>)
  call @show(%out) : (!square) -> ()

  // CHECK-NEXT: ( ( 9, 9 ), ( 9, 6 ) )
  %window = memref.alloca() : memref<3xf32>
  %line = memref.reinterpret_cast %out to offset: [0], sizes: [1, 4, 1], strides: [4, 1, 1] : !square to memref<1x4x1xi32>
  linalg.pooling_nwc_max ins(%signal, %window : memref<1x7x1xi32>, memref<3xf32>) outs(%line : memref<1x4x1xi32>)
  call @show(%out) : (!square) -> ()

  // CHECK-NEXT: ( ( 0, 9 ), ( -9, 0 ) )
  %sums = memref.alloca() : memref<2xi32>
  linalg.fill ins(%zero : i32) outs(%sums : memref<2xi32>)
  linalg.reduce { arith.addi } ins(%a : !wide) outs(%sums : memref<2xi32>) dimensions = [1]
  linalg.broadcast ins(%sums : memref<2xi32>) outs(%out : !square) dimensions = [0]
  linalg.elementwise kind=#linalg.elementwise_kind<sub>
    indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>]
    ins(%out, %sums : !square, memref<2xi32>) outs(%out : !square)
  call @show(%out) : (!square) -> ()

  // Reads each row backwards, and adds the row's number.
  // CHECK-NEXT: ( ( 3, 2 ), ( 7, 6 ) )
  linalg.generic {
    indexing_maps = [affine_map<(i, j) -> (i, 2 - j)>, affine_map<(i, j) -> (i, j)>],
    iterator_types = ["parallel", "parallel"]
  } ins(%a : !wide) outs(%out : !square) {
  ^bb0(%element: i32, %old: i32):
    %i = linalg.index 0 : index
    %row = arith.index_cast %i : index to i32
    %sum = arith.addi %element, %row : i32
    linalg.yield %sum : i32
  }
  call @show(%out) : (!square) -> ()

  // CHECK-NEXT: ( ( 50, 25 ), ( 50, 75 ) )
  %scores = memref.get_global @scores : memref<2x2xf32>
  %shares = memref.alloca() : memref<2x2xf32>
  %hundred = arith.constant 100.0 : f32
  linalg.softmax dimension(0) ins(%scores : memref<2x2xf32>) outs(%shares : memref<2x2xf32>)
  linalg.mul ins(%shares, %hundred : memref<2x2xf32>, f32) outs(%shares : memref<2x2xf32>)
  linalg.map { math.round } ins(%shares : memref<2x2xf32>) outs(%shares : memref<2x2xf32>)
  linalg.copy ins(%shares : memref<2x2xf32>) outs(%out : !square)
  call @show(%out) : (!square) -> ()
  return
}
