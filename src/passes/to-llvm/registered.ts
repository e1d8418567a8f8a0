import type { AnyPassDefinition } from "../framework/pass.ts";
import { convertArithToLLVM, convertIndexToLLVM, convertMathToLLVM, convertUBToLLVM } from "./arithmetic-passes.ts";
import { convertCFToLLVM } from "./cf.ts";
import { convertToLLVM } from "./convert-to-llvm.ts";
import { convertFuncToLLVM, requestCWrappers } from "./func/index.ts";
import { lowerToLLVM } from "./lower-to-llvm.ts";
import { finalizeMemRefToLLVM } from "./memref/index.ts";
import { threadLoops } from "./threads/thread-loops.ts";
import { convertVectorToLLVM } from "./vector/index.ts";

/** The passes that lower to the LLVM dialect. */
export const toLLVMPasses: readonly AnyPassDefinition[] = [
  threadLoops,
  convertArithToLLVM,
  convertIndexToLLVM,
  convertMathToLLVM,
  convertUBToLLVM,
  convertVectorToLLVM,
  finalizeMemRefToLLVM,
  requestCWrappers,
  convertFuncToLLVM,
  convertCFToLLVM,
  convertToLLVM,
  lowerToLLVM,
];
