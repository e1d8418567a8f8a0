// The mathematical intrinsics become the calls that LLVM itself would end up with. Some came after LLVM 14. The others
// have results that libm does not round exactly, and LLVM would change their last bit wherever it finds a constant: it
// folds `sinf(c)` by way of a double, and turns `powf(8, x)` into `exp2f(3 * x)`.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { constantInteger, elementTypeOf, elementWidth, type OpInfo, type Type } from "../../ir/index.ts";
import { FastMath } from "../addon.ts";
import type { Emitter, Rule, Typed } from "./emitter.ts";
import { callNamesake } from "./intrinsics.ts";
import { callLibrary, mapLanes } from "./library-calls.ts";

/** By the width of a float: how libm's names end, and what libgcc's call it. */
const SUFFIXES: Readonly<Record<number, string>> = { 32: "f", 64: "", 80: "l", 128: "f128" };
const MODES: Readonly<Record<number, string>> = { 32: "sf", 64: "df", 80: "xf", 128: "tf" };

const INEXACT = /^(a?(sin|cos|tan)h?|atan2|exp(2|10|m1)?|log(2|10|1p)?|pow|cbrt|erfc?|hypot|cabs)(f|l|f128)?$/;

/** Whether LLVM knows a function of this name, and has ways to compute it that give other bits than libm. */
export function isInexactInLibm(name: string): boolean {
  return INEXACT.test(name.replace("\x01", ""));
}

/** Whether the current op may be left to LLVM as an intrinsic. */
function mayBeRewritten(emitter: Emitter): boolean {
  return emitter.keepsMathIntrinsics || (emitter.fastMath & FastMath.afn) !== 0;
}

/** Computes each lane of a result of `type`. Halves are computed as `f32`, and exponents are `i32`. */
function computeLanes(
  emitter: Emitter,
  type: Type,
  args: readonly Typed[],
  compute: (float: Type, scalars: readonly Typed[]) => native.Value,
): native.Value {
  const { builder, types, ir } = emitter;
  const element = elementTypeOf(type);
  const float = elementWidth(element) < 32 ? ir.f32 : element;
  const widen = ({ type, value }: Typed): Typed => {
    if (type === element) return { type: float, value: builder.CreateFPExt(value, types.of(float)) };
    if (elementWidth(type) > 32) emitter.fail("needs an exponent of at most 32 bits");
    return { type: ir.i32, value: builder.CreateSExt(value, types.of(ir.i32)) };
  };
  return mapLanes(emitter, type, args, (scalars) =>
    builder.CreateFPTrunc(emitter.withFastMath(compute(float, scalars.map(widen))), types.of(element)),
  );
}

function callLibm(emitter: Emitter, stem: string, type: Type): native.Value {
  const args = emitter.op.operands.map((operand) => emitter.typed(operand));
  return computeLanes(emitter, type, args, (float, scalars) =>
    callLibrary(emitter, stem + SUFFIXES[elementWidth(float)], float, scalars),
  );
}

/** `llvm.sin` or `llvm.cos` of the current op's operand. */
export function sineOrCosine(emitter: Emitter, stem: "sin" | "cos"): native.Value {
  const { type, value } = emitter.typed(emitter.op.operand(0));
  if (!mayBeRewritten(emitter)) return callLibm(emitter, stem, type);
  return emitter.withFastMath(emitter.elementwise(`llvm.${stem}`, type, value));
}

/** By the steps of `__powisf2`, so that a power gives the same bits whether or not it is known. */
function raise({ builder, constants, ir }: Emitter, value: native.Value, power: bigint): native.Value {
  const one = builder.CreateSIToFP(constants.of(ir.i32, 1), value.getType());
  let [product, square]: native.Value[] = [one, value];
  for (let rest = power < 0n ? -power : power; rest > 0n; rest >>= 1n) {
    if (rest & 1n) product = product === one ? square : builder.CreateFMul(product, square);
    if (rest > 1n) square = builder.CreateFMul(square, square);
  }
  return power < 0n ? builder.CreateFDiv(one, product) : product;
}

const translateIntegerPower: Rule = [
  llvm.PowIOp,
  (op, emitter) => {
    if (mayBeRewritten(emitter)) return callNamesake(emitter);
    const power = constantInteger(op.operand(1));
    const args = op.operands.map((operand) => emitter.typed(operand));
    return computeLanes(emitter, op.results[0].type, power === undefined ? args : [args[0]], (float, scalars) =>
      power === undefined
        ? callLibrary(emitter, `__powi${MODES[elementWidth(float)]}2`, float, scalars)
        : raise(emitter, scalars[0].value, power),
    );
  },
];

function viaLibm(definition: OpInfo, isInLLVM14: boolean): Rule {
  const stem = definition.name.slice("llvm.intr.".length);
  return [
    definition,
    (op, emitter) =>
      isInLLVM14 && mayBeRewritten(emitter) ? callNamesake(emitter) : callLibm(emitter, stem, op.results[0].type),
  ];
}

/** The rules for the intrinsics that are called in libm. */
export const libmRules: readonly Rule[] = [
  ...[llvm.SinOp, llvm.CosOp, llvm.ExpOp, llvm.Exp2Op, llvm.LogOp, llvm.Log2Op, llvm.Log10Op, llvm.PowOp].map((op) =>
    viaLibm(op, true),
  ),
  ...[
    ...[llvm.TanOp, llvm.ASinOp, llvm.ACosOp, llvm.ATanOp, llvm.ATan2Op, llvm.SinhOp, llvm.CoshOp, llvm.TanhOp],
    ...[llvm.Exp10Op, llvm.LoadExpOp],
  ].map((op) => viaLibm(op, false)),
  translateIntegerPower,
];
