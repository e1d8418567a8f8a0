// The plugin lies in a package of its own, beside a "memref-llvm" that is not the tool's.
// RUN: rm -rf %t && split-file %s %t && cp %S/Inputs/plugin.mjs %t && cd %t
// RUN: memref-opt in.mlir --load-dialect-plugin=plugin.mjs --load-pass-plugin=plugin.mjs --set-constants=new-value=21 --lower-to-llvm -o out.mlir
// RUN: memref-run out.mlir | FileCheck %s
// RUN: memref-run in.mlir --load-pass-plugin=plugin.mjs --set-constants=new-value=21 | FileCheck %s
// RUN: env NODE_OPTIONS=--import=%{root}/node_modules/tsx/dist/loader.mjs memref-run in.mlir --load-pass-plugin=typed.mts --set-constants=new-value=21 | FileCheck %s
// CHECK: 42

// RUN: memref-compile in.mlir --load-dialect-plugin=plugin.mjs --set-constants=new-value=21 --emit=llvm | FileCheck %s --check-prefix=COMPILED
// COMPILED: ret i32 42

// A cache cannot tell when a plugin has changed, so it keeps nothing.
// RUN: memref-run in.mlir --load-dialect-plugin=plugin.mjs --cache=cache | FileCheck %s --check-prefix=UNSET --match-full-lines
// RUN: not ls cache
// UNSET: 2

// RUN: not memref-run in.mlir --load-pass-plugin=plugin.mjs --set-constant 2>&1 | FileCheck %s --check-prefix=MISSPELT
// MISSPELT: error: there is no flag '--set-constant'; did you mean '--set-constants'?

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
//--- typed.mts
import type { Dialect } from "memref-llvm";
import { demo } from "./plugin.mjs";
export { setConstants } from "./plugin.mjs";
export const dialects: readonly Dialect[] = [demo];
