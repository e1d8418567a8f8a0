// UNSUPPORTED: wasm32
// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s

// In MLIR 22: scf.index_switch compares only the low 32 bits of its selector.
func.func private @printI64(i64)
func.func private @printNewline()
func.func @show(%v: i64) {
  call @printI64(%v) : (i64) -> ()
  call @printNewline() : () -> ()
  return
}
func.func @pick(%k: index) {
  %r = scf.index_switch %k -> i64
  case 7 {
    %a = arith.constant 111 : i64
    scf.yield %a : i64
  }
  default {
    %b = arith.constant 999 : i64
    scf.yield %b : i64
  }
  call @show(%r) : (i64) -> ()
  return
}
func.func @main() {
  %small = arith.constant 7 : index
  %big = arith.constant 0x500000007 : index
  // CHECK: 111
  call @pick(%small) : (index) -> ()
  // CHECK-NEXT: 999
  call @pick(%big) : (index) -> ()
  return
}
