// RUN: rm -rf %t && mkdir %t && cd %t
// RUN: memref-compile %s --cache=cache -o first.o --header first.h 2>&1 | FileCheck %s
// RUN: memref-compile %s --cache=cache -o second.o --header second.h 2>&1 | FileCheck %s
// RUN: cmp first.o second.o && cmp first.h second.h
// RUN: ls cache | count 1

// Another format is another entry.
// RUN: memref-compile %s --cache=cache --emit=assembly --header second.h | FileCheck %s --check-prefix=ASSEMBLY
// ASSEMBLY: _mlir_ciface_index:

// CHECK: cache.mlir:[[#@LINE+1]]:1: warning: @index has a name that the C library
func.func @index(%x: i32) -> i32 {
  return %x : i32
}
