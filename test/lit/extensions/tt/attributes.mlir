// RUN: memref-opt %s --split-input-file --verify-diagnostics | FileCheck %s
// RUN: memref-opt %s --split-input-file --verify-diagnostics --mlir-print-op-generic | memref-opt --split-input-file | FileCheck %s
// RUN: sed '/^[/][/] -----/,$d' %s | memref-opt --emit-bytecode | memref-opt | FileCheck %s

// CHECK: @spaces(memref<2xf32, #tt.memory_space<system>>, memref<2xf32, #tt.memory_space<mmio>>, memref<2xf32, #tt.memory_space<dram>>, memref<*xf32, #tt.memory_space<l1>>)
#l1 = #tt.memory_space<l1>
func.func private @spaces(memref<2xf32, #tt.memory_space<system>>, memref<2xf32, #tt.memory_space<mmio>>, memref<2xf32, #tt<memory_space<dram>>>, memref<*xf32, #l1>)

// CHECK: tt.arg_alloc = [#tt.arg_alloc<262144, 32768, l1>, #tt.arg_alloc<18446744073709551615, 9007199254740993, dram>]
func.func private @exact(memref<1xi8>, i32, memref<1xi8>) attributes {tt.arg_alloc = [#tt.arg_alloc<0x40000,32768,l1>, #tt.arg_alloc<18446744073709551615, 9007199254740993, dram>]}

// -----

// expected-error @+1 {{'address' must be an integer from 0 to 2^64 - 1}}
#a = #tt.arg_alloc<18446744073709551616, 1, l1>

// -----

// expected-error @+1 {{'size' must be an integer from 0 to 2^64 - 1}}
#a = #tt.arg_alloc<0, -1, l1>

// -----

// expected-error @+1 {{'l2' is not a memory space}}
#a = #tt.memory_space<l2>

// -----

// expected-error @+1 {{has more entries in 'tt.arg_alloc' than it has memref arguments}}
func.func private @f(i32) attributes {tt.arg_alloc = [#tt.arg_alloc<0, 1, l1>]}

// -----

// expected-error @+1 {{needs 'tt.arg_alloc' to be an array, each element a #tt.arg_alloc}}
func.func private @f(memref<1xi8>) attributes {tt.arg_alloc = [1]}

// -----

// expected-error @+1 {{it belongs on a function}}
module attributes {tt.arg_alloc = []} {}
