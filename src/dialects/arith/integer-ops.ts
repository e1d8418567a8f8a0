import {
  type Behavior,
  defineOp,
  type Explicit,
  type Inferred,
  type OpDefinition,
  type Signature,
  sameAs,
  Trait,
  unitAttr,
} from "../../ir/index.ts";
import { OVERFLOW_FORMAT, overflowFlags } from "./attributes.ts";
import { splatInteger } from "./constants.ts";
import { type Binary, binaryFormat, binaryParts, ELEMENTWISE, integerBinary } from "./families.ts";
import { boolsShapedLike, integerLike } from "./type-rules.ts";

const { Commutative } = Trait;
type Conduct = Pick<Behavior<Binary["signature"]>, "traits" | "effects" | "speculatable">;

/** A division traps on a zero divisor and, if it is signed, on the least integer divided by -1. */
function dividing(signedness: "signed" | "unsigned"): Conduct {
  return {
    traits: Trait.Elementwise,
    effects: [],
    speculatable: ({ rhs }) => {
      const divisor = splatInteger(rhs) ?? 0n;
      return divisor !== 0n && (signedness === "unsigned" || divisor !== -1n);
    },
  };
}

function wrapping(name: string, summary: string, traits = 0): Binary<{ overflowFlags: typeof overflowFlags }> {
  return defineOp(name, {
    summary,
    ...binaryParts(integerLike),
    properties: { overflowFlags },
    traits: ELEMENTWISE | traits,
    format: binaryFormat(OVERFLOW_FORMAT),
  });
}

function maybeExact(name: string, summary: string, conduct: Conduct): Binary<{ isExact: typeof unitAttr }> {
  const format = binaryFormat("(`exact` $isExact^)?");
  return defineOp(name, {
    summary,
    ...binaryParts(integerLike),
    properties: { isExact: unitAttr },
    ...conduct,
    format,
  });
}

function division(name: string, summary: string, signedness: "signed" | "unsigned"): Binary {
  return defineOp(name, { summary, ...binaryParts(integerLike), ...dividing(signedness), format: binaryFormat() });
}

/** A multiplication that gives both halves of the product. */
export type ExtendedMultiplication = OpDefinition<
  Signature<{ lhs: Explicit; rhs: Inferred }, { low: Inferred; high: Inferred }>
>;

function extendedMultiplication(name: string, summary: string): ExtendedMultiplication {
  return defineOp(name, {
    summary,
    operands: binaryParts(integerLike).operands,
    results: { low: sameAs("lhs"), high: sameAs("lhs") },
    traits: ELEMENTWISE | Commutative,
    format: binaryFormat(),
    resultNames: () => ["low", "high"],
  });
}

export const AddIOp = wrapping("arith.addi", "Adds two integers.", Commutative);
export const SubIOp = wrapping("arith.subi", "Subtracts one integer from another.");
export const MulIOp = wrapping("arith.muli", "Multiplies two integers.", Commutative);
export const ShLIOp = wrapping("arith.shli", "Shifts an integer left.");

export const DivSIOp = maybeExact("arith.divsi", "Divides signed integers, rounding towards zero.", dividing("signed"));
export const DivUIOp = maybeExact("arith.divui", "Divides unsigned integers, rounding down.", dividing("unsigned"));
export const ShRSIOp = maybeExact("arith.shrsi", "Shifts right, copying the sign bit.", { traits: ELEMENTWISE });
export const ShRUIOp = maybeExact("arith.shrui", "Shifts right, filling with zeros.", { traits: ELEMENTWISE });

export const CeilDivSIOp = division("arith.ceildivsi", "Divides signed integers, rounding up.", "signed");
export const CeilDivUIOp = division("arith.ceildivui", "Divides unsigned integers, rounding up.", "unsigned");
export const FloorDivSIOp = division("arith.floordivsi", "Divides signed integers, rounding down.", "signed");
export const RemSIOp = division("arith.remsi", "Gives the remainder, with the sign of the dividend.", "signed");
export const RemUIOp = division("arith.remui", "Gives the remainder of an unsigned division.", "unsigned");

export const AndIOp = integerBinary("arith.andi", "Gives the bits that are set in both operands.", Commutative);
export const OrIOp = integerBinary("arith.ori", "Gives the bits that are set in either operand.", Commutative);
export const XOrIOp = integerBinary("arith.xori", "Gives the bits in which the operands differ.", Commutative);
export const MaxSIOp = integerBinary("arith.maxsi", "Gives the greater of two signed integers.", Commutative);
export const MaxUIOp = integerBinary("arith.maxui", "Gives the greater of two unsigned integers.", Commutative);
export const MinSIOp = integerBinary("arith.minsi", "Gives the lesser of two signed integers.", Commutative);
export const MinUIOp = integerBinary("arith.minui", "Gives the lesser of two unsigned integers.", Commutative);

export const MulSIExtendedOp = extendedMultiplication("arith.mulsi_extended", "Gives both halves of a signed product.");
export const MulUIExtendedOp = extendedMultiplication(
  "arith.mului_extended",
  "Gives both halves of an unsigned product.",
);

export const AddUIExtendedOp = defineOp("arith.addui_extended", {
  summary: "Adds two unsigned integers, and also gives the carry.",
  operands: binaryParts(integerLike).operands,
  results: { sum: sameAs("lhs"), overflow: boolsShapedLike("lhs") },
  traits: ELEMENTWISE | Commutative,
  format: `${binaryFormat()} \`,\` type($overflow)`,
  resultNames: () => ["sum", "overflow"],
});
