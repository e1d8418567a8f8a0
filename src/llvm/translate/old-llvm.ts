// What libLLVM, in its old versions above all, would crash on or miscompile, spelt in a way that they get right.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { elementTypeOf, elementWidth, FloatType, IntegerType, type Type, VectorType } from "../../ir/index.ts";
import { llvmVersion } from "../library.ts";
import type { Emitter, Typed } from "./emitter.ts";
import { callLibrary, mapLanes } from "./library-calls.ts";

/** LLVM 14's optimiser takes two GEPs with the same operands to be equal, whatever their element types. */
export function confusesElementTypes(): boolean {
  return llvmVersion() === 14;
}

/** The distance in bytes that a GEP with these scalar indices goes. `pointer` is the type of its base. */
export function byteOffset(
  { api, builder, constants, ir, types }: Emitter,
  element: native.Type,
  pointer: Type,
  indices: readonly native.Value[],
): native.Value {
  const [i64, nowhere] = [types.of(ir.i64), api.Constant.getNullValue(types.of(pointer))];
  const offsetAt = (position: native.Value[]): native.Value =>
    builder.CreatePtrToInt(builder.CreateGEP(element, nowhere, position), i64);
  const fixed = indices.map((index) => (index instanceof api.ConstantInt ? index : constants.of(ir.i64, 0)));
  const start = offsetAt(fixed);
  return indices.reduce((sum, index, i) => {
    if (index === fixed[i]) return sum;
    const stride = builder.CreateSub(offsetAt(fixed.with(i, constants.of(ir.i64, 1))), start);
    return builder.CreateAdd(sum, builder.CreateMul(builder.CreateSExtOrTrunc(index, i64), stride));
  }, start);
}

/**
 * `llvm.maximum` or `llvm.minimum` as selects, if that is what `name` is and x86 has no code for it: before LLVM 17, and
 * in any version for `f80` and `f128`.
 */
export function expandExtremum(emitter: Emitter, name: string, args: readonly Typed[]): native.Value | undefined {
  const isMaximum = name === "llvm.maximum";
  if (!isMaximum && name !== "llvm.minimum") return undefined;
  const [{ type, value: x }, { value: y }] = args;
  if (llvmVersion() >= 17 && elementWidth(type) <= 64) return undefined;
  const { builder: b, types } = emitter;
  const word = IntegerType.get(emitter.ir, elementWidth(type));
  const bits = types.of(type instanceof VectorType ? type.with({ elementType: word }) : word);
  // Equal operands differ at most in the sign of a zero.
  const tie = b[isMaximum ? "CreateAnd" : "CreateOr"](b.CreateBitCast(x, bits), b.CreateBitCast(y, bits));
  const tieOrNaN = b.CreateSelect(b.CreateFCmpOEQ(x, y), b.CreateBitCast(tie, types.of(type)), b.CreateFAdd(x, y));
  const [ifLess, ifGreater] = isMaximum ? [y, x] : [x, y];
  return b.CreateSelect(b.CreateFCmpOLT(x, y), ifLess, b.CreateSelect(b.CreateFCmpOGT(x, y), ifGreater, tieOrNaN));
}

/** `f80` or `f128` to `bf16` by the runtime's function, if that is the cast and LLVM is too old to call it: before 20. */
export function narrowWideFloat(emitter: Emitter, from: Typed, to: Type): native.Value | undefined {
  const { builder, ir, types } = emitter;
  const wide = elementTypeOf(from.type);
  if (elementTypeOf(to) !== ir.bf16 || !(wide instanceof FloatType) || wide.width <= 64) return undefined;
  if (emitter.op.info !== llvm.FPTruncOp || llvmVersion() >= 20) return undefined;
  return mapLanes(emitter, to, [from], (scalars) => {
    // The result is in the low bits of a floating-point register.
    const register = callLibrary(emitter, wide.width === 80 ? "__truncxfbf2" : "__trunctfbf2", ir.f32, scalars);
    const bits = builder.CreateTrunc(builder.CreateBitCast(register, types.of(ir.i32)), types.of(ir.i16));
    return builder.CreateBitCast(bits, types.of(ir.bf16));
  });
}

/** A product of vectors with one lane as that of scalars, if it is one: LLVM 18 crashes on taking its high half. */
export function multiplyOneLane(emitter: Emitter, lhs: Typed, rhs: Typed): native.Value | undefined {
  if (llvm.laneCount(lhs.type) !== 1 || llvmVersion() !== 18) return undefined;
  return mapLanes(emitter, lhs.type, [lhs, rhs], ([x, y]) => emitter.builder.CreateMul(x.value, y.value));
}
