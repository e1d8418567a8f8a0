// What each `AtomicRMWKind` means.
import {
  type Attribute,
  type Builder,
  elementTypeOf,
  elementWidth,
  FloatAttr,
  FloatType,
  type OpInfo,
  type Type,
  type Value,
} from "../../ir/index.ts";
import type { AtomicRMWKind } from "./attributes.ts";
import { numberAttr, splatAttr } from "./constants.ts";
import type { Binary } from "./families.ts";
import * as float from "./float-ops.ts";
import * as integer from "./integer-ops.ts";

/** Every kind but `assign`, which has no identity and combines nothing. */
export type ReductionKind = Exclude<AtomicRMWKind, "assign">;

type Identity = (type: Type) => Attribute;

const number =
  (value: number): Identity =>
  (type) =>
    numberAttr(type, value);
const signBitPlus =
  (offset: bigint): Identity =>
  (type) =>
    numberAttr(type, (1n << BigInt(elementWidth(type) - 1)) + offset);
const negativeNaN: Identity = (type) => {
  const element = elementTypeOf(type);
  if (!(element instanceof FloatType)) throw new TypeError(`${type} does not hold floats`);
  return splatAttr(type, FloatAttr.fromBits(element, element.layout.nan | (1n << BigInt(element.width - 1))));
};

const REDUCTIONS: Readonly<Record<ReductionKind, readonly [Binary, Identity]>> = {
  addf: [float.AddFOp, number(0)],
  mulf: [float.MulFOp, number(1)],
  maximumf: [float.MaximumFOp, number(-Infinity)],
  minimumf: [float.MinimumFOp, number(Infinity)],
  maxnumf: [float.MaxNumFOp, negativeNaN],
  minnumf: [float.MinNumFOp, number(NaN)],
  addi: [integer.AddIOp, number(0)],
  muli: [integer.MulIOp, number(1)],
  andi: [integer.AndIOp, number(-1)],
  ori: [integer.OrIOp, number(0)],
  xori: [integer.XOrIOp, number(0)],
  maxs: [integer.MaxSIOp, signBitPlus(0n)],
  mins: [integer.MinSIOp, signBitPlus(-1n)],
  maxu: [integer.MaxUIOp, number(0)],
  minu: [integer.MinUIOp, number(-1)],
};

/** Whether a kind combines floats; the others combine integers, apart from `assign`, which takes both. */
export function isFloatKind(kind: AtomicRMWKind): boolean {
  return kind.endsWith("f");
}

/** The op that combines two values. */
export function reductionOp(kind: ReductionKind): Binary {
  return REDUCTIONS[kind][0];
}

/** The kind of reduction that ops of this name perform, if any. */
export function reductionKindOf(info: OpInfo): ReductionKind | undefined {
  const isKind = (name: string): name is ReductionKind => name in REDUCTIONS;
  return Object.keys(REDUCTIONS)
    .filter(isKind)
    .find((kind) => reductionOp(kind) === info);
}

/** The scalar or splat that a reduction starts from. */
export function identityAttr(kind: ReductionKind, type: Type): Attribute {
  return REDUCTIONS[kind][1](type);
}

/** Builds the combination of two values; `assign` gives the second. */
export function combine(builder: Builder, kind: AtomicRMWKind, lhs: Value, rhs: Value): Value {
  return kind === "assign" ? rhs : builder.value(reductionOp(kind), { lhs, rhs });
}
