import {
  type Attribute,
  byteWidth,
  constantOf,
  DenseElementsAttr,
  defineFold,
  FloatAttr,
  type Fold,
  type FoldOutcome,
  IN_PLACE,
  IntegerAttr,
  type ScalarAttr,
  sameElements,
  type Type,
  type Value,
  VectorType,
  type ViewOf,
} from "../../ir/index.ts";
import { foldMixedList } from "../mixed-values.ts";
import * as ub from "../ub/index.ts";
import {
  BroadcastOp,
  ExtractOp,
  FromElementsOp,
  InsertOp,
  mixedPosition,
  POISON_INDEX,
  type Position,
  positionOf,
  ToElementsOp,
} from "./element-ops.ts";
import { flatIndex } from "./positions.ts";
import {
  BitCastOp,
  ExtractStridedSliceOp,
  InsertStridedSliceOp,
  ShapeCastOp,
  ShuffleOp,
  TransposeOp,
} from "./shape-ops.ts";

function isScalarAttr(constant: Attribute | undefined): constant is ScalarAttr {
  return constant instanceof IntegerAttr || constant instanceof FloatAttr;
}

/** The elements of `constant` from number `start` on, as a constant of `type`. */
function constantPart(constant: DenseElementsAttr, start: number, type: Type): Attribute {
  if (!(type instanceof VectorType)) return constant.at(start);
  const size = byteWidth(constant.scalarType);
  const { bytes, isSplat } = constant;
  return DenseElementsAttr.fromBytes(
    type,
    isSplat ? bytes : bytes.slice(start * size, (start + type.elementCount) * size),
  );
}

/** What any rearrangement of a constant gives, if all of its elements are the same. */
function rearrangeUniform(constant: Attribute | undefined, type: Type): Attribute | undefined {
  if (ub.isPoison(constant)) return constant;
  return constant instanceof DenseElementsAttr && constant.isSplat ? constantPart(constant, 0, type) : undefined;
}

/** Moves the constants among the operands of a position into its attribute. */
function foldPosition(op: Position, { shape }: VectorType): typeof IN_PLACE | undefined {
  const entries = mixedPosition(op).map(
    (entry, dim) => foldMixedList([entry], (constant) => constant >= POISON_INDEX && constant < shape[dim])[0],
  );
  const folded = positionOf(entries);
  if (folded.dynamic_position.length === op.dynamic_position.length) return undefined;
  Object.assign(op, folded);
  return IN_PLACE;
}

/** Every extract from a longer chain of inserts would walk all of it. */
const LONGEST_CHAIN = 256;

/** Looks for what was put at a constant position by a chain of inserts, or by the op that made the vector. */
function knownPart(source: Value<VectorType>, position: readonly number[], type: Type): FoldOutcome {
  for (let length = 0; length < LONGEST_CHAIN; length++) {
    const insert = InsertOp.producerOf(source);
    if (insert?.dynamic_position.length !== 0) break;
    const written = insert.static_position;
    if (sameElements(written, position)) return insert.valueToStore.type === type ? insert.valueToStore : undefined;
    if (written.every((entry, dim) => entry === (position[dim] ?? entry))) return undefined;
    source = insert.dest;
  }
  const start = flatIndex(source.type.shape, position);
  const constant = constantOf(source);
  if (constant instanceof DenseElementsAttr) return constantPart(constant, start, type);
  return type instanceof VectorType ? undefined : FromElementsOp.producerOf(source)?.elements[start];
}

function foldExtract(extract: ViewOf<typeof ExtractOp>, constant: Attribute | undefined): FoldOutcome {
  const {
    op,
    source,
    static_position,
    dynamic_position,
    result: { type },
  } = extract;
  if (static_position.length === 0 && source.type === type) return source;
  if (static_position.includes(POISON_INDEX)) return ub.poisonAttr(op.context);
  const repeated = BroadcastOp.producerOf(source)?.source;
  if (repeated?.type === type) return repeated;
  return (
    rearrangeUniform(constant, type) ??
    (dynamic_position.length > 0 ? foldPosition(extract, source.type) : knownPart(source, static_position, type))
  );
}

const elementFolds = [
  defineFold(ExtractOp, (extract, { source }) => foldExtract(extract, source)),
  defineFold(InsertOp, (insert) => {
    const { op, valueToStore, dest, static_position } = insert;
    if (valueToStore.type === dest.type) return valueToStore;
    return static_position.includes(POISON_INDEX) ? ub.poisonAttr(op.context) : foldPosition(insert, dest.type);
  }),
  defineFold(BroadcastOp, ({ source, vector: { type } }, { source: constant }) => {
    if (source.type === type) return source;
    return isScalarAttr(constant) ? DenseElementsAttr.get(type, [constant]) : rearrangeUniform(constant, type);
  }),
  defineFold(ToElementsOp, ({ source }) => FromElementsOp.producerOf(source)?.elements),
  defineFold(FromElementsOp, ({ elements, dest: { type } }, { elements: constants }) => {
    if (constants.every(isScalarAttr)) return DenseElementsAttr.get(type, constants);
    const split = ToElementsOp.producerOf(elements[0]);
    return split?.source.type === type && sameElements(split.elements, elements) ? split.source : undefined;
  }),
];

/** A cast to the same type does nothing, and one of two in a row is enough. */
function foldCast(cast: ViewOf<typeof ShapeCastOp>, definition: typeof ShapeCastOp): FoldOutcome {
  if (cast.source.type === cast.result.type) return cast.source;
  const inner = definition.producerOf(cast.source);
  if (!inner) return undefined;
  cast.source = inner.source;
  return IN_PLACE;
}

const shapeFolds = [
  defineFold(ShapeCastOp, (cast, { source }) =>
    source instanceof DenseElementsAttr
      ? constantPart(source, 0, cast.result.type)
      : (rearrangeUniform(source, cast.result.type) ?? foldCast(cast, ShapeCastOp)),
  ),
  defineFold(BitCastOp, (cast) => foldCast(cast, BitCastOp)),
  defineFold(TransposeOp, ({ vector, permutation, result }, { vector: constant }) =>
    permutation.every((dim, i) => dim === i) ? vector : rearrangeUniform(constant, result.type),
  ),
  defineFold(ShuffleOp, ({ v1, v2, mask, vector: { type } }) => {
    const countsFrom = (first: number): boolean => mask.every((entry, i) => entry === first + i);
    if (v1.type === type && countsFrom(0)) return v1;
    return v2.type === type && countsFrom(v1.type.shape[0]) ? v2 : undefined;
  }),
  defineFold(ExtractStridedSliceOp, ({ source, result }, { source: constant }) =>
    source.type === result.type ? source : rearrangeUniform(constant, result.type),
  ),
  defineFold(InsertStridedSliceOp, ({ valueToStore, dest }) =>
    valueToStore.type === dest.type ? valueToStore : undefined,
  ),
];

/** The folds of the ops that move elements among vectors. */
export const folds: readonly Fold[] = [...elementFolds, ...shapeFolds];
