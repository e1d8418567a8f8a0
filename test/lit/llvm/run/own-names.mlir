// A function that the module defines means only itself, and the calls that we or LLVM make reach the C library.
// RUN: memref-run -O0 %s | FileCheck %s --match-full-lines
// RUN: memref-run -O3 %s | FileCheck %s --match-full-lines
// RUN: memref-compile %s --emit=shared -o %t.so 2>&1 | FileCheck %s --check-prefix=WARNING
// RUN: nm -D --defined-only --format=just-symbols %t.so | FileCheck %s --check-prefix=EXPORTS --match-full-lines \
// RUN:   --implicit-check-not=tanh --implicit-check-not=round --implicit-check-not=memset --implicit-check-not=exp

// EXPORTS: _mlir_ciface_memset
// EXPORTS: _mlir_ciface_round
// EXPORTS: _mlir_ciface_tanh

// WARNING-DAG: own-names.mlir:[[#@LINE+1]]:1: warning: @exp has a name that the C library or the runtime uses, so it is not exported
memref.global @exp : memref<f64> = dense<0.5>
memref.global "private" @size : memref<index> = dense<1000>

// WARNING-DAG: own-names.mlir:[[#@LINE+1]]:1: warning: @tanh {{.*}} so it is exported only as _mlir_ciface_tanh
func.func @tanh(%x: f64) -> f64 attributes {no_inline} {
  %t = math.tanh %x : f64
  %r = arith.addf %t, %t : f64
  return %r : f64
}

func.func @round(%x: f64) -> f64 {
  %r = arith.addf %x, %x : f64
  return %r : f64
}

// Other systems' libraries have this one, so LLVM knows it.
func.func private @fls(%x: i32) -> i32 {
  return %x : i32
}

func.func @memset(%bytes: memref<?xi8>, %value: i8) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %bytes, %c0 : memref<?xi8>
  scf.for %i = %c0 to %n step %c1 {
    memref.store %value, %bytes[%i] : memref<?xi8>
  }
  %p = memref.extract_aligned_pointer_as_index %bytes : memref<?xi8> -> index
  %address = arith.index_cast %p : index to i64
  %pointer = llvm.inttoptr %address : i64 to !llvm.ptr
  %count = arith.index_cast %n : index to i64
  %zero = arith.constant 0 : i8
  "llvm.intr.memset"(%pointer, %zero, %count) <{isVolatile = false}> : (!llvm.ptr, i8, i64) -> ()
  return
}

func.func @main() {
  %global = memref.get_global @exp : memref<f64>
  %half = memref.load %global[] : memref<f64>
  // CHECK: 0.924234
  %t = call @tanh(%half) : (f64) -> f64
  vector.print %t : f64
  // CHECK-NEXT: 1.64872
  %e = math.exp %half : f64
  vector.print %e : f64
  // CHECK-NEXT: 2.5
  %x = arith.constant 1.25 : f64
  %own = call @round(%x) : (f64) -> f64
  vector.print %own : f64
  // CHECK-NEXT: 1
  %rounded = math.round %half : f64
  vector.print %rounded : f64
  // CHECK-NEXT: 100
  %hundred = arith.constant 100 : i32
  %same = call @fls(%hundred) : (i32) -> i32
  vector.print %same : i32

  // CHECK-NEXT: 0
  %size = memref.get_global @size : memref<index>
  %n = memref.load %size[] : memref<index>
  %bytes = memref.alloca(%n) : memref<?xi8>
  %seven = arith.constant 7 : i8
  call @memset(%bytes, %seven) : (memref<?xi8>, i8) -> ()
  %last = affine.load %bytes[999] : memref<?xi8>
  vector.print %last : i8
  return
}
