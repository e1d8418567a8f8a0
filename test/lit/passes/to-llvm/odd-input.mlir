// RUN: memref-opt --lower-to-llvm --split-input-file --verify-diagnostics %s

func.func @rows(%v: vector<2147483647x4xi8>) -> vector<2147483647x4xi16> {
  // expected-error @+1 {{a vector can be lowered only up to 65536 elements}}
  %0 = arith.extsi %v : vector<2147483647x4xi8> to vector<2147483647x4xi16>
  return %0 : vector<2147483647x4xi16>
}

// -----

func.func @lanes(%x: f32) -> vector<1000000x1000000xf32> {
  // expected-error @+1 {{a vector can be lowered only up to 65536 elements}}
  %0 = vector.broadcast %x : f32 to vector<1000000x1000000xf32>
  return %0 : vector<1000000x1000000xf32>
}

// -----

// expected-error @+1 {{becomes an 'llvm.func', which needs 'alignment' to be an i64 attribute}}
func.func private @f() attributes {alignment = "wide"}

// -----

// expected-error @+1 {{cannot take or return index}}
"llvm.func"() <{function_type = !llvm.func<void (index)>, sym_name = "f"}> ({}) : () -> ()

// -----

func.func private @cbrt()
func.func @f(%x: f64) -> f64 {
  // expected-error @+1 {{needs the C library's 'cbrt', but the module gives that name another type}}
  %0 = math.cbrt %x : f64
  return %0 : f64
}

// -----

func.func @f(%x: si32) -> si32 {
  // expected-error @+1 {{reduces si32, but arith has only signless integers}}
  %0 = affine.parallel (%i) = (0) to (4) reduce ("maxs") -> si32 {
    affine.yield %x : si32
  }
  return %0 : si32
}

// -----

// expected-error @+1 {{!llvm.void}}
func.func private @f(!llvm.void)

// -----

func.func @f(%m: memref<?xi32>) -> memref<?xf32, 1> {
  // expected-error @+1 {{'arith.bitcast'}}
  %0 = arith.bitcast %m : memref<?xi32> to memref<?xf32, 1>
  return %0 : memref<?xf32, 1>
}

// -----

// expected-error @+1 {{whose layout divides by a number that is not positive}}
memref.global @by_zero : memref<2xi32, affine_map<(i) -> (i floordiv 2, i mod 0)>> = dense<[1, 2]>

// -----

// expected-error @+1 {{whose layout divides by a number that is not positive}}
func.func @by_minus_one(%m: memref<2xi32, affine_map<(i) -> (i floordiv -1)>>) {
  return
}

// -----

// expected-error @+1 {{spreads its initial value over more than 256 MiB, which is the limit}}
memref.global @sparse : memref<2xi32, affine_map<(i) -> (i mod 1099511627776)>> = dense<[1, 2]>

// -----

// expected-error @+1 {{over more than 2^53 - 1 elements, which is the limit}}
memref.global @vast : memref<2xi32, affine_map<(i) -> (i mod 1099511627776, i mod 1099511627776)>> = dense<1>

// -----

func.func @long_erf(%v: vector<2147483647xf32>) {
  // expected-error @+1 {{a vector can be lowered only up to 65536 elements}}
  %0 = math.erf %v : vector<2147483647xf32>
  return
}
