// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: memref-compile %s --emit=llvm -O1 | FileCheck %s --check-prefix=IR
// RUN: memref-compile %s --emit=bitcode && head -c 2 formats.bc | grep BC
// RUN: memref-compile %s --emit=assembly --cpu=x86-64 | FileCheck %s --check-prefix=SSE
// RUN: memref-compile %s --emit=assembly --cpu=x86-64-v3 | FileCheck %s --check-prefix=AVX
// RUN: memref-compile %s -g -O0 && readelf --debug-dump=decodedline formats.o | FileCheck %s --check-prefix=LINES

// RUN: not memref-compile %s --emit=exe 2>&1 | FileCheck %s --check-prefix=FORMAT
// RUN: not memref-compile %s -o same --header ./same 2>&1 | FileCheck %s --check-prefix=SAME
// RUN: echo kept > kept.o && not memref-compile %s --cpu=abacus -o kept.o 2>&1 | FileCheck %s --check-prefix=CPU
// RUN: grep kept kept.o

// FORMAT: memref-compile: error: --emit must be one of object, shared, assembly, llvm, bitcode, js, but is 'exe'
// SAME: memref-compile: error: the input, -o and --header must be different files
// CPU: memref-compile: error: LLVM knows no x86-64 CPU named 'abacus'

// IR: define {{.*}}float @square(
// IR: define {{.*}}float @_mlir_ciface_square(
// SSE: {{[^v]}}mulss
// AVX: vmulss
func.func @square(%x: f32) -> f32 {
  // LINES: formats.mlir [[@LINE+1]] {{0x|0}}
  %y = arith.mulf %x, %x : f32
  return %y : f32
}
