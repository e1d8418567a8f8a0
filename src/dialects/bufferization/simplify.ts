import {
  constantInteger,
  DYNAMIC,
  defineFold,
  type Fold,
  MemRefType,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  TensorType,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import * as memref from "../memref/index.ts";
import * as tensor from "../tensor/index.ts";
import { AllocTensorOp, CloneOp, DeallocOp, ToBufferOp, ToTensorOp } from "./ops.ts";

/** The folds of the dialect's ops. */
export const folds: readonly Fold[] = [
  // Any op in between might write to the buffer.
  defineFold(ToTensorOp, ({ op, buffer, result }) => {
    const source = buffer.definingOp === op.previous ? ToBufferOp.producerOf(buffer)?.tensor : undefined;
    return source?.type === result.type ? source : undefined;
  }),
  defineFold(ToBufferOp, ({ tensor: source, buffer }) => {
    const original = ToTensorOp.producerOf(source)?.buffer;
    return original?.type === buffer.type ? original : undefined;
  }),
  defineFold(CloneOp, ({ op }) => memref.foldMemRefCasts(op)),
];

const staticAllocation = rewritePattern(
  AllocTensorOp,
  ({ op, dynamic_sizes, size_hint, memory_space, copy, result }, rewriter) => {
    const known = copy ? undefined : tensor.withConstantSizes(result.type, dynamic_sizes);
    if (!known) return NO_MATCH;
    const parts = { dynamic_sizes: known.sizes, size_hint, memory_space, result: known.type };
    tensor.replaceWithCast(rewriter, op, rewriter.value(AllocTensorOp, parts));
  },
);

const dimOfTensor = rewritePattern(tensor.DimOp, ({ op, source, index }, rewriter) => {
  const [buffer, copy] = [ToTensorOp.producerOf(source)?.buffer, AllocTensorOp.producerOf(source)?.copy];
  if (buffer) rewriter.replaceWithNew(op, memref.DimOp, { source: buffer, index });
  else if (copy) rewriter.replaceWithNew(op, tensor.DimOp, { source: copy, index });
  else return NO_MATCH;
});

const dimOfBuffer = rewritePattern(memref.DimOp, ({ op, source, index }, rewriter) => {
  const original = ToBufferOp.producerOf(source)?.tensor;
  if (!original) return NO_MATCH;
  rewriter.replaceWithNew(op, tensor.DimOp, { source: original, index });
});

/** Without `read_only`, the program may have stored something else in the buffer by now. */
const loadOfBuffer = rewritePattern(memref.LoadOp, ({ op, memref: buffer, indices }, rewriter) => {
  const conversion = ToBufferOp.producerOf(buffer);
  if (!conversion?.read_only || !conversion.tensor.is(TensorType)) return NO_MATCH;
  rewriter.replaceWithNew(op, tensor.ExtractOp, { tensor: conversion.tensor, indices });
});

/** A cast to a layout with more `?` always holds; one that asserts strides might not. */
const bufferOfTensor = rewritePattern(ToBufferOp, ({ op, tensor: source, buffer }, rewriter) => {
  const original = ToTensorOp.producerOf(source)?.buffer;
  if (!original?.is(MemRefType) || !buffer.is(MemRefType) || !memref.canCast(original.type, buffer.type))
    return NO_MATCH;
  const [from, to] = [original.type, buffer.type].map(({ strided }) => strided && [...strided.strides, strided.offset]);
  if (!buffer.type.layout && original.type.layout) return NO_MATCH;
  if (!from || !to?.every((extent, i) => extent === DYNAMIC || extent === from[i])) return NO_MATCH;
  memref.replaceWithCast(rewriter, op, original);
});

/** Drops the memrefs whose condition is false, and the op once it has none. */
const pruneDealloc = rewritePattern(DeallocOp, (dealloc, rewriter) => {
  const { op, memrefs, conditions, retained } = dealloc;
  const kept = conditions.flatMap((condition, i) => (constantInteger(condition) === 0n ? [] : [i]));
  if (kept.length === 0)
    return rewriter.replace(
      op,
      retained.map(() => arith.constant(rewriter, op.context.i1, 0)),
    );
  if (kept.length === memrefs.length) return NO_MATCH;
  const parts = { memrefs: kept.map((i) => memrefs[i]), conditions: kept.map((i) => conditions[i]), retained };
  rewriter.replaceWithNew(op, DeallocOp, parts);
});

/** The canonicalisations of the dialect's ops, and of the ops that read their results. */
export const canonicalizations: readonly RewritePattern[] = [
  staticAllocation,
  dimOfTensor,
  dimOfBuffer,
  loadOfBuffer,
  bufferOfTensor,
  pruneDealloc,
];
