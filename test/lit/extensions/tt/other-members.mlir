// What the real dialects have beyond ours is carried along like the members of any unregistered dialect.
// RUN: memref-opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: not memref-opt %s 2>&1 | FileCheck %s --check-prefix=STRICT

// STRICT: error: !tt.tile is not known
// CHECK: @f(%arg0: tuple<!tt.tile<32x32, f32>, memref<f32, #tt.memory_space<l1>>>) attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>}
// CHECK: "ttir.await"(%arg0)
func.func @f(%a: tuple<!tt.tile<32x32, f32>, memref<f32, #tt<memory_space<l1>>>>) attributes {spirv.entry_point_abi = #spirv.entry_point_abi<workgroup_size = [1, 1, 1]>} {
  "ttir.await"(%a) : (tuple<!tt.tile<32x32, f32>, memref<f32, #tt.memory_space<l1>>>) -> ()
  return
}
