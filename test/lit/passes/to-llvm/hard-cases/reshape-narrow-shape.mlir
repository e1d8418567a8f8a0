// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s
// RUN: %if !wasm32 %{ memref-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts | memref-run -O0 | FileCheck %s %}

// In MLIR 22: memref.reshape leaves a cast that cannot be resolved when the shape buffer is narrower than index.
func.func private @printMemrefI32(memref<*xi32>)
memref.global "private" constant @data : memref<6xi32> = dense<[5, 6, 7, 8, 9, 10]>
memref.global "private" constant @extents : memref<2xi16> = dense<[3, 2]>
func.func @main() {
  %d = memref.get_global @data : memref<6xi32>
  %e = memref.get_global @extents : memref<2xi16>
  %r = memref.reshape %d(%e) : (memref<6xi32>, memref<2xi16>) -> memref<?x?xi32>
  %u = memref.cast %r : memref<?x?xi32> to memref<*xi32>
  // CHECK: sizes = [3, 2] strides = [2, 1]
  // CHECK-NEXT: [5, 6]
  // CHECK-NEXT: [7, 8]
  // CHECK-NEXT: [9, 10]
  call @printMemrefI32(%u) : (memref<*xi32>) -> ()
  return
}
