// The passes of bufferization.
import * as bufferization from "../../dialects/bufferization/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as tensor from "../../dialects/tensor/index.ts";
import { rewritePattern } from "../../ir/index.ts";
import { expandTensorOps } from "../expand/tensor/compound.ts";
import type { PassOption } from "../framework/options.ts";
import { booleanOption, choiceOption, IGNORED, integerOption, listOption, stringOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { expandOps } from "../framework/rewrite/expand.ts";
import { bufferize } from "./bufferize.ts";
import { claimUserBuffers, deallocateBuffers } from "./deallocation/index.ts";
import { eliminateEmptyTensors as eliminate, separateDestinations } from "./empty-tensors.ts";
import { anyLayoutType, rowMajorType } from "./rewrite/layouts.ts";
import { hasTensors, refuseSparseTensors } from "./tensor-types.ts";
import { lowerBufferOps } from "./to-memref.ts";

/** A cache line, and the widest vector. */
const ALIGNMENT = 64;

const LAYOUTS = ["infer-layout-map", "identity-layout-map", "fully-dynamic-layout-map"] as const;

const explain = booleanOption("Remarks on each copy why it is there.");
const copyBeforeWrite = booleanOption("Gives every write a copy, whether or not it needs one.");
const anyInteger = integerOption("The alignment of new buffers in bytes, or 0 for none.", ALIGNMENT);
const bufferAlignment: PassOption<number> = {
  ...anyInteger,
  description: "0 or a power of two",
  parse: (text) => [anyInteger.parse(text)].find((bytes) => bytes === 0 || Number.isInteger(Math.log2(bytes ?? 0))),
};

export const oneShotBufferize = definePass("one-shot-bufferize", {
  summary: "Turns tensors into buffers, with a copy only where a write would otherwise be seen. It frees nothing.",
  anchor: "builtin.module",
  ownText: true,
  options: {
    bufferizeFunctionBoundaries: booleanOption("Whether functions take and give buffers too."),
    functionBoundaryTypeConversion: choiceOption("The layout of arguments. Results are row-major.", LAYOUTS),
    unknownTypeConversion: choiceOption("The layout of the buffers of tensors that stay.", LAYOUTS),
    allowUnknownOps: booleanOption("Whether an op that cannot be bufferized keeps its tensors, or is an error."),
    dialectFilter: listOption(stringOption("If given, the ops of other dialects keep their tensors.")),
    bufferAlignment,
    copyBeforeWrite,
    explain,
    allowReturnAllocsFromLoops: booleanOption(IGNORED),
    checkParallelRegions: booleanOption(IGNORED, true),
    analysisHeuristic: stringOption(IGNORED, "bottom-up"),
  },
  run(module, options) {
    const { functionBoundaryTypeConversion: layout, dialectFilter } = options;
    const takes = (dialect: string | undefined): boolean =>
      dialectFilter.length === 0 || dialectFilter.includes(dialect ?? "");
    const argumentLayouts = {
      areStrided: layout !== "identity-layout-map",
      areInferred: layout === "infer-layout-map",
    };
    refuseSparseTensors(module);
    expandTensorOps(module);
    separateDestinations(module);
    bufferize(module, {
      argumentLayouts: options.bufferizeFunctionBoundaries && takes(func.dialect.name) ? argumentLayouts : undefined,
      isExcluded: ({ info }) => !takes(info.dialect?.name),
      allowsUnknownOps: options.allowUnknownOps,
      unknownLayout: options.unknownTypeConversion === "identity-layout-map" ? rowMajorType : anyLayoutType,
      copiesBeforeEveryWrite: options.copyBeforeWrite,
      alignment: options.bufferAlignment,
      explain: options.explain,
    });
  },
});

export const eliminateEmptyTensors = definePass("eliminate-empty-tensors", {
  summary: "Computes a tensor that is only inserted into another in that slice, and not in a tensor.empty.",
  ownText: true,
  run(root) {
    separateDestinations(root);
    eliminate(root);
  },
});

const emptyAsAllocation = rewritePattern(tensor.EmptyOp, (empty, rewriter) => {
  const parts = { dynamic_sizes: empty.dynamicSizes, result: empty.result.type };
  rewriter.replaceWithNew(empty, bufferization.AllocTensorOp, parts);
});

export const emptyTensorToAllocTensor = definePass("empty-tensor-to-alloc-tensor", {
  summary: "Replaces each tensor.empty by a bufferization.alloc_tensor.",
  ownText: true,
  run: (root) => expandOps(root, [emptyAsAllocation]),
});

export const convertBufferizationToMemRef = definePass("convert-bufferization-to-memref", {
  summary: "Lowers bufferization.clone and bufferization.dealloc to memref ops.",
  ownText: true,
  run: (root) => lowerBufferOps(root, ALIGNMENT),
});

export const tensorsToBuffers = definePass("tensors-to-buffers", {
  summary: "Turns all tensors into buffers, in place wherever it can, and frees the buffers that it makes.",
  anchor: "builtin.module",
  options: { explain, copyBeforeWrite },
  run(module, options) {
    if (!hasTensors(module)) return;
    claimUserBuffers().run(module);
    refuseSparseTensors(module);
    expandTensorOps(module);
    eliminateEmptyTensors().run(module);
    bufferize(module, {
      argumentLayouts: { areStrided: false, areInferred: true },
      isExcluded: () => false,
      allowsUnknownOps: false,
      unknownLayout: anyLayoutType,
      copiesBeforeEveryWrite: options.copyBeforeWrite,
      alignment: ALIGNMENT,
      explain: options.explain,
    });
    deallocateBuffers().run(module);
    lowerBufferOps(module, ALIGNMENT);
  },
});
