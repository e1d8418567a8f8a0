// RUN: memref-run %s -O0 | FileCheck %s --match-full-lines
// RUN: memref-run %s -O3 | FileCheck %s --match-full-lines

memref.global @ones : memref<64xi32> = dense<1>

func.func @count(%n: index) attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %ones = memref.get_global @ones : memref<64xi32>
  %zeros = arith.constant dense<0> : vector<32xi32>
  %mask = vector.create_mask %n : vector<32xi1>
  %some = vector.maskedload %ones[%c0], %mask, %zeros : memref<64xi32>, vector<32xi1>, vector<32xi32> into vector<32xi32>
  %count = vector.reduction <add>, %some : vector<32xi32> into i32
  vector.print %count : i32 punctuation <comma>

  %wider = vector.create_mask %n : vector<64xi1>
  %bits = vector.bitcast %wider : vector<64xi1> to vector<1xi64>
  %all = vector.reduction <and>, %wider : vector<64xi1> into i1
  vector.print %bits : vector<1xi64> punctuation <comma>
  vector.print %all : i1
  return
}

func.func @main() {
  %few = arith.constant 19 : index
  %many = arith.constant 64 : index
  // CHECK: 19, ( 524287 ), 0
  call @count(%few) : (index) -> ()
  // CHECK-NEXT: 32, ( -1 ), 1
  call @count(%many) : (index) -> ()
  return
}
