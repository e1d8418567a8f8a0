// RUN: memref-opt %s --split-input-file --verify-diagnostics
// RUN: echo 'llvm.mlir.global @g(dense_resource<gone> : tensor<2xi8>) : !llvm.array<2 x i8>' \
// RUN:   | not memref-translate --mlir-to-llvmir 2>&1 | FileCheck %s
// CHECK: <stdin>:1:1: error: 'llvm.mlir.global' has a value that needs the resource 'gone', whose data is not in the file

// expected-error@+1 {{index #1 lies outside tensor<2x2xi8>}}
module attributes {my.a = sparse<[[0, 1], [2, 0]], [1, 2]> : tensor<2x2xi8>} {}

// -----
// expected-error@+1 {{need indices of shape [2, 2], not [1, 2]}}
module attributes {my.a = sparse<[[0, 1]], [1, 2]> : tensor<2x2xi8>} {}

// -----
// expected-error@+1 {{these elements are not of type i8}}
module attributes {my.a = dense<["a", "b"]> : tensor<2xi8>} {}

// -----
// expected-error@+1 {{its alignment, which is a power of two}}
{-# dialect_resources: { builtin: { blob: "0x0300000001" } } #-}

// -----
// expected-error@+1 {{distinct[0] already holds 1 : i64}}
module attributes {my.a = [distinct[0]<1>, distinct[0]<2>]} {}
