// RUN: memref-translate --mlir-to-llvmir %s | FileCheck %s
// RUN: memref-translate --mlir-to-llvmir -g %s | FileCheck %s --check-prefix=LINES

// CHECK: target datalayout = "e-
// CHECK: @text = private unnamed_addr constant [3 x i8] c"hi\00", align 4
llvm.mlir.global private unnamed_addr constant @text("hi\00") {alignment = 4}
// CHECK: @grid = global [2 x [2 x i32]] {{\[\[}}2 x i32] [i32 1, i32 -2], [2 x i32] [i32 3, i32 4]]
llvm.mlir.global @grid(dense<[[1, -2], [3, 4]]> : tensor<2x2xindex>) : !llvm.array<2 x array<2 x i32>>
// CHECK: @huge = internal global [2000000000 x float] zeroinitializer
llvm.mlir.global internal @huge(dense<0.0> : tensor<2000000000xf32>) : !llvm.array<2000000000 x f32>
// CHECK: @elsewhere = external addrspace(1) global i8
llvm.mlir.global @elsewhere() {addr_space = 1 : i32} : i8
// CHECK: @unset = private global i8 undef
llvm.mlir.global private @unset() : i8
// CHECK: @pair = global { ptr, i128 } { ptr @flags, i128 -18446744073709551617 }
llvm.mlir.global @pair() : !llvm.struct<(ptr, i128)> {
  %0 = llvm.mlir.undef : !llvm.struct<(ptr, i128)>
  %1 = llvm.mlir.addressof @flags : !llvm.ptr
  %2 = llvm.mlir.constant(-18446744073709551617 : i128) : i128
  %3 = llvm.insertvalue %1, %0[0] : !llvm.struct<(ptr, i128)>
  %4 = llvm.insertvalue %2, %3[1] : !llvm.struct<(ptr, i128)>
  llvm.return %4 : !llvm.struct<(ptr, i128)>
}

#domain = #llvm.alias_scope_domain<id = distinct[0]<>>
#scope = #llvm.alias_scope<id = distinct[1]<>, domain = #domain>

// CHECK: Function Attrs: cold noinline
// CHECK-NEXT: define internal fastcc void @flags(ptr noalias align 16 %0, i64 %1, i1 %2)
// CHECK-NEXT: add nuw nsw i64
// CHECK-NEXT: sdiv exact i64
// CHECK-NEXT: getelementptr inbounds float
// CHECK-NEXT: load volatile float, ptr %{{.*}}, align 2, !alias.scope ![[SCOPES:[0-9]+]]
// CHECK-NEXT: fmul nnan contract float
// CHECK-NEXT: store float {{.*}}, !noalias ![[SCOPES]], !nontemporal
// CHECK-NEXT: call void @llvm.assume(i1 %2){{$}}
// CHECK-NEXT: call void @llvm.assume(i1 true) [ "align"(ptr %0, i64 %1) ]
llvm.func internal fastcc @flags(%p: !llvm.ptr {llvm.noalias, llvm.align = 16}, %i: i64, %c: i1)
    attributes {no_inline, passthrough = ["cold"]} {
  // LINES: add nuw nsw i64 {{.*}}, !dbg ![[ADD:[0-9]+]]
  // LINES: ![[ADD]] = !DILocation(line: [[@LINE+1]], column: 8
  %0 = llvm.add %i, %i overflow<nsw, nuw> : i64
  %1 = llvm.sdiv exact %0, %i : i64
  %2 = llvm.getelementptr inbounds|nuw %p[%1] : (!llvm.ptr, i64) -> !llvm.ptr, f32
  %3 = llvm.load volatile %2 {alignment = 2, alias_scopes = [#scope]} : !llvm.ptr -> f32
  %4 = llvm.fmul %3, %3 {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
  llvm.store %4, %p {nontemporal, noalias_scopes = [#scope]} : f32, !llvm.ptr
  llvm.intr.assume %c ["align"(%p, %i : !llvm.ptr, i64), "separate_storage"(%p, %2 : !llvm.ptr, !llvm.ptr)] : i1
  llvm.return
}

// A descriptor that is only taken apart again is never built.
// CHECK-LABEL: define i64 @unpacked(ptr %0, i64 %1)
// CHECK-NEXT: ret i64 %1
llvm.func @unpacked(%p: !llvm.ptr, %n: i64) -> i64 {
  %0 = llvm.mlir.poison : !llvm.struct<(ptr, i64)>
  %1 = llvm.insertvalue %n, %0[1] : !llvm.struct<(ptr, i64)>
  %2 = llvm.insertvalue %p, %1[0] : !llvm.struct<(ptr, i64)>
  %3 = llvm.extractvalue %2[1] : !llvm.struct<(ptr, i64)>
  llvm.return %3 : i64
}

// LLVM 14 folds this to a constant expression that later versions do not read.
// CHECK-LABEL: define i64 @folded()
// CHECK-NEXT: urem i64 ptrtoint (ptr @text to i64), 7
llvm.func @folded() -> i64 {
  %0 = llvm.mlir.addressof @text : !llvm.ptr
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %2 = llvm.mlir.constant(7 : i64) : i64
  %3 = llvm.urem %1, %2 : i64
  llvm.return %3 : i64
}

// CHECK-LABEL: define void @hinted(
// CHECK: br i1 {{.*}}, !llvm.loop ![[LOOP:[0-9]+]]
// CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[ENABLE:[0-9]+]], ![[COUNT:[0-9]+]]}
// CHECK: ![[ENABLE]] = !{!"llvm.loop.vectorize.enable", i1 false}
// CHECK: ![[COUNT]] = !{!"llvm.loop.unroll.count", i32 4}
llvm.func @hinted(%c: i1) {
  llvm.br ^loop
^loop:
  llvm.cond_br %c, ^loop, ^exit
    {loop_annotation = #llvm.loop_annotation<vectorize = <disable = true>, unroll = <count = 4 : i32>>}
^exit:
  llvm.return
}
