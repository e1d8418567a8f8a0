// These CPUs have instructions for bf16, which would flush subnormal numbers to zero.
// RUN: memref-compile %s --emit=assembly --cpu=znver4 | FileCheck %s --implicit-check-not=bf16
// RUN: memref-compile %s --emit=assembly --cpu=sierraforest | FileCheck %s --implicit-check-not=bf16
// RUN: memref-compile %s --emit=assembly --cpu=sapphirerapids | FileCheck %s --implicit-check-not=bf16

// CHECK: vmulps
func.func @scale(%a: memref<64xf32>, %b: memref<64xbf16>) {
  affine.for %i = 0 to 64 {
    %x = affine.load %a[%i] : memref<64xf32>
    %r = arith.truncf %x : f32 to bf16
    %y = affine.load %b[%i] : memref<64xbf16>
    %s = arith.mulf %r, %y : bf16
    affine.store %s, %b[%i] : memref<64xbf16>
  }
  return
}
