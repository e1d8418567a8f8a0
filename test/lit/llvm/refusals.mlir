// RUN: not memref-translate --mlir-to-llvmir --split-input-file %s 2>&1 | FileCheck %s

// CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}'func.func' is not lowered to the llvm dialect yet: run --convert-func-to-llvm, or 'memref-opt --lower-to-llvm'
func.func private @f()

// -----

// The op that needs a pass is named, and not the cast before it.
llvm.func @f(%d: !llvm.struct<(ptr, ptr, i64)>) {
  %0 = builtin.unrealized_conversion_cast %d : !llvm.struct<(ptr, ptr, i64)> to memref<f32>
  // CHECK: kernel.mlir:7:3: error: 'memref.load' {{.*}} run --finalize-memref-to-llvm
  %1 = memref.load %0[] : memref<f32> loc("kernel.mlir":7:3)
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}from i32 to index is left from a partial lowering: run --reconcile-unrealized-casts
  %0 = builtin.unrealized_conversion_cast %i : i32 to index
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}cannot turn i32 into i64
  %0 = llvm.trunc %i : i32 to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}cannot turn vector<2xf32> into i32
  %0 = llvm.bitcast %v : vector<2xf32> to i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}cannot turn vector<2xf32> into i32
  %0 = llvm.fptosi %v : vector<2xf32> to i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}picks element 4
  %0 = llvm.shufflevector %v, %v [4] : vector<2xf32>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}cannot give !llvm.ptr<1>
  %0 = llvm.getelementptr %p[%i] : (!llvm.ptr, i32) -> !llvm.ptr<1>, i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}needs the size of
  %0 = llvm.alloca %i x !llvm.struct<"s", opaque> : (i32) -> !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}uses index, which has no counterpart
  %0 = llvm.mlir.undef : !llvm.struct<(index)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}needs an alignment that is a power of two
  %0 = llvm.load %p {alignment = 3} : !llvm.ptr -> i8
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}needs 'llvm.sqrt' as !llvm.func<f32 (i32)>
  %0 = llvm.call_intrinsic "llvm.sqrt"(%i) : (i32) -> f32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32, %v: vector<2xf32>) {
  // CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}has constraints that do not fit
  llvm.inline_asm "nop", "=r" : () -> ()
  llvm.return
}

// -----

// CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}has a value that does not fit its type
llvm.mlir.global @g(1.0 : f32) : i8

// -----

// CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}which is the limit for LLVM IR as text
llvm.mlir.global @g(dense<1> : tensor<2000000000xi8>) : !llvm.array<2000000000 x i8>

// -----

llvm.mlir.global @g() : i64 {
  %0 = llvm.mlir.addressof @g : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  // CHECK: refusals.mlir:[[@LINE+1]]:8: error: 'llvm.mul' cannot be computed before the program runs
  %2 = llvm.mul %1, %1 : i64
  llvm.return %2 : i64
}

// -----

// CHECK: refusals.mlir:[[@LINE+1]]:1: error: 'llvm.func' does not pass LLVM's verifier: {{.*}}prefetch
llvm.func @f(%p: !llvm.ptr) {
  "llvm.intr.prefetch"(%p) <{cache = 1 : i32, hint = 9 : i32, rw = 0 : i32}> : (!llvm.ptr) -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr) {
  // CHECK: refusals.mlir:[[@LINE+1]]:3: error: 'llvm.intr.vastart' must be in a variadic function
  llvm.intr.vastart %p : !llvm.ptr
  llvm.return
}

// -----

// CHECK: refusals.mlir:[[@LINE+1]]:{{[0-9]+}}: error: {{.*}}by value, but its size is not known
llvm.func @f(!llvm.struct<"hidden", opaque>)
