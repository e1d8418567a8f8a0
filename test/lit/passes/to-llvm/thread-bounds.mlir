// UNSUPPORTED: wasm32
// RUN: memref-opt %s --thread-loops="threads=2 least-work=0" | memref-run -O0 | FileCheck %s
// RUN: memref-run %s -O3 | FileCheck %s

func.func @trips(%lower: index, %upper: index, %step: index) {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %trips = scf.parallel (%i) = (%lower) to (%upper) step (%step) init(%zero) -> i32 {
    scf.reduce(%one : i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }
  }
  vector.print %trips : i32
  return
}

func.func @main() {
  %least = arith.constant -9223372036854775808 : index
  %greatest = arith.constant 9223372036854775807 : index
  %quarter = arith.constant 4611686018427387904 : index
  %c5 = arith.constant 5 : index
  // CHECK: {{^}}1{{$}}
  call @trips(%c5, %quarter, %greatest) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}4{{$}}
  call @trips(%least, %greatest, %quarter) : (index, index, index) -> ()
  // CHECK-NEXT: {{^}}0{{$}}
  call @trips(%least, %least, %c5) : (index, index, index) -> ()
  return
}
