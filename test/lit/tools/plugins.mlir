// The plugin lies in a package of its own, beside a "memref-llvm" that is not the tool's.
// RUN: rm -rf %t && split-file %s %t && cp %S/Inputs/plugin.mjs %t && cd %t
// RUN: memref-opt in.mlir --load-dialect-plugin=plugin.mjs --load-pass-plugin=plugin.mjs --set-constants=new-value=21 --lower-to-llvm -o out.mlir
// RUN: memref-run out.mlir | FileCheck %s
// CHECK: 42

// RUN: memref-opt in.mlir --load-dialect-plugin plugin.mjs --convert-to-llvm=filter-dialects=demo | FileCheck %s --check-prefix=PARTIAL
// PARTIAL: arith.constant
// PARTIAL-NEXT: llvm.add

// RUN: memref-opt --load-pass-plugin=plugin.mjs --list-passes | FileCheck %s --check-prefix=LIST
// LIST: --set-constants Gives every constant one value.
// LIST-NEXT: new-value The value.

// RUN: not memref-opt in.mlir --load-pass-plugin=absent.mjs 2>&1 | FileCheck %s --check-prefix=ABSENT
// ABSENT: error: cannot load the plugin 'absent.mjs'
// RUN: not memref-opt in.mlir --load-pass-plugin=empty.mjs 2>&1 | FileCheck %s --check-prefix=EMPTY
// EMPTY: error: the plugin 'empty.mjs' exports nothing made by definePass or defineDialect
// RUN: not memref-opt in.mlir --load-pass-plugin=clash.mjs 2>&1 | FileCheck %s --check-prefix=CLASH
// CLASH: error: a plugin defines the pass 'cse', but there is one of that name already

//--- in.mlir
func.func @main() -> i32 {
  %x = arith.constant 1 : i32
  %y = demo.twice %x
  return %y : i32
}
//--- package.json
{ "name": "plugin" }
//--- node_modules/memref-llvm/index.js
throw new Error("this is another copy");
//--- empty.mjs
export const answer = 42;
//--- clash.mjs
import { definePass } from "memref-llvm";
export default definePass("cse", { summary: "", run() {} });
