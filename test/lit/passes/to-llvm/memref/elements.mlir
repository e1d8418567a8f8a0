// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s

// Elements that the processor has no plain loads, stores or arithmetic for.

memref.global "private" constant @halves : memref<4xf16> = dense<[1.5, -2.25, 65504.0, 6.0e-8]>
memref.global "private" constant @brains : memref<4xbf16> = dense<[1.5, -2.25, 3.0e38, 257.0]>
memref.global "private" constant @pairs : memref<2xcomplex<f32>> = dense<[(1.0, 2.0), (3.0, 4.0)]>
memref.global "private" constant @narrow : memref<3xi7> = dense<[1, -2, 63]>

func.func private @printMemrefF16(memref<*xf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefBF16(memref<*xbf16>) attributes {llvm.emit_c_interface}
func.func private @printMemrefC32(memref<*xcomplex<f32>>) attributes {llvm.emit_c_interface}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index

  // CHECK: [3, 1.5, inf, 1.19209e-07]
  %h = memref.get_global @halves : memref<4xf16>
  %h2 = memref.alloca() : memref<4xf16>
  linalg.add ins(%h, %h : memref<4xf16>, memref<4xf16>) outs(%h2 : memref<4xf16>)
  %x = memref.load %h[%c0] : memref<4xf16>
  memref.atomic_rmw maximumf %x, %h2[%c1] : (f16, memref<4xf16>) -> f16
  %uh = memref.cast %h2 : memref<4xf16> to memref<*xf16>
  call @printMemrefF16(%uh) : (memref<*xf16>) -> ()

  // CHECK: [4.5, -4.5, inf, 512]
  %b = memref.get_global @brains : memref<4xbf16>
  %b2 = memref.alloca() : memref<4xbf16>
  linalg.add ins(%b, %b : memref<4xbf16>, memref<4xbf16>) outs(%b2 : memref<4xbf16>)
  %y = memref.load %b[%c0] : memref<4xbf16>
  memref.atomic_rmw addf %y, %b2[%c0] : (bf16, memref<4xbf16>) -> bf16
  %ub = memref.cast %b2 : memref<4xbf16> to memref<*xbf16>
  call @printMemrefBF16(%ub) : (memref<*xbf16>) -> ()

  // CHECK: [(3,4), (1,2)]
  %c = memref.get_global @pairs : memref<2xcomplex<f32>>
  %reversed = memref.reinterpret_cast %c to offset: [1], sizes: [2], strides: [-1]
    : memref<2xcomplex<f32>> to memref<2xcomplex<f32>, strided<[-1], offset: 1>>
  %copy = memref.alloca() : memref<2xcomplex<f32>>
  memref.copy %reversed, %copy : memref<2xcomplex<f32>, strided<[-1], offset: 1>> to memref<2xcomplex<f32>>
  %uc = memref.cast %copy : memref<2xcomplex<f32>> to memref<*xcomplex<f32>>
  call @printMemrefC32(%uc) : (memref<*xcomplex<f32>>) -> ()

  // A memref out of a memref, repeated by a stride of zero into another address space.
  // CHECK: ( -2, -2, -2, -2, -2 )
  %n = memref.get_global @narrow : memref<3xi7>
  %table = memref.alloca() : memref<2xmemref<3xi7>>
  memref.store %n, %table[%c1] : memref<2xmemref<3xi7>>
  %row = memref.load %table[%c1] : memref<2xmemref<3xi7>>
  %repeated = memref.reinterpret_cast %row to offset: [1], sizes: [5], strides: [0]
    : memref<3xi7> to memref<5xi7, strided<[0], offset: 1>>
  %far = memref.alloc() : memref<5xi7, 1>
  memref.copy %repeated, %far : memref<5xi7, strided<[0], offset: 1>> to memref<5xi7, 1>
  %lanes = vector.load %far[%c0] : memref<5xi7, 1>, vector<5xi7>
  vector.print %lanes : vector<5xi7>
  memref.dealloc %far : memref<5xi7, 1>
  return
}
