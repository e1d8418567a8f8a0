// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s
// RUN: memref-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts | memref-run -O0 | FileCheck %s

// In MLIR 22: the lowering puts a descriptor on the stack on every loop trip and never releases it (the source has no alloca).
func.func private @printI64(i64)
func.func private @printNewline()
func.func @show(%v: i64) {
  call @printI64(%v) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}
memref.global "private" @tile : memref<2x2xf32> = dense<0.0>
func.func @rank_of(%u: memref<*xf32>) -> index attributes {no_inline} {
  %r = memref.rank %u : memref<*xf32>
  return %r : index
}
func.func @main() {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %trips = arith.constant 500000 : index
  %t = memref.get_global @tile : memref<2x2xf32>
  %sum = scf.for %i = %z to %trips step %one iter_args(%acc = %z) -> index {
    %u = memref.cast %t : memref<2x2xf32> to memref<*xf32>
    %r = func.call @rank_of(%u) : (memref<*xf32>) -> index
    %n = arith.addi %acc, %r : index
    scf.yield %n : index
  }
  %w = arith.index_cast %sum : index to i64
  // CHECK: {{^}}1000000{{$}}
  call @show(%w) : (i64) -> ()
  return
}
