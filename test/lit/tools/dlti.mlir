// RUN: memref-opt %s --lower-to-llvm=index-bitwidth=32 --emit-bytecode | memref-opt | FileCheck %s
// CHECK: #dlti.dl_spec<index = 32 : i64, i64 = dense<64> : vector<2xi64>, !llvm.ptr = dense<64> : vector<4xi64>, "dlti.endianness" = "little">
// CHECK: llvm.func @f(i32)

// RUN: not memref-opt %s --lower-to-llvm 2>&1 | FileCheck %s --check-prefix=INDEX
// INDEX: declares the layout 'index = 32 : i64', but the target has an index of 64 bits
// RUN: sed s/little/big/ %s | not memref-opt --lower-to-llvm=index-bitwidth=32 2>&1 | FileCheck %s --check-prefix=ORDER
// ORDER: but the target is {{.*}}-endian

module attributes {dlti.dl_spec = #dlti.dl_spec<#dlti.dl_entry<index, 32>, i64 = dense<64> : vector<2xi64>,
    !llvm.ptr = dense<64> : vector<4xi64>, "dlti.endianness" = "little">} {
  func.func private @f(index)
}
