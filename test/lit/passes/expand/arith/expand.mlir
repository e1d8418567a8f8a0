// RUN: memref-opt %s --arith-expand='include-bf16 include-f8e8m0 include-f4e2m1' > %t
// RUN: FileCheck %s --check-prefix=IR < %t
// RUN: memref-run %t | FileCheck %s

// IR-NOT: arith.{{(ceildiv|floordiv|max|min|scaling|extf|truncf)}}
func.func @integers(%a: i32, %b: i32) {
  %0 = arith.ceildivsi %a, %b : i32
  %1 = arith.floordivsi %a, %b : i32
  %2 = arith.maxsi %a, %b : i32
  %3 = arith.maxui %a, %b : i32
  %all = vector.from_elements %0, %1, %2, %3 : vector<4xi32>
  vector.print %all : vector<4xi32>
  return
}

func.func @floats(%x: f32, %nan: f32, %scale: f32) {
  %0 = arith.maxnumf %nan, %x : f32
  %short = arith.truncf %x : f32 to bf16
  %1 = arith.extf %short : bf16 to f32
  %tiny = arith.scaling_truncf %x, %scale : f32, f32 to f4E2M1FN
  %2 = arith.scaling_extf %tiny, %scale : f4E2M1FN, f32 to f32
  %all = vector.from_elements %0, %1, %2 : vector<3xf32>
  vector.print %all : vector<3xf32>
  return
}

func.func @main() {
  // CHECK: ( -3, -4, 2, -7 )
  %a = arith.constant -7 : i32
  %b = arith.constant 2 : i32
  call @integers(%a, %b) : (i32, i32) -> ()
  // CHECK: ( -10.01, -10, -12 )
  %x = arith.constant -10.01 : f32
  %nan = arith.constant 0x7FC00000 : f32
  %scale = arith.constant 5.0 : f32
  call @floats(%x, %nan, %scale) : (f32, f32, f32) -> ()
  return
}
