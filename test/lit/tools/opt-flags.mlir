// RUN: memref-opt %s -p 'builtin.module(canonicalize)' | FileCheck %s
// RUN: printf '\357\273\277-p "builtin.module(cse, canonicalize)"\r\n' > %t.flags && memref-opt @%t.flags %s | FileCheck %s
// CHECK: arith.constant 5 : i32
// RUN: echo @%t.self > %t.self && not memref-opt @%t.self 2>&1 | FileCheck %s --check-prefix=SELF
// SELF: includes itself

// RUN: echo 'func.func @g() { return }' | memref-opt --no-implicit-module --cse | FileCheck %s --check-prefix=BARE
// BARE-NOT: module
// BARE: {{^}}func.func @g
// RUN: not memref-opt %s --no-implicit-module 2>&1 | FileCheck %s --check-prefix=TWO
// TWO: error: without an implicit module, the file must hold one op, but it has 2

// RUN: memref-opt %s --mlir-print-debuginfo -o %t.text
// RUN: memref-opt %s --emit-bytecode --emit-bytecode-version=0 | memref-opt --mlir-print-debuginfo | diff - %t.text
// RUN: memref-opt %s --emit-bytecode --emit-bytecode-version=2 | memref-opt --mlir-print-debuginfo | diff - %t.text
// RUN: memref-opt %s --emit-bytecode --emit-bytecode-version=4 | memref-opt --mlir-print-debuginfo | diff - %t.text
// RUN: memref-opt %s --emit-bytecode --emit-bytecode-version=5 | memref-opt --mlir-print-debuginfo | diff - %t.text
// RUN: not memref-opt %s --emit-bytecode --emit-bytecode-version=7 2>&1 | FileCheck %s --check-prefix=VERSION
// VERSION: must be from 0 to 6

// RUN: memref-opt %s --mlir-elide-resource-strings-if-larger=20 | FileCheck %s --check-prefix=ELIDE
// ELIDE: small: "0x0400000001000000"
// ELIDE-NOT: large

// RUN: rm -rf %t.tree && memref-opt %s -p 'builtin.module(cse,func.func(cse,canonicalize))' --mlir-print-ir-after-all --mlir-print-ir-tree-dir=%t.tree
// RUN: FileCheck %s < %t.tree/builtin_module_no-symbol-name/func_func_five/0_1_canonicalize.mlir
// RUN: test -f %t.tree/builtin_module_no-symbol-name/func_func_.._up/0_0_cse.mlir

// RUN: not memref-opt %s --mem2reg 2>&1 | FileCheck %s --check-prefix=LACKED
// RUN: not memref-opt %s -p 'builtin.module(mem2reg)' 2>&1 | FileCheck %s --check-prefix=LACKED
// LACKED: 'mem2reg' is a pass of MLIR's that we do not have; --promote-scalars

// RUN: memref-opt --list-passes | FileCheck %s --check-prefix=KINDS
// KINDS: --cse {{.*}} [MLIR]
// KINDS: --lower-to-llvm {{.*}} [own]

// RUN: env COLUMNS=70 memref-opt --help | not grep '.\{71\}'

// RUN: echo 'func.func @f(%%m: memref<4xf32>) { memref.load %%m[0] : memref<4xf32> }' | not memref-opt 2>&1 | FileCheck %s --check-prefix=INDEX
// INDEX: 1:50: error: an index must be a value

func.func @five(%c: i1) -> i32 {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  cf.cond_br %c, ^sum(%two : i32), ^sum(%two : i32)
^sum(%x: i32):
  %sum = arith.addi %x, %three : i32
  return %sum : i32
}

func.func @"../up"() attributes {a = dense_resource<small> : tensor<1xi32>, b = dense_resource<large> : tensor<2xi32>} {
  return
}

{-# dialect_resources: { builtin: { small: "0x0400000001000000", large: "0x040000000100000002000000" } } #-}
