import { arithmeticPatterns } from "./arithmetic-passes.ts";
import { cfToLLVMPatterns } from "./cf.ts";
import { funcToLLVMPatterns } from "./func/index.ts";
import { memrefToLLVMPatterns } from "./memref/index.ts";
import type { LLVMPattern } from "./pattern.ts";
import { vectorPatterns } from "./vector/index.ts";

/** For each dialect, its lowerings to LLVM. `convert-to-llvm` and `lower-to-llvm` apply them all together. */
export const dialectPatterns: Readonly<Record<string, () => readonly LLVMPattern[]>> = {
  ...arithmeticPatterns,
  cf: cfToLLVMPatterns,
  func: funcToLLVMPatterns,
  memref: memrefToLLVMPatterns,
  vector: vectorPatterns,
};
