// RUN: memref-opt -canonicalize --mlir-disable-threading - < %s | FileCheck %s
// RUN: memref-opt %s --pass-pipeline='builtin.module(func.func(canonicalize{top-down=false}, cse))' --dump-pass-pipeline 2>&1 \
// RUN:   | FileCheck %s --check-prefixes=PIPELINE,CHECK
// PIPELINE: builtin.module(func.func(canonicalize{top-down=false {{.*}}},cse))
// CHECK: %c5_i32 = arith.constant 5 : i32

// A file as Windows saves it.
// RUN: printf '\357\273\277' > %t.mlir && sed 's/$/\r/' %s >> %t.mlir && memref-opt %t.mlir --canonicalize | FileCheck %s

// RUN: memref-opt %s --cse --canonicalize --mlir-print-ir-after-all --mlir-print-ir-after-change --mlir-timing -o %t.out 2>&1 \
// RUN:   | FileCheck %s --check-prefix=DUMP --implicit-check-not='IR Dump'
// DUMP: IR Dump After Canonicalize (canonicalize)
// DUMP: %)  Parser
// DUMP: %)  cse

// RUN: not memref-opt %s --canonicalise 2>&1 | FileCheck %s --check-prefix=PASS
// PASS: error: there is no flag '--canonicalise'; did you mean '--canonicalize'?
// RUN: not memref-opt %s --canonicalize=topdown=1 2>&1 | FileCheck %s --check-prefix=OPTION
// OPTION: 'canonicalize' has no option 'topdown'; did you mean 'top-down'?
// RUN: not memref-opt %t.missing 2>&1 | FileCheck %s --check-prefix=MISSING
// MISSING: error: cannot read '{{.*}}missing': no such file or directory

// A failure leaves the output file alone.
// RUN: echo kept > %t.out
// RUN: echo '  %%x = arith.addi' | not memref-opt -o %t.out 2>&1 | FileCheck %s --check-prefix=ERROR --strict-whitespace
// RUN: grep -x kept %t.out
// ERROR:      {{^}}<stdin>:1:18: error: expected a value such as %0, but the input ends
// ERROR-NEXT: {{^}}  %x = arith.addi
// ERROR-NEXT: {{^}}                 ^

// RUN: memref-opt --help | FileCheck %s --check-prefix=HELP
// HELP: --split-input-file
// HELP: --lower-to-llvm

func.func @five() -> i32 {
  %two = arith.constant 2 : i32
  %three = arith.constant 3 : i32
  %sum = arith.addi %two, %three : i32
  return %sum : i32
}
