// UNSUPPORTED: aarch64
// RUN: env MEMREF_LLVM_LIBRARY=libLLVM-14.so memref-run -O0 %s | FileCheck %s --match-full-lines
// RUN: env MEMREF_LLVM_LIBRARY=libLLVM-14.so memref-run -O3 %s | FileCheck %s --match-full-lines
// RUN: env MEMREF_LLVM_LIBRARY=libLLVM-14.so memref-run -O3 %S/../../passes/to-llvm/memref/every-op.mlir | FileCheck %S/../../passes/to-llvm/memref/every-op.mlir --match-full-lines

func.func @main() {
  // Element 1 is at another address in each view.
  %c0 = arith.constant 0 : index
  %bytes = memref.alloca() : memref<16xi8>
  %narrow = memref.view %bytes[%c0][] : memref<16xi8> to memref<4xi32>
  %wide = memref.view %bytes[%c0][] : memref<16xi8> to memref<2xi64>
  %five = arith.constant 5 : i32
  %seven = arith.constant 7 : i64
  affine.store %five, %narrow[1] : memref<4xi32>
  affine.store %seven, %wide[1] : memref<2xi64>
  %kept = affine.load %narrow[1] : memref<4xi32>
  // CHECK: 5
  vector.print %kept : i32

  %slot = memref.alloca() : memref<vector<5xf32>>
  %numbers = arith.constant dense<[1.0, 4.0, -0.0, 0.0, 0x7FC00000]> : vector<5xf32>
  memref.store %numbers, %slot[] : memref<vector<5xf32>>
  %x = memref.load %slot[] : memref<vector<5xf32>>
  %y = arith.constant dense<[2.0, 3.0, 0.0, -0.0, 1.0]> : vector<5xf32>
  %most = arith.maximumf %x, %y : vector<5xf32>
  %least = arith.minimumf %x, %y : vector<5xf32>
  // CHECK-NEXT: ( 2, 4, 0, 0, nan )
  vector.print %most : vector<5xf32>
  // CHECK-NEXT: ( 1, 3, -0, -0, nan )
  vector.print %least : vector<5xf32>
  return
}
