import {
  anyFloat,
  defineOp,
  type Explicit,
  either,
  elementTypeOf,
  elementWidth,
  IndexType,
  integerEnumAttr,
  type NoFields,
  type OpDefinition,
  type Operation,
  optional,
  type PropertyKinds,
  rankedMemRef,
  type Signature,
  scalarOrShaped,
  signlessInteger,
  signlessIntegerOrIndex,
  type Type,
  type Verdict,
  where,
} from "../../ir/index.ts";
import { FASTMATH_FORMAT, FastMathAttr, OVERFLOW_FORMAT, overflowFlags, RoundingMode } from "./attributes.ts";
import { ELEMENTWISE } from "./families.ts";
import { fixedIntegerLike, floatLike, haveSameShape } from "./type-rules.ts";

/** An op that converts each element of `in` to the element type of `out`. */
export type Cast<P extends NoFields = NoFields> = OpDefinition<Signature<{ in: Explicit }, { out: Explicit }, P>>;

/** Says what a cast between two types fails to do, if anything. */
type Requirement = (from: Type, to: Type) => string | undefined;

const widens: Requirement = (from, to) => (elementWidth(from) < elementWidth(to) ? undefined : "must widen");
const narrows: Requirement = (from, to) => (elementWidth(from) > elementWidth(to) ? undefined : "must narrow");
const keepsWidth: Requirement = (from, to) =>
  elementWidth(from) === elementWidth(to) ? undefined : "must keep the number of bits";
const crossesIndex: Requirement = (from, to) =>
  elementTypeOf(from) instanceof IndexType !== elementTypeOf(to) instanceof IndexType
    ? undefined
    : "must go between index and an integer";

function verifyCast(op: Operation, requirement: Requirement | undefined): Verdict {
  const [from, to] = [op.operand(0).type, op.results[0].type];
  const fault = haveSameShape(from, to) ? requirement?.(from, to) : "must keep the shape";
  return fault && `${fault}, but casts ${from} to ${to}`;
}

interface CastKind<P> {
  readonly from: Explicit;
  readonly to?: Explicit;
  readonly requirement?: Requirement;
  readonly properties?: P;
  /** The part of the format that spells the properties. */
  readonly flags?: string;
}

function cast<P extends PropertyKinds = NoFields>(name: string, summary: string, kind: CastKind<P>): Cast<P> {
  return defineOp(name, {
    summary,
    operands: { in: kind.from },
    results: { out: kind.to ?? kind.from },
    properties: kind.properties,
    traits: ELEMENTWISE,
    format: `$in ${kind.flags ?? ""} attr-dict \`:\` type($in) \`to\` type($out)`,
    verifySignature: ({ op }) => verifyCast(op, kind.requirement),
  });
}

function scalingCast<P extends PropertyKinds>(
  name: string,
  summary: string,
  kind: CastKind<P>,
): OpDefinition<Signature<{ in: Explicit; scale: Explicit }, { out: Explicit }, P>> {
  return defineOp(name, {
    summary,
    operands: { in: kind.from, scale: floatLike },
    results: { out: kind.from },
    properties: kind.properties,
    traits: ELEMENTWISE,
    format: `$in \`,\` $scale ${kind.flags} attr-dict \`:\` type($in) \`,\` type($scale) \`to\` type($out)`,
    verifySignature: ({ op }) =>
      haveSameShape(op.operand(0).type, op.operand(1).type)
        ? verifyCast(op, kind.requirement)
        : `needs a scale for each element of ${op.operand(0).type}, but has ${op.operand(1).type}`,
  });
}

function valueOrMemRefOf(element: Explicit): Explicit {
  const memref = where(rankedMemRef, "a memref of such", (type) => element.test(type.elementType));
  return either(scalarOrShaped(element), memref);
}

const integerExtension = { from: fixedIntegerLike, requirement: widens };
const floatExtension = {
  from: floatLike,
  requirement: widens,
  properties: { fastmath: optional(FastMathAttr) },
  flags: FASTMATH_FORMAT,
};
const floatTruncation = {
  from: floatLike,
  requirement: narrows,
  properties: { roundingmode: optional(integerEnumAttr(RoundingMode, 32)), fastmath: optional(FastMathAttr) },
  flags: `($roundingmode^)? ${FASTMATH_FORMAT}`,
};
const toFloat = { from: fixedIntegerLike, to: floatLike };
const fromFloat = { from: floatLike, to: fixedIntegerLike };
const indexCast = { from: valueOrMemRefOf(signlessIntegerOrIndex), requirement: crossesIndex };

export const ExtSIOp = cast("arith.extsi", "Widens an integer, copying its sign bit.", integerExtension);
export const ExtUIOp = cast("arith.extui", "Widens an integer with zeros.", integerExtension);
export const TruncIOp = cast("arith.trunci", "Keeps the low bits of an integer.", {
  from: fixedIntegerLike,
  requirement: narrows,
  properties: { overflowFlags },
  flags: OVERFLOW_FORMAT,
});
export const ExtFOp = cast("arith.extf", "Converts a float to a wider type.", floatExtension);
export const TruncFOp = cast("arith.truncf", "Rounds a float to a narrower type.", floatTruncation);
export const ScalingExtFOp = scalingCast(
  "arith.scaling_extf",
  "Widens a float and multiplies it by a power of two.",
  floatExtension,
);
export const ScalingTruncFOp = scalingCast(
  "arith.scaling_truncf",
  "Divides a float by a power of two and narrows it.",
  floatTruncation,
);
export const SIToFPOp = cast("arith.sitofp", "Gives the float nearest to a signed integer.", toFloat);
export const UIToFPOp = cast("arith.uitofp", "Gives the float nearest to an unsigned integer.", toFloat);
export const FPToSIOp = cast("arith.fptosi", "Rounds a float towards zero, to a signed integer.", fromFloat);
export const FPToUIOp = cast("arith.fptoui", "Rounds a float towards zero, to an unsigned integer.", fromFloat);
export const IndexCastOp = cast("arith.index_cast", "Converts between index and a signed integer.", indexCast);
export const IndexCastUIOp = cast("arith.index_castui", "Converts between index and an unsigned integer.", indexCast);
export const BitcastOp = cast("arith.bitcast", "Reads the bits of a number as another type.", {
  from: valueOrMemRefOf(either(signlessInteger, anyFloat)),
  requirement: keepsWidth,
});
