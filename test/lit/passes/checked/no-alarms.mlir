// RUN: memref-run --checked -O0 %s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: memref-run --checked -O3 %s 2>&1 | FileCheck %s --implicit-check-not=warning
// RUN: %if !wasm32 %{ memref-opt --generate-runtime-verification %s | memref-run -O0 | FileCheck %s --check-prefix=PLAIN %}

!line = memref<?xi32, strided<[?], offset: ?>>
memref.global "private" constant @grid : memref<2x3xi32> = dense<[[1, 2, 3], [4, 5, 6]]>
func.func private @printMemrefI32(memref<*xi32>)

func.func @counting(%n: index) -> memref<?xi32> {
  %row = memref.alloc(%n) : memref<?xi32>
  linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%row : memref<?xi32>) {
  ^bb0(%old: i32):
    %i = linalg.index 0 : index
    %v = arith.index_cast %i : index to i32
    linalg.yield %v : i32
  }
  return %row : memref<?xi32>
}

func.func private @show(%row: memref<?xi32>, %offset: index, %size: index, %stride: index) {
  %part = memref.subview %row[%offset] [%size] [%stride] : memref<?xi32> to !line
  %any = memref.cast %part : !line to memref<*xi32>
  memref.copy %part, %part : !line to !line
  call @printMemrefI32(%any) : (memref<*xi32>) -> ()
  return
}

// The offset counts from the start of the buffer, of which the argument is only a part.
func.func private @last_of_six(%part: memref<2xi32, strided<[1]>>) {
  %last = memref.reinterpret_cast %part to offset: [5], sizes: [], strides: [] : memref<2xi32, strided<[1]>> to memref<i32, strided<[], offset: 5>>
  %v = memref.load %last[] : memref<i32, strided<[], offset: 5>>
  vector.print %v : i32
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c6 = arith.constant 6 : index
  %far = arith.constant 1000 : index
  %back = arith.constant -2 : index
  %row = call @counting(%c6) : (index) -> memref<?xi32>

  // CHECK: sizes = [0]
  call @show(%row, %far, %c0, %c1) : (memref<?xi32>, index, index, index) -> ()
  // CHECK: [4, 2]
  call @show(%row, %c4, %c2, %back) : (memref<?xi32>, index, index, index) -> ()

  %nines = arith.constant dense<9> : vector<4xi32>
  %nine = arith.constant 9 : i32
  %first = arith.constant dense<[true, true, false, false]> : vector<4xi1>
  %last = arith.constant dense<[false, false, true, true]> : vector<4xi1>
  %none = arith.constant dense<false> : vector<4xi1>
  // CHECK: ( 4, 5, 9, 9 )
  %a = vector.maskedload %row[%c4], %first, %nines : memref<?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %a : vector<4xi32>
  // CHECK: ( 9, 9, 0, 1 )
  %b = vector.maskedload %row[%back], %last, %nines : memref<?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %b : vector<4xi32>
  vector.maskedstore %row[%far], %none, %nines : memref<?xi32>, vector<4xi1>, vector<4xi32>
  vector.compressstore %row[%far], %none, %nines : memref<?xi32>, vector<4xi1>, vector<4xi32>
  // CHECK: ( 9, 9, 4, 5 )
  %c = vector.expandload %row[%c4], %last, %nines : memref<?xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %c : vector<4xi32>
  // CHECK: ( 5, 0, 9, 9 )
  %at = arith.constant dense<[5, 0, -7, 77]> : vector<4xi32>
  %d = vector.gather %row[%c0][%at], %first, %nines : memref<?xi32>, vector<4xi32>, vector<4xi1>, vector<4xi32> into vector<4xi32>
  vector.print %d : vector<4xi32>
  // CHECK: ( 4, 5, 9, 9 )
  %e = vector.mask %first { vector.transfer_read %row[%c4], %nine {in_bounds = [true]} : memref<?xi32>, vector<4xi32> } : vector<4xi1> -> vector<4xi32>
  vector.print %e : vector<4xi32>
  // CHECK: ( 9, 9, 9, 9 )
  %f = vector.transfer_read %row[%far], %nine : memref<?xi32>, vector<4xi32>
  vector.print %f : vector<4xi32>
  // CHECK: ( ( 6, 9 ), ( 9, 9 ) )
  %grid = memref.get_global @grid : memref<2x3xi32>
  %all = vector.create_mask %c2, %c2 : vector<2x2xi1>
  %g = vector.transfer_read %grid[%c1, %c2], %nine, %all : memref<2x3xi32>, vector<2x2xi32>
  vector.print %g : vector<2x2xi32>

  // CHECK-NEXT: 5
  // CHECK-NEXT: 6
  // PLAIN: ( ( 6, 9 ), ( 9, 9 ) )
  // PLAIN-NEXT: 5
  %start = memref.subview %row[0] [2] [1] : memref<?xi32> to memref<2xi32, strided<[1]>>
  call @last_of_six(%start) : (memref<2xi32, strided<[1]>>) -> ()
  %corner = memref.subview %grid[0, 0] [1, 2] [1, 1] : memref<2x3xi32> to memref<2xi32, strided<[1]>>
  call @last_of_six(%corner) : (memref<2xi32, strided<[1]>>) -> ()
  memref.dealloc %row : memref<?xi32>

  // Leaks are warnings, one for each op, and the status stays 0.
  // CHECK: no-alarms.mlir:[[@LINE+4]]:13: warning: 3 buffers, 60 bytes in all, are allocated here and never freed
  // CHECK-NEXT: %lost = memref.alloc()
  // CHECK-NEXT: ^
  affine.for %i = 0 to 3 {
    %lost = memref.alloc() : memref<5xf32>
  }
  return
}
