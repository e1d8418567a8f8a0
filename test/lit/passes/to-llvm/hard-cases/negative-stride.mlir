// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s
// RUN: memref-opt %s --finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts | memref-run -O3 | FileCheck %s

// In MLIR 22: address arithmetic is marked no-unsigned-wrap, so accesses through a reversed view are poison once optimized.
func.func private @printI64(i64)
func.func private @printNewline()
memref.global "private" @digits : memref<6xi64> = dense<[1, 2, 3, 4, 5, 6]>
// %back[i] is %buf[5 - i], so with i = 5 the store of 77 replaces the 40.
func.func @overwrite(%buf: memref<6xi64>, %i: index) -> i64 attributes {no_inline} {
  %z = arith.constant 0 : index
  %first = arith.constant 40 : i64
  %second = arith.constant 77 : i64
  %back = memref.reinterpret_cast %buf to offset: [5], sizes: [6], strides: [-1] : memref<6xi64> to memref<6xi64, strided<[-1], offset: 5>>
  memref.store %first, %buf[%z] : memref<6xi64>
  memref.store %second, %back[%i] : memref<6xi64, strided<[-1], offset: 5>>
  %v = memref.load %buf[%z] : memref<6xi64>
  return %v : i64
}
func.func @main() {
  %last = arith.constant 5 : index
  %g = memref.get_global @digits : memref<6xi64>
  %r = call @overwrite(%g, %last) : (memref<6xi64>, index) -> i64
  // CHECK: {{^}}77{{$}}
  call @printI64(%r) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}
