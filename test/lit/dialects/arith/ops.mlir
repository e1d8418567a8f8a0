// RUN: memref-opt %s | memref-opt --mlir-print-op-generic | memref-opt | FileCheck %s

// CHECK-LABEL: func @constants
func.func @constants() {
  // CHECK-NEXT: %c-3 = arith.constant -3 : index
  // CHECK-NEXT: %c-1_i8 = arith.constant -1 : i8
  // CHECK-NEXT: %true = arith.constant true
  // CHECK-NEXT: %cst = arith.constant dense<[1, 2]> : vector<2xi32>
  // CHECK-NEXT: %idx7 = index.constant 7
  // CHECK-NEXT: ub.poison : vector<2xf32>
  // CHECK-NEXT: ub.unreachable
  %0 = arith.constant -3 : index
  %1 = arith.constant 255 : i8
  %2 = arith.constant 1 : i1
  %3 = arith.constant dense<[1, 2]> : vector<2xi32>
  %4 = index.constant 7
  %5 = ub.poison <#ub.poison> : vector<2xf32>
  ub.unreachable
}

// CHECK-LABEL: func @flags
func.func @flags(%i: i32, %x: f32, %n: index, %mask: vector<2xi1>, %v: vector<2xf32>) {
  // CHECK-NEXT: arith.addi %arg0, %arg0 overflow<nsw, nuw> : i32
  // CHECK-NEXT: arith.divui %arg0, %arg0 exact : i32
  // CHECK-NEXT: arith.mulf %arg1, %arg1 fastmath<nnan,contract> : f32
  // CHECK-NEXT: arith.negf %arg1 : f32
  // CHECK-NEXT: arith.truncf %arg1 upward fastmath<fast> : f32 to f16
  // CHECK-NEXT: %sum, %overflow = arith.addui_extended %arg0, %arg0 : i32, i1
  // CHECK-NEXT: arith.select %arg3, %arg4, %arg4 : vector<2xi1>, vector<2xf32>
  // CHECK-NEXT: math.clampf %arg1 to [%arg1, %arg1] : f32
  // CHECK-NEXT: math.fpowi %arg1, %arg0 : f32, i32
  // CHECK-NEXT: index.cmp ule(%arg2, %arg2)
  %0 = arith.addi %i, %i overflow<nuw, nsw> : i32
  %1 = arith.divui %i, %i exact : i32
  %2 = arith.mulf %x, %x fastmath<contract, nnan> : f32
  %3 = arith.negf %x fastmath<none> : f32
  %4 = arith.truncf %x upward fastmath<fast> : f32 to f16
  %5:2 = arith.addui_extended %i, %i : i32, i1
  %6 = arith.select %mask, %v, %v : vector<2xi1>, vector<2xf32>
  %7 = math.clampf %x to [%x, %x] : f32
  %8 = math.fpowi %x, %i : f32, i32
  %9 = index.cmp ule(%n, %n)
  return
}
