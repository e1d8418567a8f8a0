// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines
// RUN: memref-run %s --checked | FileCheck %s --match-full-lines

// On the host, every memory space is ordinary memory.
memref.global @table : memref<4xf32, 3> = dense<[1.0, 2.0, 3.0, 4.0]>

func.func @show(%buffer: memref<?xf32, 3>) attributes {no_inline} {
  %c2 = arith.constant 2 : index
  %x = memref.load %buffer[%c2] : memref<?xf32, 3>
  vector.print %x : f32
  return
}

func.func @main() {
  %c4 = arith.constant 4 : index
  %table = memref.get_global @table : memref<4xf32, 3>
  %global = memref.cast %table : memref<4xf32, 3> to memref<?xf32, 3>
  %heap = memref.alloc(%c4) : memref<?xf32, 3>
  linalg.add ins(%global, %global : memref<?xf32, 3>, memref<?xf32, 3>) outs(%heap : memref<?xf32, 3>)
  %stack = memref.alloca(%c4) : memref<?xf32, 3>
  memref.copy %heap, %stack : memref<?xf32, 3> to memref<?xf32, 3>
  memref.dealloc %heap : memref<?xf32, 3>
  // CHECK: 3
  call @show(%global) : (memref<?xf32, 3>) -> ()
  // CHECK-NEXT: 6
  call @show(%stack) : (memref<?xf32, 3>) -> ()

  // CHECK-NEXT: 9
  // CHECK-NEXT: 9
  affine.for %round = 0 to 2 {
    memref.alloca_scope {
      %fixed = memref.alloca() : memref<4xf32, 3>
      %scoped = memref.cast %fixed : memref<4xf32, 3> to memref<?xf32, 3>
      linalg.add ins(%global, %stack : memref<?xf32, 3>, memref<?xf32, 3>) outs(%scoped : memref<?xf32, 3>)
      func.call @show(%scoped) : (memref<?xf32, 3>) -> ()
    }
  }

  // CHECK-NEXT: ( 0, 1, 0, 2 )
  // CHECK-NEXT: 2
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %odd = arith.constant dense<[false, true, false, true]> : vector<4xi1>
  %zeros = arith.constant dense<0.0> : vector<4xf32>
  %spread = vector.expandload %global[%c0], %odd, %zeros : memref<?xf32, 3>, vector<4xi1>, vector<4xf32> into vector<4xf32>
  vector.print %spread : vector<4xf32>
  vector.compressstore %stack[%c1], %odd, %spread : memref<?xf32, 3>, vector<4xi1>, vector<4xf32>
  call @show(%stack) : (memref<?xf32, 3>) -> ()
  return
}
