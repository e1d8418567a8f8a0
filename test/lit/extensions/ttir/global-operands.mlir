// RUN: sed '/^[/][/] -----/,$d' %s > %t
// RUN: memref-opt %t --mlir-print-op-generic | FileCheck %s --check-prefix=GENERIC
// RUN: memref-opt %t --mlir-print-op-generic | memref-opt --cse | FileCheck %s
// RUN: memref-opt %t --emit-bytecode | memref-opt --cse | FileCheck %s
// RUN: memref-opt %s --split-input-file --verify-diagnostics --lower-to-llvm=use-bare-ptr-memref-call-conv | FileCheck %s --check-prefix=LLVM
// RUN: memref-compile %t -o %t.o --header %t.h
// RUN: FileCheck %s --check-prefix=HEADER < %t.h

// GENERIC: "ttir.get_global_operand"() <{operand_index = 7 : i64}> : () -> memref<2x4xf32, #tt.memory_space<l1>>

// CHECK: ttir.get_global_operand(7) : memref<2x4xf32, #tt.memory_space<l1>>
// CHECK-NEXT: ttir.get_global_operand(2) : memref<4xf32>
// CHECK-NOT: ttir.get_global_operand

// LLVM: llvm.func @kernel(%arg0: i64, %arg1: !llvm.ptr, %arg2: !llvm.ptr)

// HEADER: @kernel(%i: index, memref<4xf32>, memref<2x4xf32, #tt.memory_space<l1>>)
// HEADER-NEXT: void _mlir_ciface_kernel(int64_t i, const {{.*1.*}}*arg1, const {{.*2.*}}*arg2);
func.func @kernel(%i: index) {
  %dst = ttir.get_global_operand(7) : memref<2x4xf32, #tt.memory_space<l1>>
  %src = ttir.get_global_operand(2) : memref<4xf32>
  %again = ttir.get_global_operand(7) : memref<2x4xf32, #tt.memory_space<l1>>
  %x = memref.load %src[%i] : memref<4xf32>
  memref.store %x, %dst[%i, %i] : memref<2x4xf32, #tt.memory_space<l1>>
  memref.store %x, %again[%i, %i] : memref<2x4xf32, #tt.memory_space<l1>>
  return
}

// -----

// expected-error @+1 {{must be inside a 'func.func'}}
%a = ttir.get_global_operand(0) : memref<4xf32>

// -----

func.func @negative() {
  // expected-error @+1 {{needs 'operand_index' to be an i64 from 0}}
  %a = ttir.get_global_operand(-1) : memref<4xf32>
  return
}

// -----

func.func @scalar() {
  // expected-error @+1 {{a memref of rank 1 or more}}
  %a = ttir.get_global_operand(0) : memref<f32>
  return
}

// -----

func.func @two_types() {
  // expected-note @+1 {{it is memref<4xf32> here}}
  %a = ttir.get_global_operand(0) : memref<4xf32>
  // expected-error @+1 {{gives operand 0 a second type, memref<4xi32>}}
  %b = ttir.get_global_operand(0) : memref<4xi32>
  return
}

// -----

func.func @indirect() {
  %a = ttir.get_global_operand(0) : memref<4xf32>
  // expected-error @+1 {{must be called directly}}
  %f = func.constant @indirect : () -> ()
  return
}
