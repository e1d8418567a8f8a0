// Every linker runs .fini_array, but only GNU's run .dtors.
// RUN: memref-compile --checked %s -o %t.o
// RUN: readelf --wide --sections %t.o | FileCheck %s --implicit-check-not=.dtors
// RUN: memref-compile --checked %s --emit=shared -o %t.so
// RUN: echo 'void leak(void); int main(void) { leak(); }' | cc -xc - -xnone %t.so -o %t
// RUN: %t 2>&1 | FileCheck %s --check-prefix=LEAK

// CHECK: FINI_ARRAY
func.func @leak() {
  // LEAK: constructors.mlir:[[#@LINE+1]]:{{.*}}warning
  %m = memref.alloc() : memref<4xf32>
  return
}
