// RUN: memref-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: @constant_condition
// CHECK-NEXT: return %arg1
func.func @constant_condition(%a: i32, %b: i32) -> i32 {
  %no = arith.constant false
  cf.cond_br %no, ^exit(%a : i32), ^hop
^hop:
  cf.br ^exit(%b : i32)
^exit(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @same_target
// CHECK-NEXT: %0 = arith.select %arg0, %arg1, %arg2
// CHECK-NEXT: return %0
func.func @same_target(%c: i1, %a: i32, %b: i32) -> i32 {
  cf.cond_br %c, ^exit(%a : i32), ^exit(%b : i32)
^exit(%r: i32):
  return %r : i32
}

// CHECK-LABEL: @case_like_default
// CHECK-NEXT: cf.switch %arg0 : i8, [
// CHECK-NEXT:   default: ^bb1,
// CHECK-NEXT:   255: ^bb2
// CHECK-NEXT: ]
func.func @case_like_default(%k: i8, %a: i32, %b: i32) -> i32 {
  cf.switch %k : i8, [default: ^first, 3: ^first, -1: ^second]
^first:
  return %a : i32
^second:
  return %b : i32
}

// A counter that only counts itself goes, with its block argument.
// CHECK-LABEL: @dead_cycle
// CHECK-NOT: arith.addi
// CHECK: ^bb1:
func.func @dead_cycle(%c: i1, %start: i32) {
  cf.br ^loop(%start : i32)
^loop(%i: i32):
  %next = arith.addi %i, %start : i32
  cf.cond_br %c, ^loop(%next : i32), ^exit
^exit:
  return
}

// CHECK-LABEL: @known_callee
// CHECK-NEXT: call @same_target(%arg0, %arg1, %arg1)
func.func @known_callee(%c: i1, %a: i32) -> i32 {
  %f = func.constant @same_target : (i1, i32, i32) -> i32
  %r = func.call_indirect %f(%c, %a, %a) : (i1, i32, i32) -> i32
  return %r : i32
}
