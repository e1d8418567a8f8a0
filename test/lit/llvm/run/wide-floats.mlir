// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines
// RUN: %if !aarch64 && !wasm32 %{ sed s/f128/f80/g %s | memref-run -O0 | FileCheck %s --match-full-lines %}

func.func @extremes(%x: f64, %y: f64) attributes {no_inline} {
  %a = arith.extf %x : f64 to f128
  %b = arith.extf %y : f64 to f128
  %least = arith.minimumf %a, %b : f128
  %both = vector.from_elements %a, %b : vector<2xf128>
  %greatest = vector.reduction <maximumf>, %both : vector<2xf128> into f128
  %pair = vector.from_elements %least, %greatest : vector<2xf128>
  %shown = arith.truncf %pair : vector<2xf128> to vector<2xf64>
  vector.print %shown : vector<2xf64>
  return
}

// The sum needs more bits than an f64 has.
func.func @narrowed_sum(%x: f64, %y: f64) attributes {no_inline} {
  %a = arith.extf %x : f64 to f128
  %b = arith.extf %y : f64 to f128
  %sum = arith.addf %a, %b : f128
  %narrow = arith.truncf %sum : f128 to bf16
  %shown = arith.extf %narrow : bf16 to f32
  vector.print %shown : f32
  return
}

func.func @main() {
  %zero = arith.constant 0.0 : f64
  %minus_zero = arith.constant -0.0 : f64
  %nan = arith.constant 0x7FF8000000000000 : f64
  %tie = arith.constant 257.0 : f64
  %odd_tie = arith.constant -259.0 : f64
  %tiny = arith.constant 1.0e-15 : f64
  // CHECK: ( -259, 257 )
  call @extremes(%tie, %odd_tie) : (f64, f64) -> ()
  // CHECK-NEXT: ( -0, 0 )
  call @extremes(%zero, %minus_zero) : (f64, f64) -> ()
  // CHECK-NEXT: ( nan, nan )
  call @extremes(%tie, %nan) : (f64, f64) -> ()

  // A bf16 has only the even numbers here. A tie goes to the multiple of four, and the least bit more decides otherwise.
  // CHECK-NEXT: 256
  call @narrowed_sum(%tie, %zero) : (f64, f64) -> ()
  // CHECK-NEXT: 258
  call @narrowed_sum(%tie, %tiny) : (f64, f64) -> ()
  // CHECK-NEXT: -260
  call @narrowed_sum(%odd_tie, %zero) : (f64, f64) -> ()
  // CHECK-NEXT: -258
  call @narrowed_sum(%odd_tie, %tiny) : (f64, f64) -> ()
  return
}
