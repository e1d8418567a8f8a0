// The core of the tensor dialect. Its other ops have been rewritten in terms of these by now.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { foldMixedList, mergeMixed } from "../../../dialects/mixed-values.ts";
import { outputShapeOf } from "../../../dialects/reassociation.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { isWholeSlice, type Slice, type SliceParts, sliceOf } from "../../../dialects/slices.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  MemRefType,
  type Operation,
  type Shape,
  TensorType,
  tiedResult,
  type Use,
  type Value,
} from "../../../ir/index.ts";
import { Bufferizable, destinationAccess, type OperandAccess } from "../bufferizable.ts";
import { dropResults } from "../rewrite/body-rewriting.ts";
import { type BufferRewriter, withoutCasts } from "../rewrite/buffer-rewriter.ts";
import { anyLayoutType, canCollapse, rowMajorType } from "../rewrite/layouts.ts";

Bufferizable.implement(tensor.EmptyOp, (empty) => ({
  origin: "uninitialized",
  rewrite(b) {
    const { shape, elementType } = empty.result.type;
    b.replace(empty, b.allocate(mergeMixed(shape, empty.dynamicSizes), elementType));
  },
}));

Bufferizable.implement(tensor.FromElementsOp, (list) => ({
  rewrite(b) {
    const { shape, elementType } = list.result.type;
    const buffer = b.allocate(shape, elementType);
    const constants: Value[] = [];
    for (const [position, value] of list.elements.entries()) {
      let rest = position;
      const indices = shape.toReversed().map((size) => {
        const index = rest % size;
        rest = (rest - index) / size;
        return (constants[index] ??= arith.constantIndex(b, index));
      });
      b.create(memref.StoreOp, { value, memref: buffer, indices: indices.reverse() });
    }
    b.replace(list, buffer);
  },
}));

Bufferizable.implement(tensor.DimOp, (dim) => ({
  rewrite: (b) => b.replace(dim, b.folded(memref.DimOp, { source: dim.source, index: dim.index })),
}));

Bufferizable.implement(tensor.RankOp, (rank) => ({
  rewrite: (b) => b.replace(rank, b.folded(memref.RankOp, { memref: rank.tensor })),
}));

Bufferizable.implement(tensor.ExtractOp, (extract) => ({
  access: () => ({ reads: true }),
  rewrite: (b) => b.replace(extract, b.value(memref.LoadOp, { memref: extract.tensor, indices: extract.indices })),
}));

Bufferizable.implement(tensor.InsertOp, (insert) => ({
  access: (dest) => ({ ...destinationAccess(dest), reads: insert.result.type.elementCount !== 1 }),
  rewrite(b) {
    b.create(memref.StoreOp, { value: insert.scalar, memref: insert.dest, indices: insert.indices });
    b.replace(insert, insert.dest);
  },
}));

Bufferizable.implement(tensor.CastOp, (cast) => ({
  access: () => ({ result: cast.dest }),
  rewrite(b) {
    const [to, { memorySpace }] = [cast.dest.type, b.buffer(cast.source).type];
    const fitting = (buffer: Value): buffer is Value<MemRefType> =>
      buffer.is(MemRefType) && memref.shapesAgree(buffer.type, rowMajorType(to));
    // Only a source that has a rank, or once had one, tells the layout.
    const source = [cast.source, withoutCasts(cast.source)].find(fitting);
    const type =
      source && to instanceof TensorType ? source.type.with({ shape: to.shape }) : anyLayoutType(to, memorySpace);
    // Chains of casts are cut short, since many ops look through them.
    const origin = b.buffer(withoutCasts(cast.source));
    const isDirect = origin.type === type || memref.canCast(origin.type, type);
    b.replace(cast, memref.castTo(b, isDirect ? origin : cast.source, type));
  },
}));

function subView(b: BufferRewriter, buffer: Value, { offsets, sizes, strides }: Slice, shape: Shape): Value {
  const slice = { offsets, sizes, strides: foldMixedList(strides, (stride) => stride === 1) };
  return memref.subView(b, b.ranked(buffer), slice, shape);
}

Bufferizable.implement(tensor.ExtractSliceOp, (extract) => ({
  access: () => ({ result: extract.result, slice: sliceOf(extract) }),
  rewrite: (b) => b.replace(extract, subView(b, extract.source, sliceOf(extract), extract.result.type.shape)),
}));

type Insertion = SliceParts & { readonly op: Operation; readonly source: Value; readonly dest: Value<TensorType> };

function insertionAccess(insert: Insertion, operand: Use): OperandAccess {
  const [source] = insert.op.operandUses;
  if (operand === source) return { reads: true };
  const slice = sliceOf(insert);
  return {
    reads: !isWholeSlice(insert.dest.type.shape, slice),
    writes: true,
    result: tiedResult(operand),
    slice,
    source,
  };
}

function copyIntoSlice(b: BufferRewriter, insert: Insertion): Value {
  b.copy(insert.source, subView(b, insert.dest, sliceOf(insert), b.ranked(insert.source).type.shape));
  return insert.dest;
}

Bufferizable.implement(tensor.InsertSliceOp, (insert) => ({
  access: (operand) => insertionAccess(insert, operand),
  rewrite: (b) => b.replace(insert, copyIntoSlice(b, insert)),
}));

// Its loop rewrites it, after all the sources that need saving have been saved.
Bufferizable.implement(tensor.ParallelInsertSliceOp, (insert) => ({
  access: (operand) => insertionAccess(insert, operand),
}));

Bufferizable.implement(scf.ForallOp, (forall) => ({
  access(operand) {
    const result = tiedResult(operand);
    const argument = forall.region.entry.arguments[forall.staticStep.length + (result?.index ?? 0)];
    const isUpdate = ({ owner, index }: Use): boolean => owner.info === tensor.ParallelInsertSliceOp && index === 1;
    return { reads: true, writes: argument.uses.some(isUpdate), result, argument };
  },
  rewrite(b) {
    const body = forall.region.entry;
    body.last?.regions[0].forEachOp((update) => {
      b.moveTo(update);
      copyIntoSlice(b, tensor.ParallelInsertSliceOp.view(update));
      b.erase(update);
    });
    const { outputs } = forall;
    for (const result of forall.results) result.replaceAllUsesWith(outputs[result.index]);
    forall.outputs = [];
    body.eraseArguments(({ index }) => index >= forall.staticStep.length);
    dropResults(forall.op, () => true);
  },
}));

Bufferizable.implement(tensor.ExpandShapeOp, (expand) => ({
  access: () => ({ result: expand.result, reshapes: true }),
  rewrite(b) {
    const [source, { reassociation }] = [b.ranked(expand.src), expand];
    const type = memref.inferExpandedType(source.type, expand.result.type.shape, reassociation);
    b.replace(expand, memref.expandShape(b, source, reassociation, outputShapeOf(expand), type));
  },
}));

Bufferizable.implement(tensor.CollapseShapeOp, (collapse) => ({
  access: () => ({ result: collapse.result, reshapes: true }),
  rewrite(b) {
    const [given, { reassociation }] = [b.ranked(collapse.src), collapse];
    const src = canCollapse(given.type, reassociation) ? given : b.ranked(b.rowMajor(given, given.type.memorySpace));
    const result = memref.inferCollapsedType(src.type, reassociation) ?? rowMajorType(collapse.result.type);
    b.replaceWithNew(collapse, memref.CollapseShapeOp, { src, reassociation, result });
  },
}));

Bufferizable.implement(tensor.ReshapeOp, (reshape) => ({
  access: ({ index }) => (index === 0 ? { result: reshape.result, reshapes: true } : { reads: true }),
  rewrite(b) {
    const { memorySpace } = b.buffer(reshape.source).type;
    const [source, result] = [b.rowMajor(reshape.source, memorySpace), rowMajorType(reshape.result.type, memorySpace)];
    b.replaceWithNew(reshape, memref.ReshapeOp, { source, shape: reshape.shape, result });
  },
}));
