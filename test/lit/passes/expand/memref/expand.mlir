// RUN: memref-opt %s --memref-expand --expand-realloc | FileCheck %s --check-prefixes=CHECK,FREE
// RUN: memref-opt %s --memref-expand --expand-realloc=emit-deallocs=false | FileCheck %s --implicit-check-not=memref.dealloc

// CHECK-LABEL: @reshape
// CHECK: %[[NARROW:.*]] = memref.load %arg1[%c1] : memref<3xi32>
// CHECK: %[[SIZE:.*]] = arith.index_cast %[[NARROW]]
// CHECK: %[[STRIDE:.*]] = arith.muli %c8{{.*}}, %[[SIZE]]
// CHECK: memref.reinterpret_cast %arg0 to offset: [0], sizes: [2, %[[SIZE]], 8], strides: [%[[STRIDE]], 8, 1]
// CHECK: memref.reshape {{.*}} -> memref<*xf32>
func.func @reshape(%m: memref<*xf32>, %shape: memref<3xi32>) -> (memref<2x?x8xf32>, memref<*xf32>) {
  %ranked = memref.reshape %m(%shape) : (memref<*xf32>, memref<3xi32>) -> memref<2x?x8xf32>
  %unranked = memref.reshape %m(%shape) : (memref<*xf32>, memref<3xi32>) -> memref<*xf32>
  return %ranked, %unranked : memref<2x?x8xf32>, memref<*xf32>
}

// CHECK-LABEL: @may_grow
// CHECK: %[[GROWS:.*]] = arith.cmpi ult, %c4, %arg1
// CHECK-NEXT: scf.if %[[GROWS]]
// CHECK-NEXT: %[[NEW:.*]] = memref.alloc(%arg1) {alignment = 16 : i64}
// CHECK-NEXT: %[[HEAD:.*]] = memref.subview %[[NEW]][0] [4] [1]
// CHECK-NEXT: memref.copy %arg0, %[[HEAD]]
// FREE-NEXT: memref.dealloc %arg0
// CHECK-NEXT: scf.yield %[[NEW]]
// CHECK: memref.reinterpret_cast %arg0 to offset: [0], sizes: [%arg1], strides: [1]
func.func @may_grow(%m: memref<4xf32>, %n: index) -> memref<?xf32> {
  %r = memref.realloc %m(%n) {alignment = 16} : memref<4xf32> to memref<?xf32>
  return %r : memref<?xf32>
}

// CHECK-LABEL: @shrinks
// CHECK-NEXT: memref.reinterpret_cast %arg0 to offset: [0], sizes: [2], strides: [1]
// CHECK-NEXT: return
func.func @shrinks(%m: memref<4xf32>) -> memref<2xf32> {
  %r = memref.realloc %m : memref<4xf32> to memref<2xf32>
  return %r : memref<2xf32>
}
