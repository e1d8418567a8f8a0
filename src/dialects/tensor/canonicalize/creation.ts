// Moves constant sizes into the types of new tensors, and reads elements where they are made.
import {
  IRMapping,
  isEffectFree,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  TensorType,
  type Value,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import { takeBody } from "../../bodies.ts";
import { foldMixedList, mergeMixed, splitMixed } from "../../mixed-values.ts";
import { extractIndex, replaceWithCast } from "../builders.ts";
import { asRefinement } from "../casts.ts";
import { CastOp, DimOp, EmptyOp, ExtractOp, GenerateOp, ReshapeOp, yieldOf } from "../ops/index.ts";

/** A type, and the sizes that it leaves open. */
export interface SizedType {
  readonly type: TensorType;
  readonly sizes: readonly Value[];
}

/** The type that has the constants among `sizes` in its shape, and the other sizes; nothing if there are no constants. */
export function withConstantSizes(type: TensorType, sizes: readonly Value[]): SizedType | undefined {
  const { statics, dynamics } = splitMixed(foldMixedList(mergeMixed(type.shape, sizes), (size) => size >= 0));
  return dynamics.length < sizes.length ? { type: type.with({ shape: statics }), sizes: dynamics } : undefined;
}

const staticEmpty = rewritePattern(EmptyOp, ({ op, result, dynamicSizes }, rewriter) => {
  const known = withConstantSizes(result.type, dynamicSizes);
  if (!known) return NO_MATCH;
  replaceWithCast(rewriter, op, rewriter.value(EmptyOp, { dynamicSizes: known.sizes, result: known.type }));
});

const castOfEmpty = rewritePattern(CastOp, (cast, rewriter) => {
  const [empty, type] = [EmptyOp.producerOf(cast.source), asRefinement(cast)];
  if (!empty || !type) return NO_MATCH;
  const sizes = mergeMixed(empty.result.type.shape, empty.dynamicSizes).filter((_, dim) => type.isDynamicDim(dim));
  rewriter.replaceWithNew(cast, EmptyOp, { dynamicSizes: splitMixed(sizes).dynamics, result: type });
});

const staticGenerate = rewritePattern(GenerateOp, ({ op, result, dynamicExtents, body }, rewriter) => {
  const known = withConstantSizes(result.type, dynamicExtents);
  if (!known) return NO_MATCH;
  const parts = { dynamicExtents: known.sizes, result: known.type, body: takeBody(rewriter, body.entry) };
  replaceWithCast(rewriter, op, rewriter.value(GenerateOp, parts));
});

/** A body that reads memory may give something else by the time of the extract. */
const extractOfGenerate = rewritePattern(ExtractOp, ({ op, tensor, indices }, rewriter) => {
  const generate = GenerateOp.producerOf(tensor);
  if (!generate || !isEffectFree(generate.op)) return NO_MATCH;
  const body = generate.body.entry;
  const mapping = new IRMapping(body.arguments, indices);
  for (const each of body.ops.slice(0, -1)) rewriter.clone(each, mapping);
  rewriter.replace(op, mapping.lookup(yieldOf(body).value));
});

const extractOfCast = rewritePattern(ExtractOp, ({ op, tensor, indices }, rewriter) => {
  const source = CastOp.producerOf(tensor)?.source;
  if (!source?.is(TensorType)) return NO_MATCH;
  rewriter.replaceWithNew(op, ExtractOp, { tensor: source, indices });
});

const extractOfIndexCast = rewritePattern(ExtractOp, ({ op, tensor, indices, result }, rewriter) => {
  const source = arith.IndexCastOp.producerOf(tensor)?.in;
  if (!source?.is(TensorType)) return NO_MATCH;
  const element = rewriter.value(ExtractOp, { tensor: source, indices });
  rewriter.replaceWithNew(op, arith.IndexCastOp, { in: element, out: result.type });
});

const dimOfReshape = rewritePattern(DimOp, ({ op, source, index }, rewriter) => {
  const shape = ReshapeOp.producerOf(source)?.shape;
  return shape ? rewriter.replace(op, extractIndex(rewriter, shape, [index])) : NO_MATCH;
});

/** The canonicalisations of empty, generate, extract and dim. */
export const creationPatterns: readonly RewritePattern[] = [
  staticEmpty,
  castOfEmpty,
  staticGenerate,
  extractOfGenerate,
  extractOfCast,
  extractOfIndexCast,
  dimOfReshape,
];
