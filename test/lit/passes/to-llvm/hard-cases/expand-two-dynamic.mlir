// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s

// In MLIR 22: compiler crash when expand_shape splits one dimension into two dynamic ones.
func.func private @printMemrefI32(memref<*xi32>)
memref.global "private" constant @six : memref<6xi32> = dense<[10, 11, 12, 13, 14, 15]>
func.func @as_grid(%flat: memref<?xi32>, %rows: index, %cols: index) {
  %g = memref.expand_shape %flat [[0, 1]] output_shape [%rows, %cols] : memref<?xi32> into memref<?x?xi32>
  %u = memref.cast %g : memref<?x?xi32> to memref<*xi32>
  call @printMemrefI32(%u) : (memref<*xi32>) -> ()
  return
}
func.func @main() {
  %two = arith.constant 2 : index
  %three = arith.constant 3 : index
  %s = memref.get_global @six : memref<6xi32>
  %d = memref.cast %s : memref<6xi32> to memref<?xi32>
  // CHECK: sizes = [2, 3] strides = [3, 1]
  // CHECK-NEXT: [10, 11, 12]
  // CHECK-NEXT: [13, 14, 15]
  call @as_grid(%d, %two, %three) : (memref<?xi32>, index, index) -> ()
  return
}
