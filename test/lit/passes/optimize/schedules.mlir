// RUN: memref-opt %s --optimize-loops="explain threads=false" --verify-diagnostics=only-expected | FileCheck %s
// RUN: memref-opt %s --optimize-loops="only=interchange" | FileCheck %s --check-prefix=INTERCHANGE
// RUN: memref-opt %s --optimize-loops="only=parallelize" | FileCheck %s --check-prefix=THREADS

!matrix = memref<?x?xf32>

// The fast version is guarded by tests of size and overlap, and keeps a block of results in registers.
// CHECK-LABEL: @product
// CHECK: arith.cmpi sgt, %{{.*}}, %c1500
// CHECK: memref.extract_aligned_pointer_as_index
// CHECK: scf.if
// CHECK: memref.alloca() {alignment = 64 : i64} : memref<65536xf32>
// CHECK: :12 = scf.for {{.*}} -> (vector<8xf32>,
// CHECK: } else {
// CHECK: arith.mulf %{{.*}} : f32
// THREADS-LABEL: @product
// THREADS: scf.parallel
func.func @product(%a: !matrix, %b: !matrix, %c: !matrix) {
  // expected-remark @+3 {{depth 1: unrolled and jammed by 6}}
  // expected-remark @+2 {{depth 2: tiled by 256, 1 operand packed, vectorised with 2 vectors of 8 lanes}}
  // expected-remark @+1 {{depth 3: tiled by 256, its invariant elements kept in registers}}
  linalg.matmul ins(%a, %b : !matrix, !matrix) outs(%c : !matrix)
  return
}

// A fresh buffer overlaps nothing, so there is no test.
// INTERCHANGE-LABEL: @down_columns
// INTERCHANGE-NOT: scf.if
// INTERCHANGE: scf.for %[[ROW:.*]] = %c1
// INTERCHANGE: scf.for %[[COLUMN:.*]] = %c0
// INTERCHANGE: memref.store %{{.*}}[%[[ROW]], %[[COLUMN]]]
func.func @down_columns(%in: memref<900x900xf32>) -> memref<900x900xf32> {
  %out = memref.alloc() : memref<900x900xf32>
  affine.for %j = 0 to 900 {
    affine.for %i = 1 to 900 {
      %above = affine.load %in[%i - 1, %j] : memref<900x900xf32>
      affine.store %above, %out[%i, %j] : memref<900x900xf32>
    }
  }
  return %out : memref<900x900xf32>
}

// Interchanging these loops would read an element before it is written.
// INTERCHANGE-LABEL: @skewed
// INTERCHANGE: scf.for %[[COLUMN:.*]] = %c0
// INTERCHANGE: scf.for %[[ROW:.*]] = %c1
// INTERCHANGE: memref.store %{{.*}}[%[[ROW]], %[[COLUMN]]]
func.func @skewed(%a: memref<900x900xf32>) {
  // expected-remark @+1 {{left as it is, because its iterations depend on each other}}
  affine.for %j = 0 to 899 {
    affine.for %i = 1 to 900 {
      // expected-note @+1 {{an iteration may read an element here}}
      %x = affine.load %a[%i - 1, %j + 1] : memref<900x900xf32>
      affine.store %x, %a[%i, %j] : memref<900x900xf32>
    }
  }
  return
}

// CHECK-LABEL: @any_stride
// CHECK: arith.cmpi eq, %strides, %c1
// CHECK: memref.cast %arg0 : memref<?xf32, strided<[?]>> to memref<?xf32, strided<[1]>>
// CHECK: vector.store
func.func @any_stride(%x: memref<?xf32, strided<[?]>>, %v: f32, %n: index) {
  affine.for %round = 0 to %n {
    linalg.map ins(%x : memref<?xf32, strided<[?]>>) outs(%x : memref<?xf32, strided<[?]>>) (%old: f32, %unused: f32) {
      %new = arith.mulf %old, %v : f32
      linalg.yield %new : f32
    }
  }
  return
}

func.func private @opaque()

func.func @calls(%n: index) {
  // expected-remark @+1 {{it holds a 'func.call', whose effects are not analysed}}
  affine.for %i = 0 to %n {
    func.call @opaque() : () -> ()
  }
  return
}

// Stores into several rows in turn are slow, so this is not jammed. A nest that turns out to be tiny runs as it was written.
// THREADS-LABEL: @outer_product
// THREADS: arith.cmpi sgt, %{{.*}}, %c100
// THREADS: scf.if
// THREADS: scf.parallel
// THREADS: } else {
// THREADS-NOT: scf.parallel
func.func @outer_product(%x: memref<?xf32>, %y: memref<?xf32>, %out: !matrix, %n: index) {
  // expected-remark @+1 {{left as it is}}
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      %a = affine.load %x[%i] : memref<?xf32>
      %b = affine.load %y[%j] : memref<?xf32>
      %product = arith.mulf %a, %b : f32
      affine.store %product, %out[%i, %j] : !matrix
    }
  }
  return
}
