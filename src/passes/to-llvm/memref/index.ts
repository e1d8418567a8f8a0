import { booleanOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { convertLikeUpstream, indexBitwidth, type LLVMPattern } from "../pattern.ts";
import { lowerLoad, lowerPrefetch, lowerStore } from "./access.ts";
import { lowerAlloc, lowerAlloca, lowerAllocaScope, lowerDealloc } from "./allocation.ts";
import { lowerAtomicRMW, lowerGenericAtomicRMW } from "./atomics.ts";
import { lowerAssumeAlignment, lowerCast, lowerDistinctObjects, lowerMemorySpaceCast } from "./casts.ts";
import { lowerCopy } from "./copy.ts";
import { lowerGetGlobal, lowerGlobal } from "./globals.ts";
import { lowerDim, lowerExtractAlignedPointer, lowerExtractStridedMetadata, lowerRank } from "./queries.ts";
import { lowerReshape } from "./reshape.ts";
import { lowerReinterpretCast, lowerTranspose, lowerView } from "./views.ts";

/** The lowerings of the memref dialect that MLIR has. */
export function memrefToLLVMPatterns(): readonly LLVMPattern[] {
  return [
    ...[lowerLoad, lowerStore, lowerPrefetch, lowerCopy, lowerAtomicRMW, lowerGenericAtomicRMW],
    ...[lowerAlloc, lowerAlloca, lowerAllocaScope, lowerDealloc, lowerGlobal, lowerGetGlobal],
    ...[lowerCast, lowerMemorySpaceCast, lowerAssumeAlignment, lowerDistinctObjects],
    ...[lowerDim, lowerRank, lowerExtractAlignedPointer, lowerExtractStridedMetadata],
    ...[lowerReinterpretCast, lowerReshape, lowerTranspose, lowerView],
  ];
}

/** The options that choose the allocator. */
export const allocatorOptions = {
  useAlignedAlloc: booleanOption("Allocate with aligned_alloc in place of malloc."),
  useGenericFunctions: booleanOption(
    "Call _mlir_memref_to_llvm_alloc, _aligned_alloc and _free, which the program supplies, in place of the C library.",
  ),
};

export const finalizeMemRefToLLVM = definePass("finalize-memref-to-llvm", {
  summary: "Lowers the memref dialect to the LLVM dialect, apart from the views that expand-strided-metadata rewrites.",
  anchor: "builtin.module",
  isSeparable: true,
  options: { indexBitwidth, ...allocatorOptions },
  run: (module, options) => convertLikeUpstream(module, memrefToLLVMPatterns(), options),
});
