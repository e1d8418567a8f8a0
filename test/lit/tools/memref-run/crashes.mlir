// RUN: not memref-run -O0 %s -e wild 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH -DCAUSE="an invalid memory access"
// RUN: not memref-run -O0 %s -e divide 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH -DCAUSE="an integer division"
// RUN: not memref-run -O0 %s -e trap 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH -DCAUSE="a trap"
// RUN: not memref-run -O0 %s -e overflow 2>&1 | FileCheck %s --check-prefixes=CHECK,CRASH -DCAUSE="a stack overflow"
// RUN: not memref-run -O0 %s -e asserts 2>&1 | FileCheck %s --check-prefixes=CHECK,ASSERT
// RUN: memref-run -O0 %s -e large_frame | FileCheck %s
// lit's own shell would keep the pipe open.
// RUN: timeout 60 bash -o pipefail -c '"$0" -O0 "$1" -e forever | head -n 1' memref-run %s | FileCheck %s

// CHECK: 1234
// CRASH-NEXT: memref-run: error: the program crashed: [[CAUSE]]
// CRASH-NEXT: --checked
// ASSERT: crashes.mlir:{{[0-9]+}}:3: error: assertion failed: it does not hold
// ASSERT-NEXT: cf.assert

func.func private @printI64(i64)
func.func private @printNewline()

func.func @greet() -> i64 {
  %number = arith.constant 1234 : i64
  call @printI64(%number) : (i64) -> ()
  call @printNewline() : () -> ()
  %zero = arith.constant 0 : i64
  return %zero : i64
}

func.func @wild() -> i32 {
  %zero = call @greet() : () -> i64
  %null = llvm.inttoptr %zero : i64 to !llvm.ptr
  %value = llvm.load %null : !llvm.ptr -> i32
  return %value : i32
}

func.func @divide() -> i64 {
  %zero = call @greet() : () -> i64
  %seven = arith.constant 7 : i64
  %quotient = arith.divsi %seven, %zero : i64
  return %quotient : i64
}

func.func @trap() {
  call @greet() : () -> i64
  llvm.intr.trap
  return
}

func.func @recurse() {
  call @recurse() : () -> ()
  return
}

func.func @overflow() {
  call @greet() : () -> i64
  call @recurse() : () -> ()
  return
}

func.func @asserts() {
  %zero = call @greet() : () -> i64
  %false = arith.trunci %zero : i64 to i1
  cf.assert %false, "it does not hold"
  return
}

// 64 MB, which is eight times the usual limit.
func.func @large_frame() {
  %c0 = arith.constant 0 : index
  %cells = memref.alloca() : memref<8000000xi64>
  %zero = call @greet() : () -> i64
  memref.store %zero, %cells[%c0] : memref<8000000xi64>
  return
}

func.func @forever() {
  cf.br ^again
^again:
  call @greet() : () -> i64
  cf.br ^again
}
