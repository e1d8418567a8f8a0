// RUN: memref-run %s | FileCheck %s --check-prefix=MAIN --match-full-lines
// RUN: memref-run -O0 -e real --entry-point-result=f32 --shared-libs=/nowhere/libmlir_c_runner_utils.so < %s \
// RUN:   | FileCheck %s --check-prefix=REAL --match-full-lines
// RUN: not memref-run %s -e reel 2>&1 | FileCheck %s --check-prefix=UNKNOWN
// RUN: not memref-run %s -e real -entry-point-result=void 2>&1 | FileCheck %s --check-prefix=RESULT
// RUN: not memref-run %s -e printI64 2>&1 | FileCheck %s --check-prefix=DECLARED
// RUN: not memref-run %s -e takes 2>&1 | FileCheck %s --check-prefix=TAKES
// RUN: not memref-run %s -O4 2>&1 | FileCheck %s --check-prefix=LEVEL

// UNKNOWN: error: the entry point @reel is not defined{{.*}}@real
// DECLARED: error: the entry point @printI64 is not defined; choose one with -e
// LEVEL: memref-run: error: -O must be one of 0, 1, 2, 3, but is '4'

llvm.func @printI64(i64)
llvm.func @printNewline()

// In a pipe, the results come before what is still buffered.
// MAIN: -3
// MAIN-NEXT: 1.000000e+100
// MAIN-NEXT: -INF
// MAIN-NEXT: 7
func.func @main() -> (i32, f64, f32) {
  %seven = arith.constant 7 : i64
  llvm.call @takes(%seven) : (i64) -> ()
  %a = arith.constant -3 : i32
  %b = arith.constant 1.0e100 : f64
  %c = arith.constant 0xFF800000 : f32
  return %a, %b, %c : i32, f64, f32
}

// REAL: 1.234566e+07
// RESULT: entry.mlir:[[@LINE+1]]:1: error: the entry point @real returns f32, but --entry-point-result says void
llvm.func internal @real() -> f32 {
  %0 = llvm.mlir.constant(12345665.0 : f32) : f32
  llvm.return %0 : f32
}

// TAKES: entry.mlir:[[@LINE+1]]:1: error: the entry point @takes takes 1 argument, but is given none
llvm.func @takes(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}
