import {
  defineOp,
  type Explicit,
  elementTypeOf,
  elementWidth,
  type NoFields,
  type OpDefinition,
  optional,
  type PropertyKinds,
  type Signature,
  Trait,
  type Type,
  unitAttr,
  type Verdict,
  where,
} from "../../../ir/index.ts";
import { overflow } from "../enums.ts";
import { DereferenceableAttr } from "../metadata.ts";
import { anyAggregate, floats, integers, laneCount, llvmType, pointers } from "../type-rules.ts";
import { LLVMPointerType } from "../types.ts";

/** An op that turns one value into a value of another type. */
export type CastOp<Properties extends PropertyKinds = NoFields> = OpDefinition<
  Signature<{ arg: Explicit }, { res: Explicit }, Properties>
>;

type Check = (from: Type, to: Type) => Verdict;

const plain = { properties: {}, syntax: "$arg" };
const nonNegative = { properties: { nonNeg: unitAttr }, syntax: "(`nneg` $nonNeg^)? $arg" };
const wrapping = { properties: overflow, syntax: "$arg ($overflowFlags^)?" };
const dereferenceable = {
  properties: { dereferenceable: optional(DereferenceableAttr) },
  syntax: "$arg (`dereferenceable` `` $dereferenceable^)?",
};

function cast<Properties extends PropertyKinds>(
  name: string,
  summary: string,
  [from, to]: readonly [Explicit, Explicit],
  { properties, syntax }: { properties: Properties; syntax: string },
  check?: Check,
): CastOp<Properties> {
  return defineOp(`llvm.${name}`, {
    summary,
    operands: { arg: from },
    results: { res: to },
    properties,
    traits: Trait.Pure,
    format: `${syntax} attr-dict \`:\` type($arg) \`to\` type($res)`,
    verifySignature: ({ op }) => check?.(op.operand(0).type, op.results[0].type),
  });
}

const widens: Check = (from, to) => {
  if (laneCount(from) !== laneCount(to)) return `cannot change the shape of ${from} to that of ${to}`;
  return elementWidth(to) > elementWidth(from) ? undefined : `needs a result wider than ${from}, but gives ${to}`;
};

const keepsPointers: Check = (from, to) => {
  const [source, target] = [from, to].map(elementTypeOf);
  if (!(source instanceof LLVMPointerType || target instanceof LLVMPointerType)) return undefined;
  if (!(source instanceof LLVMPointerType && target instanceof LLVMPointerType))
    return `cannot cast ${from} to ${to}: use 'llvm.ptrtoint' or 'llvm.inttoptr'`;
  if (laneCount(from) !== laneCount(to)) return `cannot change the shape of ${from} to that of ${to}`;
  return source === target ? undefined : "cannot change an address space: use 'llvm.addrspacecast'";
};

const nonAggregate = where(llvmType, "an LLVM type other than an array or struct", (type) => !anyAggregate.test(type));

export const BitcastOp = cast(
  "bitcast",
  "Reads the same bits as another type.",
  [nonAggregate, nonAggregate],
  plain,
  keepsPointers,
);
export const AddrSpaceCastOp = cast(
  "addrspacecast",
  "Moves a pointer to another address space.",
  [pointers, pointers],
  plain,
);
export const IntToPtrOp = cast("inttoptr", "Makes a pointer from an address.", [integers, pointers], dereferenceable);
export const PtrToIntOp = cast("ptrtoint", "Gives the address of a pointer.", [pointers, integers], plain);
export const SExtOp = cast("sext", "Widens an integer, keeping its sign.", [integers, integers], plain, widens);
export const ZExtOp = cast("zext", "Widens an integer with zeros.", [integers, integers], nonNegative, widens);
export const TruncOp = cast("trunc", "Keeps the low bits of an integer.", [integers, integers], wrapping);
export const SIToFPOp = cast("sitofp", "Converts a signed integer to a float.", [integers, floats], plain);
export const UIToFPOp = cast("uitofp", "Converts an unsigned integer to a float.", [integers, floats], nonNegative);
export const FPToSIOp = cast("fptosi", "Converts a float to a signed integer.", [floats, integers], plain);
export const FPToUIOp = cast("fptoui", "Converts a float to an unsigned integer.", [floats, integers], plain);
export const FPExtOp = cast("fpext", "Widens a float.", [floats, floats], plain);
export const FPTruncOp = cast("fptrunc", "Rounds a float to a narrower type.", [floats, floats], plain);
