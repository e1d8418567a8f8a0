// RUN: memref-opt %s --plan-memory --verify-diagnostics | FileCheck %s
// RUN: memref-opt %s --plan-memory=report=false | memref-run -O0 | FileCheck %s --check-prefix=RESULT
// RUN: memref-opt %s --plan-memory=report=false | memref-run -O3 | FileCheck %s --check-prefix=RESULT

!row = memref<100xi32>

func.func private @add_one(%from: !row, %to: !row) {
  %one = arith.constant 1 : i32
  affine.for %i = 0 to 100 {
    %x = affine.load %from[%i] : !row
    %y = arith.addi %x, %one : i32
    affine.store %y, %to[%i] : !row
  }
  return
}

// The first and the third buffer of a chain are never in use together. The second keeps its alignment.
// CHECK-LABEL: @chain
// CHECK-NEXT: %[[ARENA:.*]] = memref.alloc() {alignment = 256 : i64} : memref<912xi8>
// CHECK: memref.view %[[ARENA]][%c0]
// CHECK: memref.view %[[ARENA]][%c512]
// CHECK: memref.view %[[ARENA]][%c0_{{[0-9]}}]
// CHECK-NOT: memref.dealloc
// CHECK: memref.dealloc %[[ARENA]]
// CHECK-NEXT: return
// expected-remark @+1 {{@chain: 3 buffers of 1200 bytes in all now share an arena of 912 bytes}}
func.func @chain(%x: i32) -> i32 {
  %a = memref.alloc() : !row
  %b = memref.alloc() {alignment = 256} : !row
  %c = memref.alloc() : !row
  linalg.fill ins(%x : i32) outs(%a : !row)
  func.call @add_one(%a, %b) : (!row, !row) -> ()
  func.call @add_one(%b, %c) : (!row, !row) -> ()
  memref.dealloc %a : !row
  %last = affine.load %c[99] : !row
  return %last : i32
}

// %total is last used, through a view, before %scratch in the text, but the loop comes round to it again.
// expected-remark @+1 {{2 buffers of 800 bytes in all now share an arena of 800 bytes}}
func.func @loop(%x: i32) -> i32 {
  %total = memref.alloc() : !row
  linalg.fill ins(%x : i32) outs(%total : !row)
  %head = memref.subview %total[0] [1] [1] : !row to memref<1xi32, strided<[1]>>
  %sum = affine.for %round = 0 to 3 iter_args(%partial = %x) -> i32 {
    %first = affine.load %head[0] : memref<1xi32, strided<[1]>>
    %next = arith.addi %partial, %first : i32
    %scratch = memref.alloc() : !row
    linalg.fill ins(%next : i32) outs(%scratch : !row)
    memref.dealloc %scratch : !row
    affine.yield %next : i32
  }
  return %sum : i32
}

func.func private @release(%m: !row) {
  memref.dealloc %m : !row
  return
}

// CHECK-LABEL: @escaping
// CHECK-NOT: memref.view
// CHECK: return
func.func @escaping(%n: index, %holder: memref<!row>) -> memref<?xi32> {
  %returned = memref.alloc() : !row
  %freed_elsewhere = memref.alloc() : !row
  %stored = memref.alloc() : !row
  %dynamic = memref.alloc(%n) : memref<?xi32>
  %alone = memref.alloc() : !row
  func.call @release(%freed_elsewhere) : (!row) -> ()
  memref.store %stored, %holder[] : memref<!row>
  affine.parallel (%i) = (0) to (4) {
    %one_for_each = memref.alloc() : !row
    memref.dealloc %one_for_each : !row
  }
  %cast = memref.cast %returned : !row to memref<?xi32>
  return %cast : memref<?xi32>
}

// RESULT: 7
// RESULT-NEXT: 20
func.func @main() {
  %five = arith.constant 5 : i32
  %chained = func.call @chain(%five) : (i32) -> i32
  vector.print %chained : i32
  %looped = func.call @loop(%five) : (i32) -> i32
  vector.print %looped : i32
  return
}
