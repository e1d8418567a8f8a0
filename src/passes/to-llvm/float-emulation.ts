// What `--lower-to-llvm` does about the float types that LLVM lacks.
import { floatTypeOf } from "../../dialects/arith/evaluate/elementwise.ts";
import * as arith from "../../dialects/arith/index.ts";
import * as math from "../../dialects/math/index.ts";
import {
  NO_MATCH,
  Operation,
  type OpInfo,
  type RewritePattern,
  type Type,
  type Value,
  type ValueField,
  withElementType,
} from "../../ir/index.ts";
import { Emitter, expansion } from "../expand/arith/emitter.ts";
import { scalingPatterns } from "../expand/arith/expand.ts";
import { f8E8M0Patterns, narrowFloatPatterns } from "../expand/arith/float-casts.ts";
import { hasForeignFloats, holdsForeignFloats } from "./elementwise.ts";

/** Rounds to nearest, and then steps to the next float where that went the wrong way. */
const directedTruncation = expansion(arith.TruncFOp, ({ in: source, out, roundingmode }, emit) => {
  if (!roundingmode || !holdsForeignFloats(out.type)) return undefined;
  const [wide, narrow] = [floatTypeOf(source), floatTypeOf(out)];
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
});

/** A number that is subnormal in a foreign type is normal once it has been widened. */
const normalityTest = expansion(math.IsNormalOp, ({ op, operand }, emit) => {
  if (!holdsForeignFloats(operand.type)) return undefined;
  const { bias, fractionBits } = floatTypeOf(operand).layout;
  const size = emit.unary(math.AbsFOp, emit.convertFloat(operand, op.context.f64));
  const isLargeEnough = emit.compareFloats("oge", size, 2 ** (Math.min(fractionBits, 1) - bias));
  return emit.binary(arith.AndIOp, isLargeEnough, emit.compareFloats("olt", size, Infinity));
});

/** An `f64` has so many more digits than any foreign float that rounding first to one and then to the other is harmless. */
function computeInF64(root: OpInfo): RewritePattern {
  return {
    root,
    benefit: 1,
    apply(op, rewriter) {
      if (!hasForeignFloats(op)) return NO_MATCH;
      const emit = new Emitter(rewriter);
      const { f64 } = op.context;
      const widen = (type: Type): Type => (holdsForeignFloats(type) ? withElementType(type, f64) : type);
      const operands = op.operands.map((value) =>
        holdsForeignFloats(value.type) ? emit.convertFloat(value, f64) : value,
      );
      const types = op.results.map(({ type }) => widen(type));
      const wide = rewriter.insert(new Operation(root, op.loc, operands, types, op.properties, op.attributes));
      const restore = (result: Value, i: number): Value =>
        result.type === types[i] ? wide.results[i] : emit.convertFloat(wide.results[i], floatTypeOf(result));
      return rewriter.replace(op, op.results.map(restore));
    },
  };
}

/** Makes every float type computable with what LLVM has. */
export function floatEmulationPatterns(): RewritePattern[] {
  const casts = [...f8E8M0Patterns, ...narrowFloatPatterns((type) => holdsForeignFloats(type)), ...scalingPatterns];
  const handled = new Set(casts.map(({ root }) => root));
  const computations = [...arith.dialect.ops.values(), ...math.dialect.ops.values()].filter(
    (info) => !handled.has(info) && info.operands.fields.some(takesFloats),
  );
  return [
    directedTruncation,
    normalityTest,
    ...casts,
    ...[...computations, arith.SIToFPOp, arith.UIToFPOp].map(computeInF64),
  ];
}

function takesFloats({ rule }: ValueField): boolean {
  return rule === arith.floatLike;
}
