import { type Operation, Rewriter } from "../../ir/index.ts";
import type { Target } from "../../target/index.ts";
import { lowerAffinePatterns } from "../expand/affine/lower-affine.ts";
import { lowerLinalg } from "../expand/linalg/to-loops.ts";
import { reallocPattern } from "../expand/memref/expand-realloc.ts";
import { flattenAffineLayouts } from "../expand/memref/layouts/flatten.ts";
import { stridedAllocationPatterns } from "../expand/memref/layouts/strided-allocation.ts";
import { synchronousDmaPatterns } from "../expand/memref/synchronous-dma.ts";
import { convertSCFToCF } from "../expand/scf/to-cf.ts";
import { expandVectorOps } from "../expand/vector/passes.ts";
import { targetOption } from "../framework/options.ts";
import { definePipeline, stage } from "../framework/pass.ts";
import { expandOps } from "../framework/rewrite/expand.ts";
import { eraseUnreachableBlocks } from "../framework/rewrite/simplify-regions.ts";
import { tensorsToBuffers } from "../tensors/passes.ts";
import { expandBufferizedOps, expandDialects } from "./dialect-interface.ts";
import { dialectPatterns } from "./dialect-patterns.ts";
import { bf16EmulationPatterns } from "./float-emulation.ts";
import { useBarePtrMemrefCallConv } from "./func/index.ts";
import { refuseWideIndices } from "./index-width.ts";
import { explainLeftover } from "./leftovers.ts";
import { allocatorOptions } from "./memref/index.ts";
import { applyLLVMPatterns, indexBitwidth } from "./pattern.ts";
import { tidy } from "./tidy.ts";
import { type LLVMLoweringOptions, LLVMTypeConverter } from "./type-converter.ts";

/** A block that never runs may hold anything, even a use above its definition. */
function dropUnreachableBlocks(module: Operation): void {
  const rewriter = new Rewriter(module.context);
  module.regions[0].forEachOp(({ regions }) => {
    for (const region of regions) eraseUnreachableBlocks(region, rewriter);
  });
}

/** Converts all of `module`, or throws at the op that cannot be. */
function convert(module: Operation, options: LLVMLoweringOptions): void {
  const converter = new LLVMTypeConverter(module.context, options);
  refuseWideIndices(module, converter.dataLayout);
  const patterns = Object.values(dialectPatterns(module.context, options)).flatMap((patternsOf) => patternsOf());
  applyLLVMPatterns(module, patterns, converter, { full: true, explain: (op) => explainLeftover(op, converter) });
}

/** It comes after the conversion, which makes float ops of its own, and leaves arith ops to convert. */
function emulateBF16(module: Operation, options: LLVMLoweringOptions & { target: Target }): void {
  if (expandOps(module, bf16EmulationPatterns(options.target))) convert(module, options);
}

/** Each stage rewrites its ops in terms of those that a later one takes. */
export const lowerToLLVM = definePipeline("lower-to-llvm", {
  summary: "Lowers everything to the LLVM dialect, in the right order, or says what cannot be lowered and why.",
  anchor: "builtin.module",
  options: { target: targetOption, indexBitwidth, useBarePtrMemrefCallConv, ...allocatorOptions },
  passes(given) {
    const useBarePtrCallConv = given.useBarePtrMemrefCallConv;
    // A bare pointer must serve both to reach the elements and to free them.
    const useAlignedAlloc = given.useAlignedAlloc || useBarePtrCallConv;
    const options = { ...given, useBarePtrCallConv, useAlignedAlloc, lean: true };
    return [
      stage("drop-unreachable-blocks", dropUnreachableBlocks),
      stage("expand-dialects", expandDialects),
      tensorsToBuffers(),
      stage("expand-bufferized-ops", expandBufferizedOps),
      stage("expand-linalg", lowerLinalg),
      stage("expand-affine", (module) => expandOps(module, lowerAffinePatterns)),
      stage("expand-vector", expandVectorOps),
      stage("expand-memref", (module) =>
        expandOps(module, [reallocPattern(), ...synchronousDmaPatterns, ...stridedAllocationPatterns]),
      ),
      stage("flatten-affine-layouts", flattenAffineLayouts),
      convertSCFToCF({ exact: true }),
      stage("convert-all-to-llvm", (module) => convert(module, options)),
      stage("emulate-bf16", (module) => emulateBF16(module, options)),
      stage("tidy-llvm", tidy),
    ];
  },
});
