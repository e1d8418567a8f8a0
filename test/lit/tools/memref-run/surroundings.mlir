// RUN: not memref-run %s 2>&1 > /dev/full | FileCheck %s --check-prefix=FULL
// RUN: not memref-run %s -e result 2>&1 > /dev/full | FileCheck %s --check-prefix=FULL
// RUN: not memref-run %s -e flushes 2>&1 > /dev/full | FileCheck %s --check-prefix=EARLIER
// FULL: memref-run: error: cannot write '<stdout>': no space left on device
// EARLIER: memref-run: error: cannot write '<stdout>':

// RUN: memref-run --host-supports-jit | FileCheck %s --check-prefix=JIT --match-full-lines
// RUN: env MEMREF_LLVM_LIBRARY=/nowhere memref-run --host-supports-jit | FileCheck %s --check-prefix=NO-JIT --match-full-lines
// JIT: true
// NO-JIT: false

func.func @main() {
  vector.print str "lost"
  return
}

func.func @result() -> i32 {
  %one = arith.constant 1 : i32
  return %one : i32
}

func.func private @printMemrefF32(memref<*xf32>)

func.func @flushes() {
  %empty = memref.alloca() : memref<0xf32>
  %unranked = memref.cast %empty : memref<0xf32> to memref<*xf32>
  call @printMemrefF32(%unranked) : (memref<*xf32>) -> ()
  return
}
