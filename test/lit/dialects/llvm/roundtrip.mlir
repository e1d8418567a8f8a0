// The input is in printed form, so it must come back unchanged: directly, and by way of the generic form.
// RUN: grep -v -e '^//' -e '^$' %s > %t
// RUN: memref-opt %s | grep . | diff -b - %t
// RUN: memref-opt %s --mlir-print-op-generic | memref-opt | grep . | diff -b - %t

#alias_scope_domain = #llvm.alias_scope_domain<id = distinct[0]<>, description = "kernel">
#loop_unroll = #llvm.loop_unroll<count = 4 : i32>
#alias_scope = #llvm.alias_scope<id = "output", domain = #alias_scope_domain>
#loop_annotation = #llvm.loop_annotation<unroll = #loop_unroll, mustProgress = true>
module {
  llvm.mlir.global private thread_local unnamed_addr constant @greeting("hi\00") {addr_space = 0 : i32, alignment = 8 : i64}
  llvm.mlir.global external hidden @table(dense<[1, 2]> : tensor<2xi32>) {addr_space = 3 : i32} : !llvm.array<2 x i32>
  llvm.mlir.global internal @pointer() {addr_space = 0 : i32} : !llvm.ptr {
    %0 = llvm.mlir.addressof @greeting : !llvm.ptr
    llvm.return %0 : !llvm.ptr
  }
  llvm.func @types(!llvm.ptr<5>, !llvm.struct<packed (i8, array<2 x vector<4xf32>>)>, !llvm.struct<"node", (i32, ptr)>, !llvm.struct<"hidden", opaque>)
  llvm.func @printf(!llvm.ptr {llvm.nocapture}, ...) -> (i32 {llvm.noundef})
  llvm.func internal fastcc @arithmetic(%arg0: i32, %arg1: f32) -> i1 attributes {no_inline, passthrough = ["cold", ["key", "value"]]} {
    %0 = llvm.add %arg0, %arg0 overflow<nsw, nuw> : i32
    %1 = llvm.sdiv exact %0, %arg0 : i32
    %2 = llvm.or disjoint %1, %0 : i32
    %3 = llvm.zext nneg %2 : i32 to i64
    %4 = llvm.trunc %3 overflow<nuw> : i64 to i8
    %5 = llvm.fmul %arg1, %arg1 {fastmathFlags = #llvm.fastmath<nnan, contract>} : f32
    %6 = llvm.fcmp "une" %5, %arg1 : f32
    %7 = llvm.select %6, %0, %1 : i1, i32
    %8 = llvm.icmp "ult" %7, %0 : i32
    llvm.return %8 : i1
  }
  llvm.func @memory(%arg0: !llvm.ptr, %arg1: i64, %arg2: i1) {
    %0 = llvm.alloca %arg1 x !llvm.struct<(i32, array<4 x i64>)> {alignment = 16 : i64} : (i64) -> !llvm.ptr
    %1 = llvm.getelementptr inbounds|nuw %0[0, 1, %arg1] : (!llvm.ptr, i64) -> !llvm.ptr, !llvm.struct<(i32, array<4 x i64>)>
    %2 = llvm.load volatile %1 atomic syncscope("singlethread") acquire {alignment = 8 : i64} : !llvm.ptr -> i64
    llvm.store %2, %arg0 {alias_scopes = [#alias_scope], nontemporal} : i64, !llvm.ptr
    %3 = llvm.atomicrmw _xor %arg0, %2 acq_rel : !llvm.ptr, i64
    %4 = llvm.cmpxchg weak %arg0, %2, %3 seq_cst monotonic : !llvm.ptr, i64
    %5 = llvm.extractvalue %4[0] : !llvm.struct<(i64, i1)>
    %6 = llvm.insertvalue %5, %4[0] : !llvm.struct<(i64, i1)>
    llvm.fence release
    "llvm.intr.memcpy"(%0, %arg0, %arg1) <{isVolatile = false}> : (!llvm.ptr, !llvm.ptr, i64) -> ()
    llvm.intr.assume %arg2 ["align"(%arg0, %arg1 : !llvm.ptr, i64), "cold"()] : i1
    llvm.return
  }
  llvm.func @vectors(%arg0: !llvm.ptr, %arg1: vector<4xi1>, %arg2: i32) {
    %0 = llvm.intr.masked.load %arg0, %arg1 {alignment = 4 : i32} : (!llvm.ptr, vector<4xi1>) -> vector<4xf32>
    %1 = llvm.extractelement %0[%arg2 : i32] : vector<4xf32>
    %2 = llvm.insertelement %1, %0[%arg2 : i32] : vector<4xf32>
    %3 = llvm.shufflevector %0, %2 [7, -1, 0, 1] : vector<4xf32>
    %4 = llvm.intr.fma(%0, %2, %3) : (vector<4xf32>, vector<4xf32>, vector<4xf32>) -> vector<4xf32>
    llvm.intr.masked.store %4, %arg0, %arg1 {alignment = 4 : i32} : vector<4xf32>, vector<4xi1> into !llvm.ptr
    llvm.return
  }
  llvm.func @control(%arg0: !llvm.ptr, %arg1: i32, %arg2: i1) {
    %0 = llvm.call @printf(%arg0, %arg1) vararg(!llvm.func<i32 (ptr, ...)>) : (!llvm.ptr, i32) -> i32
    llvm.call fastcc tail %arg0(%0) : !llvm.ptr, (i32 {llvm.signext}) -> ()
    %1 = llvm.call_intrinsic "llvm.readcyclecounter"() : () -> i64
    llvm.switch %0 : i32, ^bb2 [
      -1: ^bb1(%arg1 : i32),
      2: ^bb2
    ]
  ^bb1(%2: i32):  // 2 preds: ^bb0, ^bb1
    llvm.cond_br %arg2 weights([9, 1]), ^bb1(%2 : i32), ^bb2 {loop_annotation = #loop_annotation}
  ^bb2:  // 3 preds: ^bb0, ^bb0, ^bb1
    llvm.unreachable
  }
}
