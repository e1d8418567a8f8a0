// The ops that put scalars and sub-vectors into vectors, and take them out.
import {
  anyType,
  anyVector,
  count,
  DYNAMIC,
  defineOp,
  elementOf,
  IndexType,
  i64ArrayAttr,
  index,
  inferred,
  sameAs,
  Trait,
  type Type,
  type Value,
  VectorType,
  type Verdict,
  variadic,
  where,
} from "../../ir/index.ts";
import { checkMixedList, DynamicIndexList, type Mixed, mergeMixed, splitMixed } from "../mixed-values.ts";
import { checkSameElements, checkType, vectorOrScalar } from "./type-rules.ts";

/** The position, or entry of a shuffle's mask, that stands for poison. */
export const POISON_INDEX = -1;

export const BroadcastOp = defineOp("vector.broadcast", {
  summary: "Repeats a scalar or vector along new leading dimensions, and along its dimensions of size 1.",
  operands: { source: anyType },
  results: { vector: anyVector },
  traits: Trait.Pure,
  format: "$source attr-dict `:` type($source) `to` type($vector)",
  verify({ source: { type: from }, vector: { type: to } }) {
    if (!(from instanceof VectorType)) return checkType("scalar source", from, to.elementType);
    const added = to.rank - from.rank;
    if (added < 0) return `cannot lower the rank from ${from.rank} to ${to.rank}`;
    const dim = from.shape.findIndex((size, i) => size !== 1 && size !== to.shape[added + i]);
    return dim < 0
      ? checkSameElements(from, to)
      : `can stretch only dimensions of size 1, not ${from.shape[dim]} to ${to.shape[added + dim]}`;
  },
});

/** A position in a vector, some of whose entries are `DYNAMIC` and given as operands. */
export interface Position {
  readonly static_position: readonly number[];
  readonly dynamic_position: readonly Value[];
}

/** The entries of a position. */
export function mixedPosition({ static_position, dynamic_position }: Position): Mixed[] {
  return mergeMixed(static_position, dynamic_position);
}

/** The builder arguments for a position. */
export function positionOf(entries: readonly Mixed[]): Position {
  const { statics, dynamics } = splitMixed(entries);
  return { static_position: statics, dynamic_position: dynamics };
}

/** The type of what lies at a position of `depth` entries. */
export function subvectorType(type: VectorType, depth: number): Type {
  return vectorOrScalar(type.shape.slice(depth), type.elementType);
}

function checkPosition({ static_position: entries, dynamic_position }: Position, type: VectorType): Verdict {
  const fault = checkMixedList("position", { statics: entries, dynamics: dynamic_position });
  if (fault) return fault;
  if (entries.length > type.rank) return `has ${count(entries.length, "index", "indices")}, too many for ${type}`;
  const dim = entries.findIndex((entry, i) => entry !== DYNAMIC && (entry < POISON_INDEX || entry >= type.shape[i]));
  return dim < 0 ? undefined : `has the index ${entries[dim]}, which is outside dimension ${dim} of ${type}`;
}

export const ExtractOp = defineOp("vector.extract", {
  summary: "Gives the element or sub-vector at a position.",
  operands: { source: anyVector, dynamic_position: variadic(index) },
  properties: { static_position: i64ArrayAttr },
  results: { result: anyType },
  traits: Trait.Pure,
  format:
    "$source `` custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict `:` type($result) `from` type($source)",
  directives: { DynamicIndexList },
  verify(extract) {
    const { source, result, static_position } = extract;
    const part = subvectorType(source.type, static_position.length);
    // A scalar and a vector of one element may stand for each other.
    const { elementType } = source.type;
    const isSingle = [part, result.type].every(
      (type) => type === elementType || type === VectorType.get([1], elementType),
    );
    return checkPosition(extract, source.type) ?? (isSingle ? undefined : checkType("result", result.type, part));
  },
});

export const InsertOp = defineOp("vector.insert", {
  summary: "Gives a vector with the element or sub-vector at a position replaced.",
  operands: { valueToStore: anyType, dest: anyVector, dynamic_position: variadic(index) },
  properties: { static_position: i64ArrayAttr },
  results: { result: sameAs("dest", anyVector) },
  traits: Trait.Pure,
  format:
    "$valueToStore `,` $dest custom<DynamicIndexList>($dynamic_position, $static_position) attr-dict `:` type($valueToStore) `into` type($dest)",
  directives: { DynamicIndexList },
  verify(insert) {
    const { valueToStore, dest, static_position } = insert;
    return (
      checkPosition(insert, dest.type) ??
      checkType("value", valueToStore.type, subvectorType(dest.type, static_position.length))
    );
  },
});

/** More results than this would take more memory than the one line that asks for them warrants. */
const MOST_ELEMENTS = 2 ** 20;

export const ToElementsOp = defineOp("vector.to_elements", {
  summary: "Gives every element of a vector, in row-major order.",
  operands: { source: anyVector },
  results: { elements: variadic(inferred(anyType)) },
  traits: Trait.Pure,
  format: "$source attr-dict `:` type($source)",
  inferResults: ({ source: { type } }) =>
    type.elementCount > MOST_ELEMENTS
      ? `cannot have more than ${MOST_ELEMENTS} results`
      : new Array<Type>(type.elementCount).fill(type.elementType),
});

export const FromElementsOp = defineOp("vector.from_elements", {
  summary: "Makes a vector of scalars, in row-major order.",
  operands: { elements: variadic(elementOf("dest")) },
  results: { dest: anyVector },
  traits: Trait.Pure,
  format: "$elements attr-dict `:` type($dest)",
  verify: ({ elements, dest: { type } }) =>
    elements.length === type.elementCount
      ? undefined
      : `needs ${count(type.elementCount, "element")} for ${type}, but has ${elements.length}`,
});

export const StepOp = defineOp("vector.step", {
  summary: "Gives the vector 0, 1, 2 and so on.",
  results: {
    result: where(
      anyVector,
      "a 1-D vector of index",
      ({ rank, elementType }) => rank === 1 && elementType instanceof IndexType,
    ),
  },
  traits: Trait.Pure,
  format: "attr-dict `:` type($result)",
});
