// RUN: memref-opt %s --allow-unregistered-dialect | FileCheck %s
// RUN: memref-opt %s --allow-unregistered-dialect --mlir-print-op-generic | memref-opt --allow-unregistered-dialect | FileCheck %s

// CHECK: #map = affine_map<(d0, d1)[s0] -> (d0 * 4 + d1 - s0 floordiv 2, d1 + d0 mod 4, d0 + d1 mod 4, d0 + s0, -(d0 + d1))>
// CHECK: #set = affine_set<(d0) : (d0 >= 0, -d0 + 4 >= 0)>
"x.affine"() {
  map = affine_map<(i, j)[n] -> (4 * i + j - n floordiv 2, j + (i - (i floordiv 4) * 4), i + j + (j floordiv 4) * -4, n + i, -(i + j))>,
  set = affine_set<(i) : (i >= 0, i <= 4)>
} : () -> ()

// Six digits where they are enough, all that the format needs where not, and else the bits.
// CHECK: [2.500000e+00, 0.699999988 : f32, 9.99999974E-6 : f32, 0x4996B438 : f32, 1.000000e+20, 3.14159265358979, -0.000000e+00]
"x.floats"() {a = [2.5, 0.7 : f32, 1.0e-5 : f32, 1234567.0 : f32, 1.0e20, 3.14159265358979, -0.0]} : () -> ()
// CHECK: [9.997550e-02 : f16, 1.000980e-01 : bf16, 1.500000e+00 : f128, 4.480000e+02 : f8E4M3FN, 0x7FC00000 : f32]
"x.formats"() {a = [0.1 : f16, 0.1 : bf16, 1.5 : f128, 448.0 : f8E4M3FN, 0x7FC00000 : f32]} : () -> ()

// CHECK: [-1 : i8, 255 : ui8, true, -9223372036854775808, 170141183460469231731687303715884105727 : i128]
"x.integers"() {a = [255 : i8, 255 : ui8, 1 : i1, -9223372036854775808, 0x7FFFFFFFFFFFFFFFFFFFFFFFFFFFFFFF : i128]} : () -> ()

// CHECK: {a = "tab\09\22\C3\A9\FF", b = @outer::@"not a name", "c d"}
"x.strings"() {"c d", b = @outer::@"not a name", a = "tab\t\"é\FF"} : () -> ()

// CHECK: a = dense<7> : vector<2x2xi16>, b = dense<[(1,2), (3,4)]> : tensor<2xcomplex<i8>>, c = dense<[1, 256]> : vector<2xi16>, d = array<i64: 9007199254740993, -2>
"x.dense"() {
  a = dense<[[7, 7], [7, 7]]> : vector<2x2xi16>,
  b = dense<[(1, 2), (3, 4)]> : tensor<2xcomplex<i8>>,
  c = dense<"0x01000001"> : vector<2xi16>,
  d = array<i64: 9007199254740993, -2>
} : () -> ()

// The identity layout and memory space 0 go without saying.
// CHECK: (memref<0x?xf32>, memref<4xi1, strided<[-1], offset: ?>, 3>, memref<*xindex>, (i32) -> (() -> ()), !x.thing<"a>b">)
"x.types"() : () -> (memref<0x?xf32, affine_map<(i, j) -> (i, j)>, 0>, memref<4 x i1, strided<[-1], offset: ?>, 3>, memref<*xindex>,
                     (i32) -> (() -> ()), !x.thing<"a>b">)
