// RUN: memref-opt %s --lower-to-llvm --split-input-file --verify-diagnostics --allow-unregistered-dialect

func.func @unknown() {
  // expected-error @below {{'other.op' is not an op that this compiler knows}}
  "other.op"() : () -> ()
  return
}

// -----

func.func @space() {
  // expected-error @below {{whose memory space is not the number of an LLVM address space}}
  %m = memref.alloc() : memref<4xf32, "fast">
  return
}

// -----

func.func @cast(%x: f32) -> i32 {
  // expected-error @below {{from f32 to i32 is left over}}
  %y = builtin.unrealized_conversion_cast %x : f32 to i32
  return %y : i32
}

// -----

func.func @bare(%fixed: memref<4xf32>,
                // expected-error @below {{argument #1 of @bare is memref<?xf32>, but a bare pointer}}
                %dynamic: memref<?xf32>) attributes {llvm.bareptr} {
  return
}
