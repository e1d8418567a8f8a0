// RUN: memref-opt %s --convert-arith-to-llvm=index-bitwidth=32 --convert-index-to-llvm=index-bitwidth=32 \
// RUN:   --convert-math-to-llvm --convert-ub-to-llvm | FileCheck %s

// CHECK-LABEL: func @flags
func.func @flags(%i: i32, %x: f64) {
  // CHECK-NEXT: llvm.shl %arg0, %arg0 overflow<nuw> {tag} : i32
  // CHECK-NEXT: llvm.ashr exact %arg0, %arg0 : i32
  // CHECK-NEXT: llvm.fcmp "ult" %arg1, %arg1 {fastmathFlags = #llvm.fastmath<ninf>} : f64
  // CHECK-NEXT: constrained.fptrunc %arg1 towardzero ignore : f64 to f32
  // CHECK-NEXT: llvm.intr.exp(%arg1) {fastmathFlags = #llvm.fastmath<afn>}
  // CHECK-NEXT: llvm.mlir.poison : f64
  // CHECK-NEXT: llvm.unreachable
  %0 = arith.shli %i, %i overflow<nuw> {tag} : i32
  %1 = arith.shrsi %i, %i exact : i32
  %2 = arith.cmpf ult, %x, %x fastmath<ninf> : f64
  %3 = arith.truncf %x toward_zero : f64 to f32
  %4 = math.exp %x fastmath<afn> : f64
  %5 = ub.poison : f64
  ub.unreachable
}

// CHECK-LABEL: func @rows
// CHECK: %[[EMPTY:.*]] = llvm.mlir.poison : !llvm.array<1 x array<2 x vector<4xi16>>>
// CHECK: %[[ROW:.*]] = llvm.extractvalue %{{.*}}[0, 0]
// CHECK: %[[WIDE:.*]] = llvm.sext %[[ROW]] : vector<4xi8> to vector<4xi16>
// CHECK: llvm.insertvalue %[[WIDE]], %[[EMPTY]][0, 0]
// CHECK: llvm.insertvalue %{{.*}}[0, 1]
func.func @rows(%v: vector<1x2x4xi8>) -> vector<1x2x4xi16> {
  %0 = arith.extsi %v : vector<1x2x4xi8> to vector<1x2x4xi16>
  return %0 : vector<1x2x4xi16>
}

// CHECK-LABEL: func @narrow_indices
// CHECK: llvm.zext %{{.*}} : i32 to i64
// CHECK: llvm.mlir.constant(32 : i32) : i32
func.func @narrow_indices(%n: index) -> (i64, index) {
  %0 = arith.index_castui %n : index to i64
  %1 = index.sizeof
  return %0, %1 : i64, index
}

// CHECK-LABEL: func @same_descriptor
// CHECK-NEXT: %[[DESCRIPTOR:.*]] = builtin.unrealized_conversion_cast %arg0
// CHECK-NEXT: builtin.unrealized_conversion_cast %[[DESCRIPTOR]] {{.*}} to memref<?xf32>
func.func @same_descriptor(%m: memref<?xi32>) -> memref<?xf32> {
  %0 = arith.bitcast %m : memref<?xi32> to memref<?xf32>
  return %0 : memref<?xf32>
}
