// RUN: echo 'int answer(void) { return 42; }' | cc -shared -xc - -o %t.so
// RUN: memref-run %s --shared-libs=libmlir_runner_utils.so,%t.so | FileCheck %s
// RUN: not memref-run %s 2>&1 | FileCheck %s --check-prefix=MISSING
// RUN: not memref-run %s --shared-libs=%t.absent.so 2>&1 | FileCheck %s --check-prefix=ABSENT

// ABSENT: memref-run: error: cannot load a shared library: {{.*}}absent.so

// MISSING: libraries.mlir:[[@LINE+1]]:1: error: @answer is used, but neither this module nor any library defines it
func.func private @answer() -> i32

// CHECK: 42
func.func @main() -> i32 {
  %answer = call @answer() : () -> i32
  return %answer : i32
}
