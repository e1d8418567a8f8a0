// The shapes that many arith and math ops share.
import {
  defineOp,
  type Explicit,
  type Inferred,
  type NoFields,
  type OpDefinition,
  type Signature,
  sameAs,
  Trait,
} from "../../ir/index.ts";
import { FASTMATH_FORMAT, fastmath } from "./attributes.ts";
import { floatLike, integerLike } from "./type-rules.ts";

/** The traits of an op that computes each element of its result from those of its operands, and cannot trap. */
export const ELEMENTWISE: Trait = Trait.Pure | Trait.Elementwise;

/** The properties of an op that takes fast-math flags. */
export type WithFastMath = { fastmath: typeof fastmath };
/** An op whose result has the type of its `operand`. */
export type Unary<P extends NoFields = NoFields> = OpDefinition<
  Signature<{ operand: Explicit }, { result: Inferred }, P>
>;
/** An op whose `lhs`, `rhs` and result have one type. */
export type Binary<P extends NoFields = NoFields> = OpDefinition<
  Signature<{ lhs: Explicit; rhs: Inferred }, { result: Inferred }, P>
>;

/** The operands and the result of a `Binary` op. */
export function binaryParts(rule: Explicit): Pick<Binary["signature"], "operands" | "results"> {
  return { operands: { lhs: rule, rhs: sameAs("lhs") }, results: { result: sameAs("lhs") } };
}

/** The format of a `Binary` op, with `flags` after its operands. */
export function binaryFormat(flags = ""): string {
  return `$lhs \`,\` $rhs ${flags} attr-dict \`:\` type($lhs)`;
}

/** Declares an op on two integers. */
export function integerBinary(name: string, summary: string, traits: Trait = 0): Binary {
  return defineOp(name, { summary, ...binaryParts(integerLike), traits: ELEMENTWISE | traits, format: binaryFormat() });
}

/** Declares an op on two floats. */
export function floatBinary(name: string, summary: string, traits: Trait = 0): Binary<WithFastMath> {
  return defineOp(name, {
    summary,
    ...binaryParts(floatLike),
    properties: { fastmath },
    traits: ELEMENTWISE | traits,
    format: binaryFormat(FASTMATH_FORMAT),
  });
}

/** Declares an op on one float. */
export function floatUnary(name: string, summary: string): Unary<WithFastMath> {
  return defineOp(name, {
    summary,
    operands: { operand: floatLike },
    results: { result: sameAs("operand") },
    properties: { fastmath },
    traits: ELEMENTWISE,
    format: `$operand ${FASTMATH_FORMAT} attr-dict \`:\` type($operand)`,
  });
}
