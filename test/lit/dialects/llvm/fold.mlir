// RUN: memref-opt %s --canonicalize | FileCheck %s

!pair = !llvm.struct<(i32, array<2 x i32>)>

// CHECK-LABEL: @through_insertions
// CHECK-NEXT: %[[INNER:.*]] = llvm.extractvalue %arg2[1] : !llvm.array<2 x i32>
// CHECK-NEXT: llvm.add %arg1, %[[INNER]]
llvm.func @through_insertions(%s: !pair, %x: i32, %a: !llvm.array<2 x i32>) -> i32 {
  %0 = llvm.insertvalue %x, %s[0] : !pair
  %1 = llvm.insertvalue %a, %0[1] : !pair
  %2 = llvm.extractvalue %1[0] : !pair
  %3 = llvm.extractvalue %1[1, 1] : !pair
  %4 = llvm.add %2, %3 : i32
  llvm.return %4 : i32
}

// CHECK-LABEL: @partly_overwritten
// CHECK-NEXT: %[[NEW:.*]] = llvm.insertvalue
// CHECK-NEXT: llvm.extractvalue %[[NEW]][1]
llvm.func @partly_overwritten(%s: !pair, %x: i32) -> !llvm.array<2 x i32> {
  %0 = llvm.insertvalue %x, %s[1, 0] : !pair
  %1 = llvm.extractvalue %0[1] : !pair
  llvm.return %1 : !llvm.array<2 x i32>
}

// CHECK-LABEL: @constants
// CHECK-NEXT: %[[C:.*]] = llvm.mlir.constant(4335 : i32)
// CHECK-NEXT: llvm.return %[[C]]
llvm.func @constants() -> i32 {
  %byte = llvm.mlir.constant(-17 : i8) : i8
  %one = llvm.mlir.constant(1 : i32) : i32
  %twelve = llvm.mlir.constant(12 : index) : i32
  %0 = llvm.zext %byte : i8 to i32
  %1 = llvm.shl %one, %twelve : i32
  %2 = llvm.or %0, %1 : i32
  llvm.return %2 : i32
}

// CHECK-LABEL: @addresses
// CHECK-NEXT: %[[P:.*]] = llvm.getelementptr %arg0[3] : (!llvm.ptr)
// CHECK-NEXT: llvm.return %[[P]]
llvm.func @addresses(%p: !llvm.ptr) -> !llvm.ptr {
  %three = llvm.mlir.constant(3 : i64) : i64
  %0 = llvm.addrspacecast %p : !llvm.ptr to !llvm.ptr<1>
  %1 = llvm.addrspacecast %0 : !llvm.ptr<1> to !llvm.ptr
  %2 = llvm.getelementptr %1[0] : (!llvm.ptr) -> !llvm.ptr, f32
  %3 = llvm.getelementptr %2[%three] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  llvm.return %3 : !llvm.ptr
}

// CHECK-LABEL: @slot_is_not_null
// CHECK-NEXT: llvm.mlir.constant(false)
llvm.func @slot_is_not_null(%n: i32) -> i1 {
  %null = llvm.mlir.zero : !llvm.ptr
  %slot = llvm.alloca %n x i8 : (i32) -> !llvm.ptr
  %0 = llvm.icmp "eq" %null, %slot : !llvm.ptr
  llvm.return %0 : i1
}
