// RUN: memref-opt --finalize-memref-to-llvm --verify-diagnostics %s

func.func @f(%c: i1) {
  // expected-note @+1 {{the 'scf.if' is here}}
  scf.if %c {
    // expected-error @+1 {{lowers to several blocks, which 'scf.if' cannot hold: lower that first}}
    memref.alloca_scope {
      %0 = memref.alloca() : memref<4xf32>
    }
  }
  return
}
