import {
  constantInteger,
  defineOp,
  derivedFrom,
  type Explicit,
  either,
  type Inferred,
  integerEnumAttr,
  type NoFields,
  type OpDefinition,
  type PropertyKind,
  type PropertyKinds,
  quote,
  type Signature,
  sameAs,
  Trait,
  unitAttr,
  type Value,
  withElementType,
} from "../../../ir/index.ts";
import { FCmpPredicate, fastmath, ICmpPredicate, overflow } from "../enums.ts";
import { booleans, floats, integers, llvmType, pointers } from "../type-rules.ts";

/** An op with two operands and a result of one type. */
export type BinaryOp<Properties extends PropertyKinds = NoFields> = OpDefinition<
  Signature<{ lhs: Explicit; rhs: Inferred }, { res: Inferred }, Properties>
>;

/** The flags that a family of ops takes, with their syntax before and after the operands. */
interface Family<Properties> {
  readonly type: Explicit;
  readonly properties: Properties;
  readonly before?: string;
  readonly after?: string;
}

const plain = { type: integers, properties: {} };
const wrapping = { type: integers, properties: overflow, after: "($overflowFlags^)?" };
const exact = { type: integers, properties: { isExact: unitAttr }, before: "(`exact` $isExact^)?" };
const disjoint = { type: integers, properties: { isDisjoint: unitAttr }, before: "(`disjoint` $isDisjoint^)?" };
const floating = { type: floats, properties: fastmath };

function binary<Properties extends PropertyKinds>(
  name: string,
  summary: string,
  { type, properties, before = "", after = "" }: Family<Properties>,
  traits: Trait = Trait.Pure,
  isSafeDivisor?: (divisor: bigint) => boolean,
): BinaryOp<Properties> {
  const cannotTrap = (divisor: Value): boolean => isSafeDivisor?.(constantInteger(divisor) ?? 0n) ?? true;
  return defineOp(`llvm.${name}`, {
    summary,
    operands: { lhs: type, rhs: sameAs("lhs") },
    results: { res: sameAs("lhs") },
    properties,
    traits,
    effects: [],
    speculatable: ({ op }) => cannotTrap(op.operand(1)),
    format: `${before} $lhs \`,\` $rhs ${after} attr-dict \`:\` type($lhs)`,
  });
}

const COMMUTES = Trait.Pure | Trait.Commutative;
const unsignedDivisor = (divisor: bigint): boolean => divisor !== 0n;
const signedDivisor = (divisor: bigint): boolean => divisor !== 0n && divisor !== -1n;

export const AddOp = binary("add", "Adds integers.", wrapping, COMMUTES);
export const SubOp = binary("sub", "Subtracts integers.", wrapping);
export const MulOp = binary("mul", "Multiplies integers.", wrapping, COMMUTES);
export const UDivOp = binary("udiv", "Divides unsigned integers.", exact, 0, unsignedDivisor);
export const SDivOp = binary("sdiv", "Divides signed integers, rounding towards zero.", exact, 0, signedDivisor);
export const URemOp = binary("urem", "Gives the remainder of an unsigned division.", plain, 0, unsignedDivisor);
export const SRemOp = binary("srem", "Gives the remainder of a signed division.", plain, 0, signedDivisor);
export const AndOp = binary("and", "Keeps the bits that both operands have.", plain);
export const OrOp = binary("or", "Keeps the bits that either operand has.", disjoint);
export const XOrOp = binary("xor", "Keeps the bits in which the operands differ.", plain);
export const ShlOp = binary("shl", "Shifts bits to the left.", wrapping);
export const LShrOp = binary("lshr", "Shifts bits to the right, bringing in zeros.", exact);
export const AShrOp = binary("ashr", "Shifts bits to the right, keeping the sign.", exact);
export const FAddOp = binary("fadd", "Adds floats.", floating);
export const FSubOp = binary("fsub", "Subtracts floats.", floating);
export const FMulOp = binary("fmul", "Multiplies floats.", floating);
export const FDivOp = binary("fdiv", "Divides floats.", floating);
export const FRemOp = binary("frem", "Gives the remainder of a floating-point division.", floating);

export const FNegOp = defineOp("llvm.fneg", {
  summary: "Flips the sign of a float.",
  operands: { operand: floats },
  results: { res: sameAs("operand") },
  properties: fastmath,
  traits: Trait.Pure,
  format: "$operand attr-dict `:` type($operand)",
});

function quoted<T extends string>(kind: PropertyKind<T>): PropertyKind<T> {
  return { ...kind, syntax: kind.syntax && { parse: kind.syntax.parse, format: (name) => quote(name) } };
}

const comparison = {
  results: { res: derivedFrom("lhs", "i1 in the shape of", (type) => withElementType(type, type.context.i1)) },
  traits: Trait.Pure,
  format: "$predicate $lhs `,` $rhs attr-dict `:` type($lhs)",
};

export const ICmpOp = defineOp("llvm.icmp", {
  summary: "Compares integers or pointers.",
  ...comparison,
  operands: { lhs: either(integers, pointers), rhs: sameAs("lhs") },
  properties: { predicate: quoted(integerEnumAttr(ICmpPredicate)) },
});

export const FCmpOp = defineOp("llvm.fcmp", {
  summary: "Compares floats.",
  ...comparison,
  operands: { lhs: floats, rhs: sameAs("lhs") },
  properties: { predicate: quoted(integerEnumAttr(FCmpPredicate)), ...fastmath },
});

export const SelectOp = defineOp("llvm.select", {
  summary: "Picks one of two values, or with a vector of conditions, each element from one of two vectors.",
  operands: { condition: booleans, trueValue: llvmType, falseValue: sameAs("trueValue") },
  results: { res: sameAs("trueValue") },
  properties: fastmath,
  traits: Trait.Pure,
  format: "$condition `,` $trueValue `,` $falseValue attr-dict `:` type($condition) `,` type($trueValue)",
});

export const FreezeOp = defineOp("llvm.freeze", {
  summary: "Turns poison or an undefined value into an arbitrary fixed one.",
  operands: { val: llvmType },
  results: { res: sameAs("val") },
  traits: Trait.Pure,
  format: "$val attr-dict `:` type($val)",
});
