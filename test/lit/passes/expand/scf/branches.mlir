// RUN: not memref-opt %s --split-input-file --convert-scf-to-cf 2>%t | FileCheck %s
// RUN: FileCheck %s --check-prefix=ERROR < %t

// CHECK-LABEL: func @for
// CHECK-NEXT: cf.br ^bb1(%arg0, %arg2 : index, f32)
// CHECK-NEXT: ^bb1(%[[I:.*]]: index, %[[A:.*]]: f32):
// CHECK-NEXT: %[[MORE:.*]] = arith.cmpi ult, %[[I]], %arg1
// CHECK-NEXT: cf.cond_br %[[MORE]], ^bb2, ^bb3
// CHECK: %[[SUM:.*]] = arith.addf
// CHECK-NEXT: %[[NEXT:.*]] = arith.addi %[[I]], %arg1
// CHECK-NEXT: cf.br ^bb1(%[[NEXT]], %[[SUM]] : index, f32) {llvm.loop_annotation = #loop_annotation}
// CHECK: return %[[A]]
func.func @for(%m: index, %n: index, %x: f32) -> f32 {
  %r = scf.for unsigned %i = %m to %n step %n iter_args(%a = %x) -> f32 {
    %sum = arith.addf %a, %a : f32
    scf.yield %sum : f32
  } {llvm.loop_annotation = #llvm.loop_annotation<mustProgress = true>, other}
  return %r : f32
}

// CHECK-LABEL: func @do_while
// CHECK: ^bb1(%[[A:.*]]: f32):
// CHECK-NEXT: cf.cond_br %arg0, ^bb1(%[[A]] : f32), ^bb2
func.func @do_while(%c: i1, %x: f32) {
  %r = scf.while (%a = %x) : (f32) -> f32 { scf.condition(%c) %a : f32 } do { ^bb0(%b: f32): scf.yield %b : f32 }
  return
}

// CHECK-LABEL: func @switch
// CHECK-NEXT: arith.index_cast %arg0 : index to i64
// CHECK: 4294967297: ^bb1
func.func @switch(%n: index) {
  scf.index_switch %n case 4294967297 { scf.yield } default {}
  return
}

// -----
func.func @no_room(%c: i1) {
  affine.for %i = 0 to 4 {
    // ERROR: error: 'scf.if' cannot become branches inside 'affine.for', which holds one block; lower that op first
    scf.if %c {}
  }
  return
}
