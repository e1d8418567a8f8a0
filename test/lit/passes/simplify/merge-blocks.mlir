// RUN: memref-opt %s --canonicalize=region-simplify=aggressive | FileCheck %s

// CHECK-LABEL: @llvm_branch_cannot_carry_an_index
// CHECK: llvm.cond_br %arg1, ^bb1, ^bb2
func.func @llvm_branch_cannot_carry_an_index(%m: memref<2xi32>, %c: i1, %x: i32, %i: index, %j: index) {
  llvm.cond_br %c, ^left, ^right
^left:
  memref.store %x, %m[%i] : memref<2xi32>
  return
^right:
  memref.store %x, %m[%j] : memref<2xi32>
  return
}

// CHECK-LABEL: @llvm_branch_carries_an_integer
// CHECK: llvm.cond_br %arg1, ^bb1(%arg2 : i32), ^bb1(%arg3 : i32)
func.func @llvm_branch_carries_an_integer(%m: memref<i32>, %c: i1, %x: i32, %y: i32) {
  llvm.cond_br %c, ^left, ^right
^left:
  memref.store %x, %m[] : memref<i32>
  return
^right:
  memref.store %y, %m[] : memref<i32>
  return
}

// CHECK-LABEL: @llvm_switch_cannot_carry_a_memref
// CHECK: llvm.switch %arg2 : i32, ^bb1 [
// CHECK-NEXT: 0: ^bb2{{$}}
func.func @llvm_switch_cannot_carry_a_memref(%a: memref<i32>, %b: memref<i32>, %x: i32) {
  llvm.switch %x : i32, ^left [0: ^right]
^left:
  memref.store %x, %a[] : memref<i32>
  return
^right:
  memref.store %x, %b[] : memref<i32>
  return
}

// The argument of an inner block would be no affine index.
// CHECK-LABEL: @affine_index
// CHECK: affine.store
// CHECK: affine.store
func.func @affine_index(%m: memref<2xi32>, %c: i1, %x: i32) {
  affine.for %i = 0 to 2 {
    affine.for %j = 0 to 2 {
      scf.execute_region {
        cf.cond_br %c, ^left, ^right
      ^left:
        affine.store %x, %m[%i] : memref<2xi32>
        scf.yield
      ^right:
        affine.store %x, %m[%j] : memref<2xi32>
        scf.yield
      }
    }
  }
  return
}
