// RUN: memref-run -O0 %s | FileCheck %s
// RUN: memref-run -O3 %s | FileCheck %s

func.func @library(%tiny: f32, %halves: vector<2x2xf16>, %short: bf16) {
  // CHECK: 1e-20
  // CHECK-NEXT: 1e-20
  %0 = math.log1p %tiny : f32
  vector.print %0 : f32
  %1 = math.expm1 %tiny : f32
  vector.print %1 : f32
  // CHECK-NEXT: ( ( 1, 2 ), ( -3, 0.5 ) )
  %2 = math.cbrt %halves : vector<2x2xf16>
  %wide = arith.extf %2 : vector<2x2xf16> to vector<2x2xf32>
  vector.print %wide : vector<2x2xf32>
  // CHECK-NEXT: 0.84375
  %3 = math.erf %short : bf16
  %float = arith.extf %3 : bf16 to f32
  vector.print %float : f32
  return
}

func.func @powers(%bases: vector<4xi32>, %powers: vector<4xi32>, %x: f32, %huge: i64) {
  // CHECK-NEXT: ( 81, -1, 0, 1 )
  %0 = math.ipowi %bases, %powers : vector<4xi32>
  vector.print %0 : vector<4xi32>
  // CHECK-NEXT: ( 81, -1, 0.25, 1 )
  %floats = arith.sitofp %bases : vector<4xi32> to vector<4xf32>
  %1 = math.fpowi %floats, %powers : vector<4xf32>, vector<4xi32>
  vector.print %1 : vector<4xf32>
  // CHECK-NEXT: -1
  %2 = math.fpowi %x, %huge : f32, i64
  vector.print %2 : f32
  return
}

func.func @several_results(%angles: vector<2x1xf32>, %words: vector<2x1xi8>) {
  // CHECK-NEXT: ( ( 0 ), ( 0.841471 ) )
  // CHECK-NEXT: ( ( 0.841471 ), ( 0.841471 ) )
  %sin, %cos = math.sincos %angles : vector<2x1xf32>
  vector.print %sin : vector<2x1xf32>
  %limit = arith.constant dense<0.841471> : vector<2x1xf32>
  %clamped = math.clampf %cos to [%limit, %limit] : vector<2x1xf32>
  vector.print %clamped : vector<2x1xf32>
  // CHECK-NEXT: ( ( 39 ), ( 0 ) )
  %low, %high = arith.mulsi_extended %words, %words : vector<2x1xi8>
  vector.print %high : vector<2x1xi8>
  return
}

func.func @main() {
  %tiny = arith.constant 1.0e-20 : f32
  %halves = arith.constant dense<[[1.0, 8.0], [-27.0, 0.125]]> : vector<2x2xf16>
  %short = arith.constant 1.0 : bf16
  call @library(%tiny, %halves, %short) : (f32, vector<2x2xf16>, bf16) -> ()

  %bases = arith.constant dense<[-3, -1, 2, 0]> : vector<4xi32>
  %powers = arith.constant dense<[4, -5, -2, 0]> : vector<4xi32>
  %x = arith.constant -1.0 : f32
  %huge = arith.constant 9223372036854775807 : i64
  call @powers(%bases, %powers, %x, %huge) : (vector<4xi32>, vector<4xi32>, f32, i64) -> ()

  %angles = arith.constant dense<[[0.0], [1.0]]> : vector<2x1xf32>
  %words = arith.constant dense<[[100], [-1]]> : vector<2x1xi8>
  call @several_results(%angles, %words) : (vector<2x1xf32>, vector<2x1xi8>) -> ()

  // CHECK-NEXT: ( 1.10156, -3 )
  %constants = arith.constant dense<[1.1, -3.0]> : vector<2xf32>
  %rounded = arith.truncf %constants : vector<2xf32> to vector<2xbf16>
  %back = arith.extf %rounded : vector<2xbf16> to vector<2xf32>
  vector.print %back : vector<2xf32>
  // CHECK-NEXT: 1.09375
  %constant = arith.constant 1.1 : f64
  %down = arith.truncf %constant downward : f64 to bf16
  %float = arith.extf %down : bf16 to f32
  vector.print %float : f32
  return
}
