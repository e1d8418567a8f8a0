// What would end the process inside LLVM, or never end, gets a located error.
// RUN: split-file %s %t && cd %t
// RUN: not memref-compile collector.mlir 2>&1 | FileCheck %s --check-prefix=COLLECTOR
// RUN: not memref-compile hook.mlir 2>&1 | FileCheck %s --check-prefix=HOOK
// RUN: not memref-compile passed.mlir 2>&1 | FileCheck %s --check-prefix=PASSED
// RUN: not memref-compile argument.mlir 2>&1 | FileCheck %s --check-prefix=ARGUMENT
// RUN: not memref-compile splat.mlir 2>&1 | FileCheck %s --check-prefix=SPLAT
// RUN: memref-compile known.mlir --emit=assembly | FileCheck %s --check-prefix=KNOWN

// COLLECTOR: collector.mlir:1:1: error: 'llvm.func' names the garbage collector 'boehm', but LLVM has only
// HOOK: hook.mlir:1:1: error: 'llvm.func' asks to be instrumented with 'trace'
// PASSED: passed.mlir:1:1: error: 'llvm.func' asks to be instrumented with 'trace'
// ARGUMENT: argument.mlir:1:1: error: 'func.func' works on a vector<2147483647xf32>, but {{.*}} up to 65536 elements
// SPLAT: splat.mlir:1:1: error: {{.*}} has more than 2^36 elements
// KNOWN: __cyg_profile_func_enter

//--- collector.mlir
llvm.func @f() attributes {garbageCollector = "boehm"} { llvm.return }
//--- hook.mlir
llvm.func @f() attributes {instrument_function_exit = "trace"} { llvm.return }
//--- passed.mlir
llvm.func @f() attributes {passthrough = [["instrument-function-entry-inlined", "trace"]]} { llvm.return }
//--- argument.mlir
func.func @f(%unused: vector<2147483647xf32>) { return }
//--- splat.mlir
memref.global @sevens : memref<9007199254740991xi64> = dense<7>
//--- known.mlir
llvm.func @f() attributes {instrument_function_entry = "__cyg_profile_func_enter"} { llvm.return }
