import * as memref from "../../../dialects/memref/index.ts";
import {
  type Builder,
  MemRefType,
  NO_MATCH,
  type OpDefinition,
  type RewritePattern,
  rewritePattern,
  type Signature,
  type Value,
  type View,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import {
  bufferMetadata,
  collapsedMetadata,
  expandedMetadata,
  metadataOf,
  type StridedMetadata,
  subViewMetadata,
} from "./strided-metadata.ts";
import { rewriteViews } from "./view-chains.ts";

/** Builds the metadata of an op's result; or builds nothing, and gives nothing. */
type Resolver<S extends Signature> = (b: Builder, op: View<S>) => StridedMetadata | undefined;

/** Answers a `memref.extract_strided_metadata` of the result of a `producer`. */
function answerFor<S extends Signature>(producer: OpDefinition<S>, resolve: Resolver<S>): RewritePattern {
  return rewritePattern(memref.ExtractStridedMetadataOp, (extract, b) => {
    const op = producer.producerOf(extract.source);
    const metadata = op && resolve(b, op);
    if (!metadata) return NO_MATCH;
    const { base, offset, sizes, strides } = metadata;
    b.replace(extract, [base, ...[offset, ...sizes, ...strides].map((entry) => memref.materializeIndex(b, entry))]);
  });
}

/** Turns a view into a `memref.reinterpret_cast` of its base buffer, and answers questions about it. */
function expansionsOf<S extends Signature>(
  view: OpDefinition<S>,
  resolve: (b: Builder, op: View<S>) => StridedMetadata,
): RewritePattern[] {
  const reinterpret = rewritePattern(view, (op, b) => {
    const { base, offset, sizes, strides } = resolve(b, op);
    const slice = memref.sliceParts({ offsets: [offset], sizes, strides });
    b.replaceWithNew(op, memref.ReinterpretCastOp, { source: base, result: op.op.results[0].type, ...slice });
  });
  return [reinterpret, answerFor(view, resolve)];
}

function isStrided(value: Value): value is Value<MemRefType> {
  return value.is(MemRefType) && value.type.strided !== undefined;
}

function wholeBuffer(b: Builder, buffer: Value<MemRefType>, sizes: readonly Value[]): StridedMetadata | undefined {
  return memref.hasIdentityLayout(buffer.type) ? bufferMetadata(b, buffer, sizes) : undefined;
}

/** A slice differs from its source in its offset, and not in its aligned pointer. */
const pointerOfSource = rewritePattern(memref.ExtractAlignedPointerAsIndexOp, ({ op, source }, b) => {
  const slice = memref.SubViewOp.producerOf(source) ?? memref.ReinterpretCastOp.producerOf(source);
  if (!slice) return NO_MATCH;
  b.modify(op, () => op.setOperands([slice.source]));
});

/** Spell out the offset, sizes and strides of views, and of whatever `memref.extract_strided_metadata` asks about. */
const expandStridedMetadataPatterns: readonly RewritePattern[] = [
  ...expansionsOf(memref.SubViewOp, subViewMetadata),
  ...expansionsOf(memref.ExpandShapeOp, expandedMetadata),
  ...expansionsOf(memref.CollapseShapeOp, collapsedMetadata),
  answerFor(memref.AllocOp, (b, alloc) => wholeBuffer(b, alloc.memref, alloc.dynamicSizes)),
  answerFor(memref.AllocaOp, (b, alloca) => wholeBuffer(b, alloca.memref, alloca.dynamicSizes)),
  answerFor(memref.GetGlobalOp, (b, { result }) => wholeBuffer(b, result, [])),
  answerFor(memref.AssumeAlignmentOp, (b, assume) => metadataOf(b, assume.memref)),
  answerFor(memref.ExtractStridedMetadataOp, (_, { base_buffer }) => ({
    base: base_buffer,
    offset: 0,
    sizes: [],
    strides: [],
  })),
  answerFor(memref.ReinterpretCastOp, (b, cast) => {
    if (!isStrided(cast.source)) return undefined;
    const { offsets, sizes, strides } = memref.sliceOf(cast);
    return { base: metadataOf(b, cast.source).base, offset: offsets[0], sizes, strides };
  }),
  answerFor(memref.MemorySpaceCastOp, (b, { source, dest }) => {
    if (!isStrided(source)) return undefined;
    const metadata = metadataOf(b, source);
    const baseType = MemRefType.get([], dest.type.elementType, undefined, dest.type.memorySpace);
    return { ...metadata, base: b.value(memref.MemorySpaceCastOp, { source: metadata.base, dest: baseType }) };
  }),
  pointerOfSource,
];

export const expandStridedMetadata = definePass("expand-strided-metadata", {
  summary:
    "Turns subview, expand_shape and collapse_shape into reinterpret_cast, with affine.apply for the arithmetic.",
  isSeparable: true,
  run: (op) => rewriteViews(op, expandStridedMetadataPatterns),
});
