import type { Context } from "../../ir/index.ts";
import { arithmeticPatterns } from "./arithmetic-passes.ts";
import { cfToLLVMPatterns } from "./cf.ts";
import { checkedToLLVMPatterns } from "./checked/index.ts";
import { loweringsIn } from "./dialect-interface.ts";
import { funcToLLVMPatterns } from "./func/index.ts";
import { memrefToLLVMPatterns } from "./memref/index.ts";
import type { LLVMPattern } from "./pattern.ts";
import { vectorPatterns } from "./vector/index.ts";

type PatternsByDialect = Record<string, () => readonly LLVMPattern[]>;

const BUILT_IN: Readonly<PatternsByDialect> = {
  ...arithmeticPatterns,
  cf: cfToLLVMPatterns,
  checked: checkedToLLVMPatterns,
  func: funcToLLVMPatterns,
  memref: memrefToLLVMPatterns,
  vector: vectorPatterns,
};

/** For each dialect, its lowerings to LLVM. `convert-to-llvm` and `lower-to-llvm` apply them all together. */
export function dialectPatterns(context: Context): PatternsByDialect {
  const all = { ...BUILT_IN };
  for (const [name, { patterns }] of loweringsIn(context))
    if (patterns) all[name] = () => [...patterns, ...(BUILT_IN[name]?.() ?? [])];
  return all;
}
