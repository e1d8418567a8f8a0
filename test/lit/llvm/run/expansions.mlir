// What LLVM 14's builder lacks is spelt out in other instructions, which must compute the same.
// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines

llvm.func @main() {
  // -inf, a normal, a subnormal and a zero; the same with the other sign; a signalling and a quiet NaN.
  %kinds = llvm.mlir.constant(dense<[0xFF800000, -1.0, 0x80000001, -0.0, 0.0, 0x007FFFFF, 0x00800000, 0x7F800000, 0x7F800001, 0xFFC00000]> : vector<10xf32>) : vector<10xf32>
  // CHECK: ( 0, 0, 0, 0, 0, 0, 0, 0, 1, 1 )
  %class3 = "llvm.intr.is.fpclass"(%kinds) <{bit = 3 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %class3 : vector<10xi1>
  // CHECK-NEXT: ( 0, 1, 1, 1, 1, 1, 1, 0, 0, 0 )
  %class504 = "llvm.intr.is.fpclass"(%kinds) <{bit = 504 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %class504 : vector<10xi1>
  // CHECK-NEXT: ( 1, 0, 0, 0, 0, 0, 0, 1, 0, 0 )
  %class516 = "llvm.intr.is.fpclass"(%kinds) <{bit = 516 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %class516 : vector<10xi1>
  // CHECK-NEXT: ( 0, 1, 1, 0, 0, 0, 1, 0, 1, 0 )
  %class281 = "llvm.intr.is.fpclass"(%kinds) <{bit = 281 : i32}> : (vector<10xf32>) -> vector<10xi1>
  vector.print %class281 : vector<10xi1>

  // Between 2048 and 4096, f16 has only the even numbers. The last two overflow and underflow.
  %wide = llvm.mlir.constant(dense<[2049.0, -2049.0, 2050.5, -2051.5, 2052.0, 1.0e6, -1.0e-9]> : vector<7xf32>) : vector<7xf32>
  // CHECK-NEXT: ( 2048, -2048, 2050, -2052, 2052, inf, -0 )
  %tonearest = llvm.intr.experimental.constrained.fptrunc %wide tonearest ignore : vector<7xf32> to vector<7xf16>
  %tonearest32 = llvm.fpext %tonearest : vector<7xf16> to vector<7xf32>
  vector.print %tonearest32 : vector<7xf32>
  // CHECK-NEXT: ( 2050, -2050, 2050, -2052, 2052, inf, -0 )
  %tonearestaway = llvm.intr.experimental.constrained.fptrunc %wide tonearestaway ignore : vector<7xf32> to vector<7xf16>
  %tonearestaway32 = llvm.fpext %tonearestaway : vector<7xf16> to vector<7xf32>
  vector.print %tonearestaway32 : vector<7xf32>
  // CHECK-NEXT: ( 2048, -2048, 2050, -2050, 2052, 65504, -0 )
  %towardzero = llvm.intr.experimental.constrained.fptrunc %wide towardzero ignore : vector<7xf32> to vector<7xf16>
  %towardzero32 = llvm.fpext %towardzero : vector<7xf16> to vector<7xf32>
  vector.print %towardzero32 : vector<7xf32>
  // CHECK-NEXT: ( 2050, -2048, 2052, -2050, 2052, inf, -0 )
  %upward = llvm.intr.experimental.constrained.fptrunc %wide upward ignore : vector<7xf32> to vector<7xf16>
  %upward32 = llvm.fpext %upward : vector<7xf16> to vector<7xf32>
  vector.print %upward32 : vector<7xf32>
  // CHECK-NEXT: ( 2048, -2050, 2050, -2052, 2052, 65504, -5.96046e-08 )
  %downward = llvm.intr.experimental.constrained.fptrunc %wide downward ignore : vector<7xf32> to vector<7xf16>
  %downward32 = llvm.fpext %downward : vector<7xf16> to vector<7xf32>
  vector.print %downward32 : vector<7xf32>

  // Calls to libm, lane by lane.
  %three = llvm.mlir.constant(dense<[0.5, -1.0, 2.0]> : vector<3xf32>) : vector<3xf32>
  // CHECK-NEXT: ( 0.462117, -0.761594, 0.964028 )
  %tanh = llvm.intr.tanh(%three) : (vector<3xf32>) -> vector<3xf32>
  vector.print %tanh : vector<3xf32>
  // CHECK-NEXT: ( 4, -8, 16 )
  %power = llvm.mlir.constant(3 : i32) : i32
  %scaled = llvm.intr.ldexp(%three, %power) : (vector<3xf32>, i32) -> vector<3xf32>
  vector.print %scaled : vector<3xf32>

  // Reductions and shuffles.
  // CHECK-NEXT: 2
  %most = llvm.intr.vector.reduce.fmaximum(%three) : (vector<3xf32>) -> f32
  vector.print %most : f32
  // CHECK-NEXT: {{-?}}nan
  %least = llvm.intr.vector.reduce.fminimum(%kinds) : (vector<10xf32>) -> f32
  vector.print %least : f32
  // CHECK-NEXT: ( 0.5, 4, -1, -8, 2, 16 )
  %mixed = "llvm.intr.vector.interleave2"(%three, %scaled) : (vector<3xf32>, vector<3xf32>) -> vector<6xf32>
  vector.print %mixed : vector<6xf32>
  // CHECK-NEXT: ( 4, -8, 16 )
  %parts = "llvm.intr.vector.deinterleave2"(%mixed) : (vector<6xf32>) -> !llvm.struct<(vector<3xf32>, vector<3xf32>)>
  %odd = llvm.extractvalue %parts[1] : !llvm.struct<(vector<3xf32>, vector<3xf32>)>
  vector.print %odd : vector<3xf32>
  // CHECK-NEXT: ( -1, 0, 1 )
  %steps = llvm.intr.stepvector : vector<3xi32>
  %ones = llvm.mlir.constant(dense<1> : vector<3xi32>) : vector<3xi32>
  %order = llvm.intr.scmp(%steps, %ones) : (vector<3xi32>, vector<3xi32>) -> vector<3xi8>
  vector.print %order : vector<3xi8>

  // Atomics that become a loop. Each gives what the one before it stored.
  %slot = llvm.alloca %power x i32 : (i32) -> !llvm.ptr
  llvm.store %power, %slot : i32, !llvm.ptr
  // CHECK-NEXT: 3
  %uinc_wrap = llvm.atomicrmw uinc_wrap %slot, %power seq_cst : !llvm.ptr, i32
  vector.print %uinc_wrap : i32
  // CHECK-NEXT: 0
  %udec_wrap = llvm.atomicrmw udec_wrap %slot, %power seq_cst : !llvm.ptr, i32
  vector.print %udec_wrap : i32
  // CHECK-NEXT: 3
  %usub_cond = llvm.atomicrmw usub_cond %slot, %power seq_cst : !llvm.ptr, i32
  vector.print %usub_cond : i32
  // CHECK-NEXT: 0
  %usub_sat = llvm.atomicrmw usub_sat %slot, %power seq_cst : !llvm.ptr, i32
  vector.print %usub_sat : i32
  // CHECK-NEXT: 0
  %xchg = llvm.atomicrmw xchg %slot, %power seq_cst : !llvm.ptr, i32
  vector.print %xchg : i32
  // CHECK-NEXT: 2
  %tiny = llvm.atomicrmw fmaximum %slot, %most monotonic : !llvm.ptr, f32
  %stored = llvm.load %slot : !llvm.ptr -> f32
  vector.print %stored : f32
  llvm.return
}
