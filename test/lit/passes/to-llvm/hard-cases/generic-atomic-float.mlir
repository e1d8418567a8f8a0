// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s
// RUN: memref-opt %s --convert-scf-to-cf --finalize-memref-to-llvm --convert-to-llvm --reconcile-unrealized-casts | memref-run -O0 | FileCheck %s

// In MLIR 22: generic_atomic_rmw on a float element is refused (compare-exchange built on the float itself).
func.func private @printF32(f32)
func.func private @printNewline()
func.func @show(%v: f32) {
  call @printF32(%v) : (f32) -> ()
  call @printNewline() : () -> ()
  return
}
memref.global "private" @cells : memref<3xf32> = dense<[1.0, 2.5, 4.0]>
func.func @main() {
  %at = arith.constant 1 : index
  %m = memref.get_global @cells : memref<3xf32>
  %r = memref.generic_atomic_rmw %m[%at] : memref<3xf32> {
  ^bb0(%now: f32):
    %sq = arith.mulf %now, %now : f32
    memref.atomic_yield %sq : f32
  }
  %after = memref.load %m[%at] : memref<3xf32>
  // CHECK: 6.25
  call @show(%after) : (f32) -> ()
  return
}
