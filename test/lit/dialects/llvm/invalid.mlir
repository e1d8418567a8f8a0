// RUN: memref-opt %s --split-input-file --verify-diagnostics

// expected-error @below {{cannot take or return memref<f32>}}
llvm.func @f(memref<f32>)

// -----

// expected-error @below {{expected a type with a size}}
llvm.func @f(!llvm.array<2 x void>)

// -----

// expected-error @below {{"s" already names}}
llvm.func @f(!llvm.struct<"s", (i8)>, !llvm.struct<"s", (i16)>)

// -----

// expected-error @below {{has no body}}
llvm.func internal @f()

// -----

// expected-error @below {{does not apply to i32}}
llvm.func @f(i32 {llvm.noalias})

// -----

// expected-error @below {{holds a string}}
llvm.mlir.global @g("abc") : !llvm.array<2 x i8>

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{does not fit its type}}
  %0 = llvm.mlir.constant(1.0 : f32) : f64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{does not fit its type}}
  %0 = llvm.mlir.constant(dense<1> : vector<2xi8>) : vector<3xi8>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{names @nobody}}
  %0 = llvm.mlir.addressof @nobody : !llvm.ptr
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{needs a result wider than i32}}
  %0 = llvm.sext %i : i32 to i16
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{use 'llvm.ptrtoint'}}
  %0 = llvm.bitcast %p : !llvm.ptr to i64
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{to be a constant}}
  %0 = llvm.getelementptr %p[0, %i] : (!llvm.ptr, i32) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{name member 1}}
  %0 = llvm.getelementptr %p[0, 1] : (!llvm.ptr) -> !llvm.ptr, !llvm.struct<(i8)>
  llvm.return
}

// -----

llvm.func @f(%s: !llvm.array<2 x i8>) {
  // expected-error @below {{has the position [2]}}
  %0 = llvm.extractvalue %s[2] : !llvm.array<2 x i8>
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{needs an alignment}}
  %0 = llvm.load %p atomic acquire : !llvm.ptr -> i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{needs floats for 'fadd'}}
  %0 = llvm.atomicrmw fadd %p, %i monotonic : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{writes nothing when it fails}}
  %0 = llvm.cmpxchg %p, %i, %i seq_cst release : !llvm.ptr, i32
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{passes i32 as argument #0}}
  llvm.call @f(%i, %i) : (i32, i32) -> ()
  llvm.return
}

// -----

llvm.func @f(%p: !llvm.ptr, %i: i32) {
  // expected-error @below {{returns 1 value}}
  llvm.return %i : i32
}
