// Like warm-up.mlir, for the tools that optimise: it takes each of the optimiser's main ways once.

func.func @layer(%x: tensor<?x?xf32>, %w: tensor<?x?xf32>, %bias: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %product = linalg.matmul ins(%x, %w : tensor<?x?xf32>, tensor<?x?xf32>) outs(%bias : tensor<?x?xf32>) -> tensor<?x?xf32>
  %result = math.exp %product fastmath<fast> : tensor<?x?xf32>
  return %result : tensor<?x?xf32>
}

func.func @solve(%count: i32, %a: memref<?x?xf64>, %x: memref<?xf64>) {
  %n = arith.index_cast %count : i32 to index
  %sum = memref.alloca() : memref<f64>
  affine.for %i = 0 to %n {
    %first = affine.load %x[%i] : memref<?xf64>
    affine.store %first, %sum[] : memref<f64>
    affine.for %j = 0 to affine_map<(i) -> (i)>(%i) {
      %weight = affine.load %a[%i, %j] : memref<?x?xf64>
      %known = affine.load %x[%j] : memref<?xf64>
      %before = affine.load %sum[] : memref<f64>
      %term = arith.mulf %weight, %known : f64
      %after = arith.subf %before, %term : f64
      affine.store %after, %sum[] : memref<f64>
    }
    %total = affine.load %sum[] : memref<f64>
    %pivot = affine.load %a[%i, %i] : memref<?x?xf64>
    %solved = arith.divf %total, %pivot : f64
    affine.store %solved, %x[%i] : memref<?xf64>
  }
  return
}

func.func @smooth(%steps: index, %n: index, %a: memref<?xf32>, %b: memref<?xf32>) {
  affine.for %t = 0 to %steps {
    affine.for %i = 1 to %n {
      %left = affine.load %a[%i - 1] : memref<?xf32>
      %right = affine.load %a[%i + 1] : memref<?xf32>
      %sum = arith.addf %left, %right : f32
      affine.store %sum, %b[%i] : memref<?xf32>
    }
    affine.for %i = 1 to %n {
      %new = affine.load %b[%i] : memref<?xf32>
      affine.store %new, %a[%i] : memref<?xf32>
    }
  }
  return
}

func.func @main() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %zero = arith.constant 0.0 : f32
  %buffer = memref.alloc() : memref<4x8xf32>
  linalg.fill ins(%zero : f32) outs(%buffer : memref<4x8xf32>)
  %window = memref.subview %buffer[1, 1] [2, 4] [1, 1] : memref<4x8xf32> to memref<2x4xf32, strided<[8, 1], offset: 9>>
  scf.for %i = %c0 to %c2 step %c1 {
    %element = memref.load %window[%i, %i] : memref<2x4xf32, strided<[8, 1], offset: 9>>
    vector.print %element : f32
  }
  memref.dealloc %buffer : memref<4x8xf32>
  return
}
