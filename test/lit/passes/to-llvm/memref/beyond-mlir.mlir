// RUN: memref-run -O0 %s | FileCheck %s --match-full-lines
// RUN: memref-run -O3 %s | FileCheck %s --match-full-lines

// Valid programs that MLIR 22 refuses or gets wrong.

memref.global "private" constant @grid : memref<3x2xi32> = dense<[[1, 2], [3, 4], [5, 6]]>

func.func @atomics() {
  // CHECK: 1
  %bit = memref.alloca() : memref<i1>
  %true = arith.constant true
  %false = arith.constant false
  memref.store %false, %bit[] : memref<i1>
  memref.atomic_rmw ori %true, %bit[] : (i1, memref<i1>) -> i1
  %set = memref.load %bit[] : memref<i1>
  vector.print %set : i1

  // CHECK-NEXT: 3
  %odd = memref.alloca() : memref<i24>
  %minus = arith.constant -7 : i24
  %three = arith.constant 3 : i24
  memref.store %minus, %odd[] : memref<i24>
  memref.atomic_rmw maxs %three, %odd[] : (i24, memref<i24>) -> i24
  %larger = memref.load %odd[] : memref<i24>
  %shown = arith.extsi %larger : i24 to i32
  vector.print %shown : i32

  // CHECK-NEXT: 81
  %huge = memref.alloca() : memref<i300>
  %big = arith.constant 3 : i300
  memref.store %big, %huge[] : memref<i300>
  memref.atomic_rmw muli %big, %huge[] : (i300, memref<i300>) -> i300
  memref.generic_atomic_rmw %huge[] : memref<i300> {
  ^bb0(%now: i300):
    %next = scf.execute_region -> i300 {
      %square = arith.muli %now, %now : i300
      scf.yield %square : i300
    }
    memref.atomic_yield %next : i300
  }
  %power = memref.load %huge[] : memref<i300>
  %low = arith.trunci %power : i300 to i32
  vector.print %low : i32

  // CHECK-NEXT: 3
  %tiny = memref.alloca() : memref<f8E4M3FN>
  %half = arith.constant 1.5 : f8E4M3FN
  memref.store %half, %tiny[] : memref<f8E4M3FN>
  memref.atomic_rmw addf %half, %tiny[] : (f8E4M3FN, memref<f8E4M3FN>) -> f8E4M3FN
  %whole = memref.load %tiny[] : memref<f8E4M3FN>
  %widened = arith.extf %whole : f8E4M3FN to f32
  vector.print %widened : f32

  // CHECK-NEXT: 1.5
  // CHECK-NEXT: 2.25
  // CHECK-NEXT: 3.75
  %cell = memref.alloca() : memref<f64>
  %x = arith.constant 1.5 : f64
  memref.store %x, %cell[] : memref<f64>
  %before = memref.atomic_rmw mulf %x, %cell[] : (f64, memref<f64>) -> f64
  %squared = memref.generic_atomic_rmw %cell[] : memref<f64> {
  ^bb0(%now: f64):
    %grew = arith.cmpf ogt, %now, %x : f64
    %next = scf.if %grew -> f64 {
      %sum = arith.addf %now, %x : f64
      scf.yield %sum : f64
    } else {
      scf.yield %now : f64
    }
    memref.atomic_yield %next : f64
  }
  %after = memref.load %cell[] : memref<f64>
  vector.print %before : f64
  vector.print %squared : f64
  vector.print %after : f64
  return
}

func.func @layouts(%c1: index, %c2: index, %c3: index) {
  // Element [2, 1] is at 2 + 2 * 3 + 1.
  // CHECK-NEXT: 77
  %padded = memref.alloc(%c3)[%c2, %c3] : memref<?x2xi32, strided<[?, 1], offset: ?>>
  %v = arith.constant 77 : i32
  memref.store %v, %padded[%c2, %c1] : memref<?x2xi32, strided<[?, 1], offset: ?>>
  %raw = memref.reinterpret_cast %padded to offset: [9], sizes: [], strides: []
    : memref<?x2xi32, strided<[?, 1], offset: ?>> to memref<i32, strided<[], offset: 9>>
  %found = memref.load %raw[] : memref<i32, strided<[], offset: 9>>
  vector.print %found : i32
  memref.dealloc %padded : memref<?x2xi32, strided<[?, 1], offset: ?>>

  // The inner dimension turns out to have one element, so the outer stride is the one that counts.
  // CHECK-NEXT: 6
  %g = memref.get_global @grid : memref<3x2xi32>
  %column = memref.subview %g[0, %c1] [%c3, %c1] [%c1, %c1] : memref<3x2xi32> to memref<?x?xi32, strided<[?, ?], offset: ?>>
  %line = memref.collapse_shape %column [[0, 1]]
    : memref<?x?xi32, strided<[?, ?], offset: ?>> into memref<?xi32, strided<[?], offset: ?>>
  %six = memref.load %line[%c2] : memref<?xi32, strided<[?], offset: ?>>
  vector.print %six : i32
  return
}

func.func @unranked(%buffer: memref<?xi8>, %n: index) -> memref<*xi8> attributes {no_inline} {
  %view = memref.reinterpret_cast %buffer to offset: [0], sizes: [%n], strides: [1] : memref<?xi8> to memref<?xi8>
  %u = memref.cast %view : memref<?xi8> to memref<*xi8>
  return %u : memref<*xi8>
}

// A million trips overflow the stack if a slot is not reused, and the sizes are wrong if one is reused too soon.
func.func @stack(%c0: index, %c1: index, %c3: index) {
  %trips = arith.constant 1000000 : index
  %buffer = memref.alloc(%trips) : memref<?xi8>
  %start = memref.cast %buffer : memref<?xi8> to memref<*xi8>
  %r:4 = scf.for %i = %c0 to %trips step %c1 iter_args(%older = %start, %old = %start, %returned = %start, %lag = %c0)
      -> (memref<*xi8>, memref<*xi8>, memref<*xi8>, index) {
    %view = memref.reinterpret_cast %buffer to offset: [0], sizes: [%i], strides: [1] : memref<?xi8> to memref<?xi8>
    %new = memref.cast %view : memref<?xi8> to memref<*xi8>
    %got = func.call @unranked(%buffer, %i) : (memref<?xi8>, index) -> memref<*xi8>
    %now = memref.dim %view, %c0 : memref<?xi8>
    %a = memref.dim %older, %c0 : memref<*xi8>
    %b = memref.dim %returned, %c0 : memref<*xi8>
    %x = arith.subi %now, %a : index
    %y = arith.subi %now, %b : index
    %sum = arith.addi %x, %y : index
    scf.yield %old, %new, %got, %sum : memref<*xi8>, memref<*xi8>, memref<*xi8>, index
  }
  // CHECK-NEXT: 3
  vector.print %r#3 : index

  // Memrefs that are stored outlive their trip, so each needs a slot of its own.
  %table = memref.alloca() : memref<3xmemref<*xi8>>
  scf.for %i = %c0 to %c3 step %c1 {
    %got = func.call @unranked(%buffer, %i) : (memref<?xi8>, index) -> memref<*xi8>
    memref.store %got, %table[%i] : memref<3xmemref<*xi8>>
  }
  // CHECK-NEXT: 1
  %second = memref.load %table[%c1] : memref<3xmemref<*xi8>>
  %size = memref.dim %second, %c0 : memref<*xi8>
  vector.print %size : index

  // CHECK-NEXT: 3
  %escaped = memref.alloca_scope -> memref<*xi8> {
    %got = func.call @unranked(%buffer, %c3) : (memref<?xi8>, index) -> memref<*xi8>
    memref.alloca_scope.return %got : memref<*xi8>
  }
  %other = func.call @unranked(%buffer, %c1) : (memref<?xi8>, index) -> memref<*xi8>
  %kept = memref.dim %escaped, %c0 : memref<*xi8>
  vector.print %kept : index
  memref.dealloc %other : memref<*xi8>
  return
}

func.func @bare() -> memref<3x2xi32> attributes {llvm.bareptr} {
  %g = memref.get_global @grid : memref<3x2xi32>
  return %g : memref<3x2xi32>
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  call @atomics() : () -> ()
  call @layouts(%c1, %c2, %c3) : (index, index, index) -> ()
  call @stack(%c0, %c1, %c3) : (index, index, index) -> ()
  // CHECK-NEXT: 6
  %g = call @bare() : () -> memref<3x2xi32>
  %six = memref.load %g[%c2, %c1] : memref<3x2xi32>
  vector.print %six : i32
  return
}
