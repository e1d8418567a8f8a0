import {
  type AffineMap,
  affineMapAttr,
  anyType,
  arrayAttr,
  count,
  DictionaryAttr,
  defineOp,
  elementTypeOf,
  IntegerType,
  type Shape,
  stringAttr,
  Trait,
  type Value,
  type VectorType,
  type Verdict,
  withDefault,
} from "../../ir/index.ts";
import { parseIteratorTraits } from "../iterator-traits.ts";
import { checkCombines, combiningKindAttr, iteratorTypeAttr } from "./attributes.ts";
import { checkSameElements, checkType, rankedVector, shapeOf, vectorOrScalar } from "./type-rules.ts";

/** The parts of a `vector.contract` that tell its loops. */
interface Contraction {
  readonly lhs: Value<VectorType>;
  readonly rhs: Value<VectorType>;
  readonly acc: Value;
  readonly indexing_maps: readonly AffineMap[];
  readonly iterator_types: readonly ("parallel" | "reduction")[];
}

/** For the left operand, the right one and the accumulator: the loop that runs along each dimension. */
export function contractionLoops({ indexing_maps }: Contraction): number[][] {
  return indexing_maps.map((map) => map.projectedDims ?? []);
}

/** The number of steps of each loop. */
export function contractionBounds(contraction: Contraction): Shape {
  const { lhs, rhs, iterator_types } = contraction;
  const [left, right] = contractionLoops(contraction);
  return iterator_types.map((_, loop) => lhs.type.shape[left.indexOf(loop)] ?? rhs.type.shape[right.indexOf(loop)]);
}

function checkMaps({ lhs, rhs, acc, indexing_maps, iterator_types }: Contraction): Verdict {
  if (indexing_maps.length !== 3) return `needs 3 indexing maps, but has ${indexing_maps.length}`;
  for (const [i, { type }] of [lhs, rhs, acc].entries()) {
    const map = indexing_maps[i];
    const rank = shapeOf(type).length;
    if (map.dimCount !== iterator_types.length)
      return `has ${count(iterator_types.length, "iterator")}, but indexing map ${i} has ${count(map.dimCount, "dimension")}`;
    if (map.results.length !== rank)
      return `needs ${count(rank, "result")} in the indexing map for ${type}, but has ${map}`;
    if (!map.projectedDims)
      return `needs indexing maps that pick distinct dimensions and have no symbols, but has ${map}`;
  }
  return undefined;
}

function checkLoops(contraction: Contraction): Verdict {
  const { rhs, acc, iterator_types } = contraction;
  const [left, right, out] = contractionLoops(contraction);
  const bounds = contractionBounds(contraction);
  const isContracted = (loop: number): boolean =>
    iterator_types[loop] === "reduction" && left.includes(loop) && right.includes(loop);
  if (!left.some(isContracted)) return "needs a reduction iterator that runs along both operands";
  const unused = iterator_types.findIndex((_, loop) => !left.includes(loop) && !right.includes(loop));
  if (unused >= 0) return `has the iterator d${unused}, which runs along neither operand`;
  const dim = right.findIndex((loop, i) => bounds[loop] !== rhs.type.shape[i]);
  if (dim >= 0)
    return `has operands that disagree on the size of d${right[dim]}: ${bounds[right[dim]]} and ${rhs.type.shape[dim]}`;
  if (iterator_types.every((_, loop) => isContracted(loop)) !== (out.length === 0))
    return "gives a scalar if, and only if, it contracts every dimension";
  return checkType(
    "accumulator",
    acc.type,
    vectorOrScalar(
      out.map((loop) => bounds[loop]),
      elementTypeOf(acc.type),
    ),
  );
}

const names = arrayAttr(stringAttr);

const TRAITS = ["indexing_maps", "iterator_types", "kind"];

export const ContractionOp = defineOp("vector.contract", {
  summary: "Sums products of two vectors along shared dimensions: a dot product, a matrix product or their like.",
  operands: { lhs: rankedVector, rhs: rankedVector, acc: anyType },
  properties: {
    indexing_maps: arrayAttr(affineMapAttr),
    iterator_types: arrayAttr(iteratorTypeAttr),
    kind: withDefault(combiningKindAttr, "add"),
  },
  results: { result: anyType },
  traits: Trait.Pure,
  verify(contract) {
    const { lhs, rhs, acc, result, kind } = contract;
    const { elementType } = lhs.type;
    if (elementType instanceof IntegerType && !elementType.isSignless)
      return `needs signless integers, but has ${elementType}`;
    return (
      checkSameElements(lhs.type, rhs.type) ??
      checkType("result", result.type, acc.type) ??
      checkMaps(contract) ??
      checkLoops(contract) ??
      checkCombines(kind, elementTypeOf(acc.type))
    );
  },
  parse(parser) {
    const traits = parseIteratorTraits(parser, iteratorTypeAttr);
    const operands = parser.operands();
    const attributes = DictionaryAttr.get(parser.context, [...parser.attrDict().entries, ...traits.entries]);
    parser.expect(":");
    // MLIR lets more types follow those of the two factors, and ignores them.
    const types = parser.types().slice(0, 2);
    parser.expect("into");
    const result = parser.type();
    if (operands.length !== 3) parser.failOp(`needs 3 operands, but has ${operands.length}`);
    const [lhs, rhs, acc] = parser.resolveAll(operands, [...types, result]);
    return { lhs, rhs, acc, result, attributes };
  },
  print({ op, lhs, rhs, result, iterator_types }, printer) {
    const traits = TRAITS.reduce(
      (dictionary, name) => dictionary.with(name, op.getAttribute(name)),
      op.context.emptyDictionary,
    );
    printer.print` ${traits.with("iterator_types", names.encode(iterator_types, op.context))} ${op.operands}`;
    printer.attrDict(op, TRAITS);
    printer.print` : ${lhs.type}, ${rhs.type} into ${result.type}`;
  },
});
