// RUN: split-file %s %t
// RUN: memref-run -O0 %t/run.mlir | FileCheck %t/run.mlir
// RUN: memref-run -O3 %t/run.mlir | FileCheck %t/run.mlir
// RUN: memref-opt --lower-to-llvm --verify-diagnostics %t/refused.mlir

//--- run.mlir
#tiled = affine_map<(i, j) -> (i floordiv 2, j floordiv 2, i mod 2, j mod 2)>
#skewed = affine_map<(i, j)[s] -> (j, i * s - j)>

func.func private @printMemrefI32(memref<*xi32>)
memref.global "private" constant @digits : memref<3x3xi32, #tiled> = dense<[[1, 2, 3], [4, 5, 6], [7, 8, 9]]>

func.func @show(%tiled: memref<?x?xi32, #tiled>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %rows = memref.dim %tiled, %c0 : memref<?x?xi32, #tiled>
  %columns = memref.dim %tiled, %c1 : memref<?x?xi32, #tiled>
  %plain = memref.alloca(%rows, %columns) : memref<?x?xi32>
  %unranked = memref.cast %plain : memref<?x?xi32> to memref<*xi32>
  memref.copy %tiled, %unranked : memref<?x?xi32, #tiled> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  return
}

func.func @skewed(%rows: index, %s: index) -> memref<?x5xi32, #skewed> {
  %m = memref.alloc(%rows)[%s] : memref<?x5xi32, #skewed>
  affine.for %i = 0 to %rows {
    affine.for %j = 0 to 5 {
      %n = affine.apply affine_map<(i, j) -> (i * 10 + j)>(%i, %j)
      %value = arith.index_cast %n : index to i32
      affine.store %value, %m[%i, %j] : memref<?x5xi32, #skewed>
    }
  }
  return %m : memref<?x5xi32, #skewed>
}

func.func @main() {
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %minus3 = arith.constant -3 : index
  %hundred = arith.constant 100 : i32

  // CHECK: [1, 2, 3]
  // CHECK-NEXT: [4, 5, 6]
  // CHECK-NEXT: [7, 8, 9]
  %digits = memref.get_global @digits : memref<3x3xi32, #tiled>
  %any = memref.cast %digits : memref<3x3xi32, #tiled> to memref<?x?xi32, #tiled>
  call @show(%any) : (memref<?x?xi32, #tiled>) -> ()

  // The buffer really is in tiles.
  // CHECK: [1, 2, 4, 5, 3, 0, 6, 0, 7, 8]
  %raw = memref.reinterpret_cast %digits to offset: [0], sizes: [10], strides: [1] : memref<3x3xi32, #tiled> to memref<10xi32>
  %unranked = memref.cast %raw : memref<10xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()

  // The symbol travels with the memref, also through memory, and negative subscripts stay in the buffer.
  // CHECK: [0, 1, 2, 3, 4]
  // CHECK-NEXT: [10, 11, 112, 13, 14]
  %made = call @skewed(%c2, %minus3) : (index, index) -> memref<?x5xi32, #skewed>
  %holder = memref.alloca() : memref<memref<?x5xi32, #skewed>>
  memref.store %made, %holder[] : memref<memref<?x5xi32, #skewed>>
  %skewed = memref.load %holder[] : memref<memref<?x5xi32, #skewed>>
  %old = memref.atomic_rmw addi %hundred, %skewed[%c1, %c2] : (i32, memref<?x5xi32, #skewed>) -> i32
  %tiled = memref.alloca() : memref<2x5xi32, #tiled>
  memref.copy %skewed, %tiled : memref<?x5xi32, #skewed> to memref<2x5xi32, #tiled>
  memref.dealloc %skewed : memref<?x5xi32, #skewed>
  %shown = memref.cast %tiled : memref<2x5xi32, #tiled> to memref<?x?xi32, #tiled>
  call @show(%shown) : (memref<?x?xi32, #tiled>) -> ()
  return
}

//--- refused.mlir
func.func @unranked(%m: memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>) -> memref<*xf32> {
  // expected-error@+1 {{needs strides}}
  %0 = memref.cast %m : memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>> to memref<*xf32>
  return %0 : memref<*xf32>
}
