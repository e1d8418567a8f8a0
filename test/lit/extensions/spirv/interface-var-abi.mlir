// RUN: memref-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: memref-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic | memref-opt --split-input-file | FileCheck %s
// RUN: sed '/^[/][/] -----/,$d' %s | memref-opt --emit-bytecode | memref-opt | FileCheck %s

// CHECK: memref<4xf32, #spirv.storage_class<Uniform>> {spirv.interface_var_abi = #spirv.interface_var_abi<(4294967295, 16)>}
// CHECK-SAME: index {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>}
// CHECK-SAME: f16 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), UniformConstant>}
func.func private @f(
  memref<4xf32, #spirv.storage_class<Uniform>> {spirv.interface_var_abi = #spirv.interface_var_abi<(4294967295,0x10)>},
  index {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>},
  f16 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 0), UniformConstant>})

// -----

// expected-error @+1 {{gives argument #0 a storage class, which only a scalar can have}}
func.func private @f(vector<4xf32> {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1), StorageBuffer>})

// -----

// expected-error @+1 {{on result #0, but it belongs on a function's argument}}
func.func private @f() -> (i32 {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>})

// -----

// expected-error @+1 {{on itself, but it belongs on a function's argument}}
func.func private @f() attributes {spirv.interface_var_abi = #spirv.interface_var_abi<(0, 1)>}

// -----

// expected-error @+1 {{needs 'spirv.interface_var_abi' to be a #spirv.interface_var_abi}}
func.func private @f(i32 {spirv.interface_var_abi = 1})

// -----

// expected-error @+1 {{where SPIR-V has no such attribute}}
func.func private @f(i32 {spirv.binding = #spirv.interface_var_abi<(0, 1)>})

// -----

// expected-error @+1 {{'descriptorSet' must be an integer from 0 to 2^32 - 1}}
#a = #spirv.interface_var_abi<(4294967296, 1)>
