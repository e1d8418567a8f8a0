import {
  anyInteger,
  bigIntegerAttr,
  boolAttr,
  defineEnumAttribute,
  defineOp,
  type Explicit,
  either,
  IndexType,
  type Inferred,
  IntegerAttr,
  i1,
  index,
  instanceOf,
  type OpDefinition,
  type Signature,
  Trait,
} from "../../ir/index.ts";
import { CmpIPredicate } from "../arith/index.ts";

const { Commutative, Pure } = Trait;

/** An op on two indices. */
export type Binary = OpDefinition<
  Signature<{ lhs: Inferred<IndexType>; rhs: Inferred<IndexType> }, { result: Inferred<IndexType> }>
>;
/** A conversion between `index` and an integer. */
export type Cast = OpDefinition<Signature<{ input: Explicit }, { output: Explicit }>>;

/** Divisions are not `Pure`, since they may trap. */
function binary(name: string, summary: string, traits: Trait = 0): Binary {
  return defineOp(name, {
    summary,
    operands: { lhs: index, rhs: index },
    results: { result: index },
    traits,
    effects: [],
    format: "$lhs `,` $rhs attr-dict",
  });
}

function cast(name: string, summary: string): Cast {
  const rule: Explicit = either(anyInteger, instanceOf("index", IndexType));
  return defineOp(name, {
    summary,
    operands: { input: rule },
    results: { output: rule },
    traits: Pure,
    format: "$input attr-dict `:` type($input) `to` type($output)",
    verify: ({ input, output }) =>
      input.is(IndexType) !== output.is(IndexType)
        ? undefined
        : `must go between index and an integer, but casts ${input.type} to ${output.type}`,
  });
}

export const AddOp = binary("index.add", "Adds two indices.", Pure | Commutative);
export const SubOp = binary("index.sub", "Subtracts one index from another.", Pure);
export const MulOp = binary("index.mul", "Multiplies two indices.", Pure | Commutative);
export const DivSOp = binary("index.divs", "Divides signed indices, rounding towards zero.");
export const DivUOp = binary("index.divu", "Divides unsigned indices, rounding down.");
export const CeilDivSOp = binary("index.ceildivs", "Divides signed indices, rounding up.");
export const CeilDivUOp = binary("index.ceildivu", "Divides unsigned indices, rounding up.");
export const FloorDivSOp = binary("index.floordivs", "Divides signed indices, rounding down.");
export const RemSOp = binary("index.rems", "Gives the remainder, with the sign of the dividend.");
export const RemUOp = binary("index.remu", "Gives the remainder of an unsigned division.");
export const MaxSOp = binary("index.maxs", "Gives the greater of two signed indices.", Pure | Commutative);
export const MaxUOp = binary("index.maxu", "Gives the greater of two unsigned indices.", Pure | Commutative);
export const MinSOp = binary("index.mins", "Gives the lesser of two signed indices.", Pure | Commutative);
export const MinUOp = binary("index.minu", "Gives the lesser of two unsigned indices.", Pure | Commutative);
export const ShlOp = binary("index.shl", "Shifts an index left.", Pure);
export const ShrSOp = binary("index.shrs", "Shifts right, copying the sign bit.", Pure);
export const ShrUOp = binary("index.shru", "Shifts right, filling with zeros.", Pure);
export const AndOp = binary("index.and", "Gives the bits that are set in both operands.", Pure | Commutative);
export const OrOp = binary("index.or", "Gives the bits that are set in either operand.", Pure | Commutative);
export const XOrOp = binary("index.xor", "Gives the bits in which the operands differ.", Pure | Commutative);

export const CastSOp = cast("index.casts", "Converts between index and an integer, copying the sign bit.");
export const CastUOp = cast("index.castu", "Converts between index and an integer, filling with zeros.");

/** The attribute of `index.cmp`, written `#index<cmp_predicate eq>`. */
export const CmpPredicateAttr = defineEnumAttribute("index.cmp_predicate", CmpIPredicate, "bare");

export const CmpOp = defineOp("index.cmp", {
  summary: "Compares two indices.",
  operands: { lhs: index, rhs: index },
  results: { result: i1 },
  properties: { pred: CmpPredicateAttr },
  traits: Pure,
  format: "$pred `(` $lhs `,` $rhs `)` attr-dict",
});

export const SizeOfOp = defineOp("index.sizeof", {
  summary: "Gives the number of bits in an index.",
  results: { result: index },
  traits: Pure,
  format: "attr-dict",
});

export const ConstantOp = defineOp("index.constant", {
  summary: "Gives an index.",
  properties: { value: bigIntegerAttr("index", (context) => context.index) },
  results: { result: index },
  traits: Pure,
  format: "attr-dict $value",
  constant: ({ op, value }) => IntegerAttr.get(op.context.index, value),
  resultNames: ({ value }) => `idx${value}`,
});

export const BoolConstantOp = defineOp("index.bool.constant", {
  summary: "Gives true or false.",
  properties: { value: boolAttr },
  results: { result: i1 },
  traits: Pure,
  format: "attr-dict $value",
  constant: ({ op, value }) => IntegerAttr.bool(op.context, value),
  resultNames: ({ value }) => String(value),
});
