import { booleanOption, type PassOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { convertLikeUpstream, indexBitwidth, type LLVMPattern } from "../pattern.ts";
import { lowerCall, lowerCallIndirect, lowerConstant, lowerReturn } from "./calls.ts";
import { lowerFunc } from "./functions.ts";

export { requestCWrappers } from "./c-interface.ts";

/** The lowerings of the func dialect. */
export function funcToLLVMPatterns(): readonly LLVMPattern[] {
  return [lowerFunc, lowerCall, lowerCallIndirect, lowerConstant, lowerReturn];
}

/** The option that chooses the calling convention. */
export const useBarePtrMemrefCallConv: PassOption<boolean> = booleanOption(
  "Pass and return each memref as one pointer, which takes static sizes, strides and offsets.",
);

export const convertFuncToLLVM = definePass("convert-func-to-llvm", {
  summary: "Lowers functions and calls to the LLVM dialect.",
  anchor: "builtin.module",
  isSeparable: true,
  options: { indexBitwidth, useBarePtrMemrefCallConv },
  run: (module, options) =>
    convertLikeUpstream(module, funcToLLVMPatterns(), {
      ...options,
      useBarePtrCallConv: options.useBarePtrMemrefCallConv,
    }),
});
