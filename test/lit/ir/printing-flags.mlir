// RUN: memref-opt %s --mlir-print-debuginfo | FileCheck %s --check-prefix=LOC
// RUN: memref-opt %s --mlir-print-unique-ssa-ids --mlir-elide-elementsattrs-if-larger=3 \
// RUN:   --mlir-print-elementsattrs-with-hex-if-larger=2 | FileCheck %s

// The locations of arguments are defined before the module, and those of ops after it, the plainest first.
// LOC:      #loc2 = loc("argument")
// LOC-NEXT: module
// LOC:      @first(%arg0: i32 loc("argument"))
// LOC-NEXT:   arith.addi {{.*}} loc(#loc7)
// LOC-NEXT:   arith.addi {{.*}} loc(#loc3)
// LOC:      } loc(#loc)
// LOC-NEXT: #loc = loc("module")
// LOC-NEXT: #loc1 = loc(unknown)
// LOC-NEXT: #loc3 = loc("a")
// LOC-NEXT: #loc4 = loc("b")
// LOC-NEXT: #loc5 = loc("c":1:2)
// LOC-NEXT: #loc6 = loc("d")
// LOC-NEXT: #loc7 = loc(fused[#loc3, #loc4])
// LOC-NEXT: #loc8 = loc(callsite(#loc5 at #loc6))
// LOC-EMPTY:
// LOC-NEXT: {-#
// LOC-NEXT:   dialect_resources: {
// LOC-NEXT:     builtin: {
// LOC-NEXT:       used: "0x0100000007"
// LOC-NEXT:     }

// CHECK:      my.a = dense<[1, 2]>
// CHECK-SAME: my.b = dense<"0x010203">
// CHECK-SAME: my.c = dense_resource<__elided__> : vector<4xi8>
// CHECK-SAME: my.d = dense<1> : vector<9xi8>
// CHECK-SAME: my.e = dense_resource<used>
module attributes {
  my.a = dense<[1, 2]> : vector<2xi8>, my.b = dense<[1, 2, 3]> : vector<3xi8>, my.c = dense<[1, 2, 3, 4]> : vector<4xi8>,
  my.d = dense<1> : vector<9xi8>, my.e = dense_resource<used> : vector<1xi8>
} {
  // CHECK:      @first(%arg1: i32)
  // CHECK-NEXT:   %1 = arith.addi
  func.func @first(%x: i32 loc("argument")) {
    %0 = arith.addi %x, %x : i32 loc(fused["a", unknown, fused["b", "a"]])
    %1 = arith.addi %x, %x : i32 loc(fused["a", "a"])
    return loc(fused[])
  } loc(unknown)
  // CHECK:      @second(%arg0: i32)
  // CHECK-NEXT:   %0 = arith.addi
  func.func @second(%x: i32 loc("argument")) {
    %0 = arith.addi %x, %x : i32 loc(callsite("c":1:2 at "d"))
    return loc(unknown)
  } loc(unknown)
} loc("module")

{-#
  dialect_resources: { builtin: { used: "0x0100000007", unused: "0x0100000008" } },
  external_resources: { tool: { note: "dropped", flag: true } }
#-}
