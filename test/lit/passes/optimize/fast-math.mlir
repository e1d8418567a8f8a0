// RUN: memref-opt %s --approximate-math | FileCheck %s --check-prefix=STRICT
// RUN: memref-opt %s --allow-fast-math --approximate-math | FileCheck %s --check-prefix=FAST
// RUN: memref-run %s --fast-math | FileCheck %s

// STRICT-LABEL: func.func @functions(
// STRICT: math.exp
// STRICT-NOT: math.log
// FAST-LABEL: func.func @functions(
// FAST-NOT: math.{{exp|log}}
// FAST: arith.addf {{.*}} fastmath<reassoc,nnan,nsz,arcp,contract,afn>
func.func @functions(%x: vector<2x2xf32>) -> vector<2x2xf32> attributes {no_inline} {
  %e = math.exp %x : vector<2x2xf32>
  %l = math.log %e fastmath<afn> : vector<2x2xf32>
  %sum = arith.addf %l, %e fastmath<nnan> : vector<2x2xf32>
  return %sum : vector<2x2xf32>
}

// CHECK: ( ( 1, 3.71828 ), ( -1.86466, -inf ) )
func.func @main() {
  %x = arith.constant dense<[[0.0, 1.0], [-2.0, 0xFF800000]]> : vector<2x2xf32>
  %y = call @functions(%x) : (vector<2x2xf32>) -> vector<2x2xf32>
  vector.print %y : vector<2x2xf32>
  return
}
