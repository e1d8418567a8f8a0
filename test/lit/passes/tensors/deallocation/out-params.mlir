// RUN: memref-opt %s --buffer-results-to-out-params='hoist-static-allocs hoist-dynamic-allocs add-result-attr' -o %t
// RUN: FileCheck %s < %t
// RUN: memref-run %t | FileCheck %s --check-prefix=RESULT
// RUN: memref-opt %s --buffer-results-to-out-params --verify-diagnostics -o /dev/null

// CHECK: func private @pair(%arg0: i32, %arg1: memref<2xi32> {bufferize.result}, %arg2: memref<2xi32> {bufferize.result}) -> i32
// CHECK-NEXT: linalg.fill {{.*}} outs(%arg1
// CHECK-NEXT: memref.copy %arg1, %arg2
func.func private @pair(%x: i32) -> (memref<2xi32>, i32, memref<2xi32>) {
  %m = memref.alloc() : memref<2xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<2xi32>)
  return %m, %x, %m : memref<2xi32>, i32, memref<2xi32>
}

// CHECK: func private @filled(%arg0: i32, %arg1: index, %arg2: memref<?xi32> {bufferize.result}) {
func.func private @filled(%x: i32, %n: index) -> memref<?xi32> {
  %m = memref.alloc(%n) : memref<?xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<?xi32>)
  return %m : memref<?xi32>
}

// RESULT: 5
// RESULT-NEXT: 5
func.func @main() {
  %five = arith.constant 5 : i32
  %n = arith.constant 9 : index
  %a, %x, %b = call @pair(%five) : (i32) -> (memref<2xi32>, i32, memref<2xi32>)
  // expected-error @+1 {{cannot allocate its result, a memref<?xi32>, for @filled to fill}}
  %c = call @filled(%x, %n) : (i32, index) -> memref<?xi32>
  %y = affine.load %b[1] : memref<2xi32>
  %z = affine.load %c[8] : memref<?xi32>
  vector.print %y : i32
  vector.print %z : i32
  return
}
