// RUN: memref-opt %s --split-input-file --verify-diagnostics --ttir-allocate | FileCheck %s
// RUN: sed '/^[/][/] -----/,$d' %s > %t
// RUN: memref-opt %t --ttir-allocate="base=0xffffffffffff0001 alignment=16" | FileCheck %s --check-prefix=HIGH
// RUN: memref-opt %t --ttir-allocate="l1-capacity=294980" | FileCheck %s
// RUN: not memref-opt %t --ttir-allocate="l1-capacity=294979" 2>&1 | FileCheck %s --check-prefix=FULL
// RUN: not memref-opt %t --ttir-allocate="alignment=0" 2>&1 | FileCheck %s --check-prefix=OPTION

#l1 = #tt.memory_space<l1>
#dram = #tt.memory_space<dram>

// CHECK: @spaces
// CHECK-SAME: [#tt.arg_alloc<262144, 32768, l1>, #tt.arg_alloc<262144, 6, dram>, #tt.arg_alloc<294912, 33, l1>, #tt.arg_alloc<0, 16, system>, #tt.arg_alloc<0, 24, mmio>, #tt.arg_alloc<294976, 4, l1>]
// HIGH: [#tt.arg_alloc<18446744073709486096, 32768, l1>, #tt.arg_alloc<18446744073709486096, 6, dram>, #tt.arg_alloc<18446744073709518864, 33, l1>,
// FULL: [[@LINE+3]]:{{[0-9]+}}: error: argument #6, a memref<f32, #tt.memory_space<l1>>, overflows l1: it needs 4 bytes above address 294945, and the capacity is 294979
// OPTION: error: 'alignment' must be an integer from 1 to 2^64, not '0'
func.func @spaces(%a: memref<64x128xf32, #l1>, %n: index, %b: memref<3xbf16, #dram>, %c: memref<33xi1, #l1>,
                  %d: memref<4xf32>, %e: memref<3xindex, #tt.memory_space<mmio>>, %f: memref<f32, #l1>) {
  return
}

// Each function starts again, and a size covers all that the layout reaches, with the elements' padding.
// CHECK: @sizes
// CHECK-SAME: [#tt.arg_alloc<262144, 72, l1>, #tt.arg_alloc<262240, 32, l1>, #tt.arg_alloc<262272, 0, l1>, #tt.arg_alloc<0, 32, system>]
func.func @sizes(%a: memref<2x3xf32, strided<[10, 1], offset: 5>, #l1>, %b: memref<2xvector<3xf32>, #l1>,
                 %c: memref<0x4xf32, #l1>, %d: memref<2xcomplex<f64>>) {
  return
}

// CHECK: func.func private @declared(memref<*xf32>){{$}}
func.func private @declared(memref<*xf32>)

// -----

// expected-error @+1 {{argument #0, a memref<?xf32>, cannot be allocated, because its shape is dynamic}}
func.func @dynamic(%a: memref<?xf32>) { return }

// -----

// expected-error @+1 {{its type does not tell its size}}
func.func @strides(%a: memref<4xf32, strided<[?]>>) { return }

// -----

// expected-error @+1 {{overflows dram: it needs 18446744073709551616 bytes}}
func.func @huge(%a: memref<4294967296x4294967296xi8, #tt.memory_space<dram>>) { return }

// -----

// expected-error @+1 {{is in a memory space that is no #tt.memory_space}}
func.func @numbered(%a: memref<4xf32, 3>) { return }
