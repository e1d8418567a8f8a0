// The ops that multiply and reduce.
import {
  anyType,
  anyVector,
  boolAttr,
  defineOp,
  elementOf,
  FloatType,
  i64ArrayAttr,
  i64Attr,
  optional,
  sameAs,
  Trait,
  type Type,
  VectorType,
  where,
  withDefault,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { checkCombines, combiningKindAttr } from "./attributes.ts";
import { checkSameElements, checkType, rankedVector, shapeOf, vectorOrScalar } from "./type-rules.ts";

const floatVector = where(anyVector, "a vector of floats", ({ elementType }) => elementType instanceof FloatType);
const likeLhs = sameAs("lhs", anyVector);

export const FMAOp = defineOp("vector.fma", {
  summary: "Multiplies and adds element by element, with one rounding where the target can.",
  operands: { lhs: floatVector, rhs: likeLhs, acc: likeLhs },
  results: { result: likeLhs },
  traits: Trait.Pure | Trait.Elementwise,
  format: "$lhs `,` $rhs `,` $acc attr-dict `:` type($lhs)",
});

function outerProductType(lhs: VectorType, rhs: Type): VectorType {
  return lhs.with({ shape: [...lhs.shape, ...shapeOf(rhs)] });
}

export const OuterProductOp = defineOp("vector.outerproduct", {
  summary: "Multiplies each element of a vector by a vector or scalar, and combines that with an accumulator.",
  operands: {
    lhs: where(anyVector, "a 1-D vector", ({ rank }) => rank === 1),
    rhs: anyType,
    acc: optional(rankedVector),
  },
  properties: { kind: withDefault(combiningKindAttr, "add") },
  results: { result: rankedVector },
  traits: Trait.Pure,
  verify({ lhs, rhs, acc, kind, result }) {
    const { elementType } = lhs.type;
    if (rhs.type !== elementType && !(rhs.is(VectorType) && rhs.type.rank === 1))
      return `needs operand 'rhs' to be ${elementType} or a 1-D vector, but it is ${rhs.type}`;
    const type = outerProductType(lhs.type, rhs.type);
    return (
      checkSameElements(lhs.type, rhs.type) ??
      checkType("result", result.type, type) ??
      (acc && checkType("accumulator", acc.type, type)) ??
      checkCombines(kind, elementType)
    );
  },
  parse(parser) {
    const operands = parser.operands();
    if (operands.length < 2 || operands.length > 3) parser.failOp(`needs 2 or 3 operands, but has ${operands.length}`);
    const attributes = parser.attrDict();
    parser.expect(":");
    const lhsType = parser.typeThatIs(rankedVector);
    parser.expect(",");
    const rhsType = parser.type();
    const result = outerProductType(lhsType, rhsType);
    const [lhs, rhs, acc] = parser.resolveAll(operands, [lhsType, rhsType, result].slice(0, operands.length));
    return { lhs, rhs, acc, result, attributes };
  },
  print({ op, lhs, rhs, acc, kind }, printer) {
    printer.print` ${op.operands}`;
    if (acc) printer.entries(op.attributes.with("kind", combiningKindAttr.encode(kind, op.context)).entries);
    printer.print` : ${lhs.type}, ${rhs.type}`;
  },
});

export const ReductionOp = defineOp("vector.reduction", {
  summary: "Combines the elements of a 1-D vector, and an accumulator if there is one, into a scalar.",
  operands: { vector: where(anyVector, "a 0-D or 1-D vector", ({ rank }) => rank <= 1), acc: optional(sameAs("dest")) },
  properties: { kind: combiningKindAttr, fastmath: arith.fastmath },
  results: { dest: elementOf("vector") },
  traits: Trait.Pure,
  format: "$kind `,` $vector (`,` $acc^)? (`fastmath` `` $fastmath^)? attr-dict `:` type($vector) `into` type($dest)",
  verify: ({ kind, dest }) => checkCombines(kind, dest.type),
});

export const MultiDimReductionOp = defineOp("vector.multi_reduction", {
  summary: "Combines the elements of a vector along some of its dimensions, starting from an accumulator.",
  operands: { source: rankedVector, acc: anyType },
  properties: { kind: combiningKindAttr, reduction_dims: i64ArrayAttr },
  results: { dest: sameAs("acc") },
  traits: Trait.Pure,
  format: "$kind `,` $source `,` $acc attr-dict $reduction_dims `:` type($source) `to` type($dest)",
  verify({ source: { type }, reduction_dims, dest }) {
    const stray = reduction_dims.find((dim) => dim < 0 || dim >= type.rank);
    if (stray !== undefined) return `reduces dimension ${stray}, which ${type} does not have`;
    const kept = type.shape.filter((_, dim) => !reduction_dims.includes(dim));
    return checkType("result", dest.type, vectorOrScalar(kept, type.elementType));
  },
});

export const ScanOp = defineOp("vector.scan", {
  summary: "Gives the running reduction along one dimension of a vector, and its last value.",
  operands: { source: rankedVector, initial_value: anyVector },
  properties: { kind: combiningKindAttr, reduction_dim: i64Attr, inclusive: boolAttr },
  results: { dest: sameAs("source", rankedVector), accumulated_value: sameAs("initial_value", anyVector) },
  traits: Trait.Pure,
  format: "$kind `,` $source `,` $initial_value attr-dict `:` type($source) `,` type($initial_value)",
  resultNames: () => ["dest", "accumulated_value"],
  verify({ source: { type }, initial_value, reduction_dim: dim, kind }) {
    if (dim < 0 || dim >= type.rank) return `scans dimension ${dim}, which ${type} does not have`;
    const slice = type.with({ shape: type.shape.toSpliced(dim, 1) });
    return checkType("initial value", initial_value.type, slice) ?? checkCombines(kind, type.elementType);
  },
});
