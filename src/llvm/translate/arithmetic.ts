import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { constantOf, elementWidth, type OpInfo, type Type } from "../../ir/index.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { multiplyOneLane, narrowWideFloat } from "./old-llvm.ts";

type Binary = `Create${`${"" | "F"}${"Add" | "Sub" | "Mul"}` | `${"F" | "U" | "S"}${"Div" | "Rem"}`}`;
type Bitwise = `Create${"And" | "Or" | "Xor" | "Shl" | "LShr" | "AShr"}`;
type Cast = `Create${
  | `${"S" | "Z" | "FP"}Ext`
  | `${"" | "FP"}Trunc`
  | `${"S" | "U"}IToFP`
  | `FPTo${"S" | "U"}I`
  | "PtrToInt"
  | "IntToPtr"
  | "BitCast"
  | "AddrSpaceCast"}`;

function emitBinary(emitter: Emitter, method: Binary | Bitwise): native.Value {
  const { op, builder } = emitter;
  return builder[method](emitter.value(op.operand(0)), emitter.value(op.operand(1)));
}

function plain(definition: OpInfo, method: Binary | Bitwise): Rule {
  return [definition, (_, emitter) => emitBinary(emitter, method)];
}

function floating(definition: OpInfo, method: Binary): Rule {
  return [definition, (_, emitter) => emitter.withFastMath(emitBinary(emitter, method))];
}

function wrapping(definition: typeof llvm.AddOp, method: Binary | Bitwise): Rule {
  return rule(definition, ({ lhs, rhs, overflowFlags: flags }, emitter) => {
    const product = method === "CreateMul" && multiplyOneLane(emitter, emitter.typed(lhs), emitter.typed(rhs));
    const result = product || emitBinary(emitter, method);
    if (flags.length > 0) emitter.addon.setNoWrap(result, flags.includes("nsw"), flags.includes("nuw"));
    return result;
  });
}

function exact(definition: typeof llvm.UDivOp, method: Binary | Bitwise): Rule {
  return rule(definition, ({ isExact }, emitter) => {
    const result = emitBinary(emitter, method);
    if (isExact) emitter.addon.setExact(result);
    return result;
  });
}

/** Whether LLVM can cast between two types. The dialect, like upstream's, lets more through. */
type Fits = (from: Type, to: Type) => boolean;

const bitCount = (type: Type): number => elementWidth(type) * (llvm.laneCount(type) ?? 1);
const sameShape: Fits = (from, to) => llvm.laneCount(from) === llvm.laneCount(to);
const widens: Fits = (from, to) => sameShape(from, to) && elementWidth(from) < elementWidth(to);
const narrows: Fits = (from, to) => widens(to, from);
const sameSize: Fits = (from, to) => bitCount(from) > 0 && bitCount(from) === bitCount(to);

function cast(definition: OpInfo, method: Cast, fits: Fits): Rule {
  return [
    definition,
    (op, emitter) => {
      const [from, to] = [op.operand(0), op.results[0].type];
      if (from.type !== to && !fits(from.type, to)) emitter.fail(`cannot turn ${from.type} into ${to}`);
      return (
        narrowWideFloat(emitter, emitter.typed(from), to) ??
        emitter.builder[method](emitter.castable(from, to), emitter.types.of(to))
      );
    },
  ];
}

const COMPARISONS = {
  eq: "CreateICmpEQ",
  ne: "CreateICmpNE",
  slt: "CreateICmpSLT",
  sle: "CreateICmpSLE",
  sgt: "CreateICmpSGT",
  sge: "CreateICmpSGE",
  ult: "CreateICmpULT",
  ule: "CreateICmpULE",
  ugt: "CreateICmpUGT",
  uge: "CreateICmpUGE",
} as const;

function constant(definition: OpInfo): Rule {
  return [definition, ({ results: [result] }, { constants }) => constants.of(result.type, constantOf(result) ?? 0)];
}

/** The rules for constants, arithmetic, casts, comparisons, and the parts of vectors and aggregates. */
export const arithmeticRules: readonly Rule[] = [
  ...[llvm.ConstantOp, llvm.UndefOp, llvm.PoisonOp, llvm.ZeroOp, llvm.AddressOfOp].map(constant),
  wrapping(llvm.AddOp, "CreateAdd"),
  wrapping(llvm.SubOp, "CreateSub"),
  wrapping(llvm.MulOp, "CreateMul"),
  wrapping(llvm.ShlOp, "CreateShl"),
  exact(llvm.UDivOp, "CreateUDiv"),
  exact(llvm.SDivOp, "CreateSDiv"),
  exact(llvm.LShrOp, "CreateLShr"),
  exact(llvm.AShrOp, "CreateAShr"),
  plain(llvm.URemOp, "CreateURem"),
  plain(llvm.SRemOp, "CreateSRem"),
  plain(llvm.AndOp, "CreateAnd"),
  plain(llvm.OrOp, "CreateOr"),
  plain(llvm.XOrOp, "CreateXor"),
  floating(llvm.FAddOp, "CreateFAdd"),
  floating(llvm.FSubOp, "CreateFSub"),
  floating(llvm.FMulOp, "CreateFMul"),
  floating(llvm.FDivOp, "CreateFDiv"),
  floating(llvm.FRemOp, "CreateFRem"),
  cast(llvm.BitcastOp, "CreateBitCast", sameSize),
  cast(llvm.AddrSpaceCastOp, "CreateAddrSpaceCast", sameShape),
  cast(llvm.IntToPtrOp, "CreateIntToPtr", sameShape),
  cast(llvm.PtrToIntOp, "CreatePtrToInt", sameShape),
  cast(llvm.SExtOp, "CreateSExt", widens),
  cast(llvm.ZExtOp, "CreateZExt", widens),
  cast(llvm.FPExtOp, "CreateFPExt", widens),
  cast(llvm.TruncOp, "CreateTrunc", narrows),
  cast(llvm.FPTruncOp, "CreateFPTrunc", narrows),
  cast(llvm.SIToFPOp, "CreateSIToFP", sameShape),
  cast(llvm.UIToFPOp, "CreateUIToFP", sameShape),
  cast(llvm.FPToSIOp, "CreateFPToSI", sameShape),
  cast(llvm.FPToUIOp, "CreateFPToUI", sameShape),
  rule(llvm.FNegOp, ({ operand }, e) => e.withFastMath(e.builder.CreateFNeg(e.value(operand)))),
  rule(llvm.FreezeOp, ({ val }, e) => e.addon.createFreeze(e.builder, e.value(val))),
  rule(llvm.ICmpOp, ({ predicate, lhs, rhs }, e) => e.builder[COMPARISONS[predicate]](e.value(lhs), e.value(rhs))),
  rule(llvm.FCmpOp, ({ predicate, lhs, rhs }, e) => {
    const name = predicate === "_true" ? "true" : predicate === "_false" ? "false" : predicate;
    return e.withFastMath(e.addon.createFCmp(e.builder, name, e.value(lhs), e.value(rhs)));
  }),
  rule(llvm.SelectOp, ({ condition, trueValue, falseValue }, e) => {
    if (llvm.laneCount(condition.type) !== undefined && !sameShape(condition.type, trueValue.type))
      e.fail(`cannot pick from ${trueValue.type} with ${condition.type}`);
    return e.withFastMath(e.builder.CreateSelect(e.value(condition), e.value(trueValue), e.value(falseValue)));
  }),
  rule(llvm.ExtractValueOp, ({ container, position }, e) =>
    position.length > 0 ? e.builder.CreateExtractValue(e.value(container), [...position]) : e.value(container),
  ),
  rule(llvm.InsertValueOp, ({ container, value, position }, e) =>
    position.length > 0
      ? e.builder.CreateInsertValue(e.value(container), e.value(value), [...position])
      : e.value(value),
  ),
  rule(llvm.ExtractElementOp, ({ vector, position }, e) =>
    e.addon.createExtractElement(e.builder, e.oddVectors.source(vector).value, e.value(position)),
  ),
  rule(llvm.InsertElementOp, ({ vector, value, position }, e) =>
    e.addon.createInsertElement(e.builder, e.value(vector), e.value(value), e.value(position)),
  ),
  rule(llvm.ShuffleVectorOp, ({ v1, v2, mask }, e) => {
    const stray = mask.find((lane) => lane < -1 || lane >= 2 * v1.type.elementCount);
    if (stray !== undefined) e.fail(`picks element ${stray}, but its vectors have ${2 * v1.type.elementCount} in all`);
    const count = v1.type.elementCount;
    const [first, second] = [v1, v2].map((each) => (mask.length < count ? e.oddVectors.source(each) : e.typed(each)));
    const padding = (llvm.laneCount(first.type) ?? count) - count;
    const lanes = padding === 0 ? mask : mask.map((lane) => (lane < count ? lane : lane + padding));
    return e.addon.createShuffleVector(e.builder, first.value, second.value, lanes);
  }),
];
