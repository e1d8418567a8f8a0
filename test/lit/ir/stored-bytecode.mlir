// Inputs/stored.mlirbc is this file as the first release wrote it. Never write it again: it holds later releases to
// reading what users have stored.
// RUN: memref-opt %S/Inputs/stored.mlirbc --split-input-file --mlir-print-debuginfo --mlir-print-local-scope | FileCheck %s
// RUN: memref-run %S/Inputs/stored.mlirbc | FileCheck %s --check-prefix=RESULT
// RUN: memref-opt %s --lower-to-llvm --emit-bytecode | memref-translate --mlir-to-llvmir | FileCheck %s --check-prefix=LLVM
// RUN: head -c 100 %S/Inputs/stored.mlirbc | not memref-opt 2>&1 | FileCheck %s --check-prefix=CUT

// CUT: <stdin>: error: this bytecode is cut short or damaged: it ends at byte 100

// CHECK: module attributes {
// CHECK-SAME: my.bits = dense<[true, false, true]> : vector<3xi1>
// CHECK-SAME: my.debug = #llvm.di_subroutine_type<types = #llvm.di_null_type, #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", encoding = DW_ATE_signed>>
// CHECK-SAME: my.mixed = [@a::@b, "caf\C3\A9", -5 : i128, array<i16: 1, -2>, distinct[0]<>, tuple<si8, complex<f16>, tensor<*xbf16>>]
// CHECK-SAME: my.words = dense<["a", "b"]> : tensor<2x!llvm.ptr>
module attributes {
  my.bits = dense<[true, false, true]> : vector<3xi1>,
  my.debug = #llvm.di_subroutine_type<types = #llvm.di_null_type, #llvm.di_basic_type<tag = DW_TAG_base_type, name = "int", encoding = DW_ATE_signed>>,
  my.mixed = [@a::@b, "café", -5 : i128, array<i16: 1, -2>, distinct[0]<>, tuple<si8, complex<f16>, tensor<*xbf16>>],
  my.words = dense<["a", "b"]> : tensor<2x!llvm.ptr>
} {
  // CHECK: @weights : memref<4xi32> = dense_resource<weights>
  // LLVM: @weights = {{.*}} [i32 1, i32 2, i32 3, i32 4]
  memref.global constant @weights : memref<4xi32> = dense_resource<weights>
  // CHECK: @few : memref<2x2xi32> = sparse<{{\[\[}}1, 0]], 100>
  memref.global constant @few : memref<2x2xi32> = sparse<[[1, 0]], [100]>
  memref.global constant @single : memref<i32> = dense_resource<thousand>

  // RESULT: 3107
  func.func @main() -> i32 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %weights = memref.get_global @weights : memref<4xi32>
    %few = memref.get_global @few : memref<2x2xi32>
    %single = memref.get_global @single : memref<i32>
    // CHECK: memref.subview %{{.*}}[%c2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>> loc("tail"("sum.py":3:4 to :9))
    %tail = memref.subview %weights[%c2] [2] [1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>> loc("tail"("sum.py":3:4 to :9))
    %hundred = memref.load %few[%c1, %c0] : memref<2x2xi32>
    %sum = scf.for %i = %c0 to %c2 step %c1 iter_args(%so_far = %hundred) -> i32 {
      %weight = memref.load %tail[%i] : memref<2xi32, strided<[1], offset: ?>>
      // CHECK: llvm.add %{{.*}} overflow<nsw> : i32 loc(callsite("add" at fused["a", "b"]))
      %next = llvm.add %so_far, %weight overflow<nsw> : i32 loc(callsite("add" at fused["a", "b"]))
      scf.yield %next : i32
    }
    cf.br ^finish(%sum : i32)
  ^finish(%total: i32):
    %thousand = memref.load %single[] : memref<i32>
    %row = arith.constant dense_resource<thousand> : vector<1xi32>
    %rows = arith.constant sparse<[[1, 2]], [1000]> : vector<2x3xi32>
    %a = vector.extract %row[0] : i32 from vector<1xi32>
    %b = vector.extract %rows[1, 2] : i32 from vector<2x3xi32>
    %ab = arith.addi %a, %b : i32
    %thousands = arith.addi %ab, %thousand : i32
    %result = arith.addi %total, %thousands : i32
    return %result : i32
  }
}

{-# dialect_resources: { builtin: { weights: "0x0400000001000000020000000300000004000000", thousand: "0x04000000E8030000" } } #-}
