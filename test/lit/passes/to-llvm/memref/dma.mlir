// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s

func.func private @printMemrefI32(memref<*xi32>)
memref.global "private" constant @grid : memref<3x4xi32> = dense<[[0, 1, 2, 3], [10, 11, 12, 13], [20, 21, 22, 23]]>
memref.global "private" @blank : memref<3x4xi32> = dense<0>

func.func @show(%fast: memref<5xi32, 1>) {
  %plain = memref.memory_space_cast %fast : memref<5xi32, 1> to memref<5xi32>
  %unranked = memref.cast %plain : memref<5xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c4 = arith.constant 4 : index
  %c5 = arith.constant 5 : index
  %grid = memref.get_global @grid : memref<3x4xi32>
  %fast = memref.alloc() : memref<5xi32, 1>
  %tag = memref.alloca() : memref<1xi32>

  // A transfer runs on into the next row.
  // CHECK: [12, 13, 20, 21, 22]
  memref.dma_start %grid[%c1, %c2], %fast[%c0], %c5, %tag[%c0] : memref<3x4xi32>, memref<5xi32, 1>, memref<1xi32>
  memref.dma_wait %tag[%c0], %c5 : memref<1xi32>
  call @show(%fast) : (memref<5xi32, 1>) -> ()

  // It follows the order of the subscripts, not of the addresses.
  // CHECK: [10, 20, 1, 11, 21]
  %columns = memref.transpose %grid (i, j) -> (j, i) : memref<3x4xi32> to memref<4x3xi32, strided<[1, 4]>>
  memref.dma_start %columns[%c0, %c1], %fast[%c0], %c5, %tag[%c0] : memref<4x3xi32, strided<[1, 4]>>, memref<5xi32, 1>, memref<1xi32>
  call @show(%fast) : (memref<5xi32, 1>) -> ()

  // Two elements of every four; the last run is cut short.
  // CHECK: [1, 2, 11, 12, 21]
  memref.dma_start %grid[%c0, %c1], %fast[%c0], %c5, %tag[%c0], %c4, %c2 : memref<3x4xi32>, memref<5xi32, 1>, memref<1xi32>
  call @show(%fast) : (memref<5xi32, 1>) -> ()

  // On the way back, the stride is again that of the slower memory.
  // CHECK: [0, 0, 1, 2]
  // CHECK-NEXT: [0, 0, 11, 12]
  // CHECK-NEXT: [0, 0, 21, 0]
  %blank = memref.get_global @blank : memref<3x4xi32>
  memref.dma_start %fast[%c0], %blank[%c0, %c2], %c5, %tag[%c0], %c4, %c2 : memref<5xi32, 1>, memref<3x4xi32>, memref<1xi32>
  %unranked = memref.cast %blank : memref<3x4xi32> to memref<*xi32>
  call @printMemrefI32(%unranked) : (memref<*xi32>) -> ()
  memref.dealloc %fast : memref<5xi32, 1>
  return
}
