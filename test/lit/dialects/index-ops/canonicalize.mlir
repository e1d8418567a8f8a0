// RUN: memref-opt %s --canonicalize | FileCheck %s

// CHECK-LABEL: func @depends_on_the_width
// CHECK: %[[HALF:.*]] = index.divu %idx4294967296, %idx2
// CHECK: return %idx4294967298, %[[HALF]]
func.func @depends_on_the_width() -> (index, index) {
  %large = index.constant 4294967296
  %two = index.constant 2
  %0 = index.add %large, %two
  %1 = index.divu %large, %two
  return %0, %1 : index, index
}

// CHECK-LABEL: func @comparisons
// CHECK: %[[SAME:.*]] = index.cmp eq(%arg0, %arg1)
// CHECK: %[[NEGATIVE:.*]] = index.cmp slt(%{{[0-9]+}}, %idx0)
// CHECK: return %true, %[[SAME]], %[[NEGATIVE]]
func.func @comparisons(%a: index, %b: index) -> (i1, i1, i1) {
  %zero = index.constant 0
  %one = index.constant 1
  %positive = index.maxs %a, %one
  %0 = index.cmp sgt(%positive, %zero)
  %difference = index.sub %a, %b
  %1 = index.cmp eq(%difference, %zero)
  %2 = index.cmp slt(%difference, %zero)
  return %0, %1, %2 : i1, i1, i1
}

// CHECK-LABEL: func @constants_gather
// CHECK: index.mul %arg0, %idx9
func.func @constants_gather(%a: index) -> index {
  %three = index.constant 3
  %0 = index.mul %three, %a
  %1 = index.mul %0, %three
  return %1 : index
}
