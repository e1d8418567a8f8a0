// The whole way from any supported dialect down to the LLVM dialect.
import * as llvm from "../../dialects/llvm/index.ts";
import { type Operation, Rewriter, Trait, UnrealizedConversionCastOp } from "../../ir/index.ts";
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
import { eraseDeadOps } from "../framework/rewrite/erase-dead.ts";
import { expandOps } from "../framework/rewrite/expand.ts";
import { eraseUnreachableBlocks } from "../framework/rewrite/simplify-regions.ts";
import { reconcileCasts } from "../simplify/reconcile-casts.ts";
import { expandDialects } from "./dialect-interface.ts";
import { dialectPatterns } from "./dialect-patterns.ts";
import { useBarePtrMemrefCallConv } from "./func/index.ts";
import { mergeConstants } from "./lean.ts";
import { explainLeftover, refuseCast } from "./leftovers.ts";
import { allocatorOptions, slicePatterns } from "./memref/index.ts";
import { applyLLVMPatterns, indexBitwidth } from "./pattern.ts";
import { type LLVMLoweringOptions, LLVMTypeConverter } from "./type-converter.ts";

/** A block that never runs may hold anything, even a use above its definition. */
function dropUnreachableBlocks(module: Operation): void {
  const rewriter = new Rewriter(module.context);
  module.regions[0].forEachOp(({ regions }) => {
    for (const region of regions) eraseUnreachableBlocks(region, rewriter);
  });
}

/** Erases what nothing uses, such as a descriptor that every user looked through, and the casts of an earlier partial lowering. */
function tidy(module: Operation): void {
  const unused: Operation[] = [];
  const casts: Operation[] = [];
  const constants: Operation[] = [];
  module.walk((op) => {
    if (op.info === UnrealizedConversionCastOp) casts.push(op);
    else if (op.info === llvm.ConstantOp) constants.push(op);
    else if (op.results.length > 0 && !op.hasUses) unused.push(op);
  });
  if (casts.length > 0) reconcileCasts(module);
  eraseDeadOps(unused, (op) => op.hasTrait(Trait.Pure));
  mergeConstants(constants);
  const cast = casts.find(({ block }) => block);
  if (cast) refuseCast(cast);
}

/** Converts all of `module`, or throws at the op that cannot be. */
function convert(module: Operation, options: LLVMLoweringOptions): void {
  const converter = new LLVMTypeConverter(module.context, options);
  const patterns = [
    ...Object.values(dialectPatterns(module.context)).flatMap((patternsOf) => patternsOf()),
    ...slicePatterns,
  ];
  applyLLVMPatterns(module, patterns, converter, { full: true, explain: (op) => explainLeftover(op, converter) });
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
      stage("expand-linalg", lowerLinalg),
      stage("expand-affine", (module) => expandOps(module, lowerAffinePatterns)),
      stage("expand-vector", expandVectorOps),
      stage("expand-memref", (module) =>
        expandOps(module, [reallocPattern(), ...synchronousDmaPatterns, ...stridedAllocationPatterns]),
      ),
      stage("flatten-affine-layouts", flattenAffineLayouts),
      convertSCFToCF(),
      stage("convert-all-to-llvm", (module) => convert(module, options)),
      stage("tidy-llvm", tidy),
    ];
  },
});
