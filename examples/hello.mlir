// Multiplies two matrices and prints the product, whole and through a view of its last column.
//
//     memref-run examples/hello.mlir
//     memref-opt examples/hello.mlir --lower-to-llvm

memref.global "private" constant @a : memref<2x3xf32> = dense<[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]>
memref.global "private" constant @b : memref<3x2xf32> = dense<[[1.0, 0.5], [0.0, 1.0], [2.0, 0.0]]>

// Built into memref-run.
func.func private @printMemrefF32(memref<*xf32>)

func.func @main() {
  %zero = arith.constant 0.0 : f32
  %a = memref.get_global @a : memref<2x3xf32>
  %b = memref.get_global @b : memref<3x2xf32>
  %c = memref.alloc() : memref<2x2xf32>
  linalg.fill ins(%zero : f32) outs(%c : memref<2x2xf32>)
  linalg.matmul ins(%a, %b : memref<2x3xf32>, memref<3x2xf32>) outs(%c : memref<2x2xf32>)

  %whole = memref.cast %c : memref<2x2xf32> to memref<*xf32>
  call @printMemrefF32(%whole) : (memref<*xf32>) -> ()

  // A view copies nothing: it is the same buffer with another offset and stride.
  %column = memref.subview %c[0, 1] [2, 1] [1, 1] : memref<2x2xf32> to memref<2xf32, strided<[2], offset: 1>>
  %part = memref.cast %column : memref<2xf32, strided<[2], offset: 1>> to memref<*xf32>
  call @printMemrefF32(%part) : (memref<*xf32>) -> ()

  memref.dealloc %c : memref<2x2xf32>
  return
}
