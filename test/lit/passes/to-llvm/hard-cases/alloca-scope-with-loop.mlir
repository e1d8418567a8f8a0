// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s
// RUN: memref-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts | memref-run -O0 | FileCheck %s

// In MLIR 22: valid structured control flow inside memref.alloca_scope is refused when it is turned into branches.
func.func private @printI64(i64)
func.func private @printNewline()
func.func @show(%v: i64) {
  call @printI64(%v) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}
func.func @main() {
  %z = arith.constant 0 : index
  %one = arith.constant 1 : index
  %four = arith.constant 4 : index
  %start = arith.constant 3 : i64
  %r = memref.alloca_scope -> i64 {
    %cell = memref.alloca() : memref<i64>
    memref.store %start, %cell[] : memref<i64>
    scf.for %i = %z to %four step %one {
      %v = memref.load %cell[] : memref<i64>
      %d = arith.addi %v, %v : i64
      memref.store %d, %cell[] : memref<i64>
    }
    %end = memref.load %cell[] : memref<i64>
    memref.alloca_scope.return %end : i64
  }
  // CHECK: {{^}}48{{$}}
  call @show(%r) : (i64) -> ()
  return
}
