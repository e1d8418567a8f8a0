// What `--lower-to-llvm` does about the float types that LLVM, or the target, lacks.
import { floatTypeOf } from "../../dialects/arith/evaluate/elementwise.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as math from "../../dialects/math/index.ts";
import {
  elementTypeOf,
  type FloatType,
  NO_MATCH,
  Operation,
  type OpInfo,
  type RewritePattern,
  type Type,
  typesOf,
  type Value,
  type ValueField,
  withElementType,
} from "../../ir/index.ts";
import type { Target } from "../../target/index.ts";
import { Emitter, expansion } from "../expand/arith/emitter.ts";
import { scalingPatterns } from "../expand/arith/expand.ts";
import { bf16Patterns, f8E8M0Patterns, narrowFloatPatterns, truncateToBF16 } from "../expand/arith/float-casts.ts";
import { holdsForeignFloats } from "./elementwise.ts";
import type { LLVMLoweringOptions } from "./type-converter.ts";

/** Rounds to nearest, and then steps to the next float where that went the wrong way. */
function truncateDirected(emit: Emitter, source: Value, narrow: FloatType, roundingmode: arith.RoundingMode): Value {
  const wide = floatTypeOf(source);
  const nearest = emit.convertFloat(source, narrow);
  if (roundingmode === "to_nearest_even") return nearest;

  const bits = emit.bits(nearest);
  const step = (by: number): Value => emit.cast(arith.BitcastOp, emit.binary(arith.AddIOp, bits, by), narrow);
  const size = (value: Value): Value => emit.unary(math.AbsFOp, emit.convertFloat(value, wide));
  const [exact, rounded] = [size(source), size(nearest)];
  if (roundingmode === "to_nearest_away") {
    const next = step(1);
    const [below, above] = [emit.binary(arith.SubFOp, exact, rounded), emit.binary(arith.SubFOp, size(next), exact)];
    return emit.select(emit.compareFloats("oeq", below, above), next, nearest);
  }
  const inwards = emit.select(emit.compareFloats("ogt", rounded, exact), step(-1), nearest);
  if (roundingmode === "toward_zero") return inwards;
  const outwards = emit.select(emit.compareFloats("olt", rounded, exact), step(1), nearest);
  return emit.select(emit.compareFloats(roundingmode === "upward" ? "ogt" : "olt", source, 0), outwards, inwards);
}

/** A number that is subnormal in a foreign type is normal once it has been widened. */
const normalityTest = expansion(math.IsNormalOp, ({ op, operand }, emit) => {
  if (!holdsForeignFloats(operand.type)) return undefined;
  const { bias, fractionBits } = floatTypeOf(operand).layout;
  const size = emit.unary(math.AbsFOp, emit.convertFloat(operand, op.context.f64));
  const isLargeEnough = emit.compareFloats("oge", size, 2 ** (Math.min(fractionBits, 1) - bias));
  return emit.binary(arith.AndIOp, isLargeEnough, emit.compareFloats("olt", size, Infinity));
});

/** Has `root` compute in a wider float wherever it has a type that passes `isLacking`, and rounds its results. */
function computeIn(wider: "f32" | "f64", isLacking: (type: Type) => boolean, root: OpInfo): RewritePattern {
  return {
    root,
    benefit: 1,
    apply(op, rewriter) {
      if (!typesOf([...op.operands, ...op.results]).some(isLacking)) return NO_MATCH;
      const [emit, float] = [new Emitter(rewriter), op.context[wider]];
      const operands = op.operands.map((value) => (isLacking(value.type) ? emit.convertFloat(value, float) : value));
      const types = op.results.map(({ type }) => (isLacking(type) ? withElementType(type, float) : type));
      const wide = rewriter.insert(new Operation(root, op.loc, operands, types, op.properties, op.attributes));
      const restore = (result: Value, i: number): Value =>
        result.type === types[i] ? wide.results[i] : emit.convertFloat(wide.results[i], floatTypeOf(result));
      return rewriter.replace(op, op.results.map(restore));
    },
  };
}

/** Makes every float type computable with what LLVM has. */
export function floatEmulationPatterns({ target }: LLVMLoweringOptions): RewritePattern[] {
  const casts = [...f8E8M0Patterns, ...narrowFloatPatterns((type) => holdsForeignFloats(type)), ...scalingPatterns];
  const handled = new Set(casts.map(({ root }) => root));
  const computations = [...arith.dialect.ops.values(), ...math.dialect.ops.values()].filter(
    (info) => !handled.has(info) && info.operands.fields.some(takesFloats),
  );
  const isEmulated = (type: Type): boolean => holdsForeignFloats(type) || (target?.lacksBF16 === true && isBF16(type));
  return [
    expansion(arith.TruncFOp, ({ in: source, out, roundingmode }, emit) =>
      roundingmode && isEmulated(out.type) ? truncateDirected(emit, source, floatTypeOf(out), roundingmode) : undefined,
    ),
    normalityTest,
    ...casts,
    // An f64 has so many more digits than any foreign float that rounding first to one and then to the other is harmless.
    ...[...computations, arith.SIToFPOp, arith.UIToFPOp].map((root) => computeIn("f64", holdsForeignFloats, root)),
  ];
}

function takesFloats({ rule }: ValueField): boolean {
  return rule === arith.floatLike;
}

function isBF16(type: Type): boolean {
  return elementTypeOf(type) === type.context.bf16;
}

const ARITHMETIC = /^llvm\.f(add|sub|mul|div)$/;
const ANY_COMPUTATION =
  /^llvm\.(f(add|sub|mul|div|rem|neg|cmp)|fpto[su]i|[su]itofp|intr\.(?!masked|ssa|experimental|vector\.(?!reduce)).*)$/;

/**
 * Turns LLVM ops on `bf16` into `f32` and integer ops. LLVM itself would round by a call for each lane; and for some
 * targets it has no code at all, so there only the ops that move bits are left.
 */
export function bf16EmulationPatterns({ lacksBF16 }: Target): RewritePattern[] {
  const computations = [...llvm.dialect.ops.values()].filter(({ name }) =>
    (lacksBF16 ? ANY_COMPUTATION : ARITHMETIC).test(name),
  );
  return [
    ...computations.map((root) => computeIn("f32", isBF16, root)),
    ...[llvm.FPExtOp, llvm.FPTruncOp].map((root) =>
      expansion(root, ({ arg, res }, emit) => {
        const isEmulated = lacksBF16
          ? isBF16(arg.type) || isBF16(res.type)
          : isBF16(res.type) && floatTypeOf(arg).width === 32;
        return isEmulated ? emit.convertFloat(arg, floatTypeOf(res)) : undefined;
      }),
    ),
    truncateToBF16,
    ...bf16Patterns,
    ...narrowFloatPatterns(isBF16),
  ];
}
