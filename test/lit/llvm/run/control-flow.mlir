// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines

llvm.func @printI64(i64)
llvm.func @printNewline()

llvm.func @show(%x: i64) {
  llvm.call @printI64(%x) : (i64) -> ()
  llvm.call @printNewline() : () -> ()
  llvm.return
}

// Several edges lead to one block, a value is used above its definition, and one block cannot be reached.
llvm.func @pick(%key: i64) -> i64 {
  llvm.br ^define
^use:
  %odd = llvm.trunc %key : i64 to i1
  llvm.cond_br %odd, ^exit(%ten : i64), ^exit(%twenty : i64)
^define:
  %ten = llvm.mlir.constant(10) : i64
  %twenty = llvm.mlir.constant(20) : i64
  llvm.switch %key : i64, ^use [-1: ^exit(%key : i64), 4: ^exit(%ten : i64)]
^dead:
  llvm.br ^exit(%key : i64)
^exit(%result: i64):
  llvm.return %result : i64
}

// More elements than one row of a splat holds.
llvm.mlir.global private constant @sevens(dense<7> : tensor<140000xi64>) : !llvm.array<140000 x i64>

!inner = !llvm.struct<(i64, i64)>
!outer = !llvm.struct<(i64, !inner)>

llvm.func @main() {
  // CHECK: 10
  %k0 = llvm.mlir.constant(1) : i64
  %r0 = llvm.call @pick(%k0) : (i64) -> i64
  llvm.call @show(%r0) : (i64) -> ()
  // CHECK-NEXT: 20
  %k1 = llvm.mlir.constant(2) : i64
  %r1 = llvm.call @pick(%k1) : (i64) -> i64
  llvm.call @show(%r1) : (i64) -> ()
  // CHECK-NEXT: -1
  %k2 = llvm.mlir.constant(-1) : i64
  %r2 = llvm.call @pick(%k2) : (i64) -> i64
  llvm.call @show(%r2) : (i64) -> ()
  // CHECK-NEXT: 10
  %k3 = llvm.mlir.constant(4) : i64
  %r3 = llvm.call @pick(%k3) : (i64) -> i64
  llvm.call @show(%r3) : (i64) -> ()

  // CHECK-NEXT: 7
  %table = llvm.mlir.addressof @sevens : !llvm.ptr
  %last = llvm.getelementptr %table[139999] : (!llvm.ptr) -> !llvm.ptr, i64
  %seven = llvm.load %last : !llvm.ptr -> i64
  llvm.call @show(%seven) : (i64) -> ()

  // A member that was inserted whole and then partly replaced.
  // CHECK-NEXT: 20
  // CHECK-NEXT: -1
  %a0 = llvm.mlir.zero : !inner
  %a1 = llvm.insertvalue %r1, %a0[0] : !inner
  %b0 = llvm.mlir.poison : !outer
  %b1 = llvm.insertvalue %a1, %b0[1] : !outer
  %a2 = llvm.extractvalue %b1[1] : !outer
  %first = llvm.extractvalue %a2[0] : !inner
  llvm.call @show(%first) : (i64) -> ()
  %b2 = llvm.insertvalue %r2, %b1[1, 1] : !outer
  %a3 = llvm.extractvalue %b2[1] : !outer
  %second = llvm.extractvalue %a3[1] : !inner
  llvm.call @show(%second) : (i64) -> ()
  llvm.return
}
