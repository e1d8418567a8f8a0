import { floatTypeOf } from "../../../dialects/arith/evaluate/elementwise.ts";
import * as arith from "../../../dialects/arith/index.ts";
import {
  type Builder,
  FloatType,
  type RewritePattern,
  type Type,
  type Value,
  withElementType,
} from "../../../ir/index.ts";
import { applyConversion, ConversionTarget, TypeConverter } from "../../framework/conversion/index.ts";
import { booleanOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { roundedDivisionPatterns } from "./division.ts";
import { expansion } from "./emitter.ts";
import { bf16Patterns, f8E8M0Patterns, narrowFloatPatterns } from "./float-casts.ts";

function integerExtreme(root: arith.Binary, predicate: arith.CmpIPredicate): RewritePattern {
  return expansion(root, ({ lhs, rhs }, emit) => emit.select(emit.compare(predicate, lhs, rhs), lhs, rhs));
}

/** The comparison picks `lhs` if either operand is NaN; the result is `rhs` after all if the operand `tested` is. */
function floatExtreme(root: arith.Binary, predicate: "ugt" | "ult", tested: "lhs" | "rhs"): RewritePattern {
  return expansion(root, (op, emit) => {
    const extreme = emit.select(emit.compareFloats(predicate, op.lhs, op.rhs), op.lhs, op.rhs);
    return emit.select(emit.compareFloats("uno", op[tested], op[tested]), op.rhs, extreme);
  });
}

/** The power of two in a scale, as an `out`; nothing if the scale has 8 bits or fewer and is not an exponent already. */
function scaleAs(
  builder: Builder,
  scale: Value,
  out: Type,
  fastmath: arith.FastMathFlags | undefined,
): Value | undefined {
  const exponents = withElementType(scale.type, FloatType.get(builder.context, "f8E8M0FNU"));
  if (scale.type !== exponents && floatTypeOf(scale).width <= 8) return undefined;
  const exponent =
    scale.type === exponents ? scale : builder.value(arith.TruncFOp, { in: scale, out: exponents, fastmath });
  return builder.value(arith.ExtFOp, { in: exponent, out, fastmath });
}

/** Writes the scaling casts as plain ones, and a multiplication or division. */
export const scalingPatterns: readonly RewritePattern[] = [
  expansion(arith.ScalingExtFOp, ({ in: source, scale, out, fastmath }, { builder }) => {
    const rhs = scaleAs(builder, scale, out.type, fastmath);
    const lhs = rhs && builder.value(arith.ExtFOp, { in: source, out: out.type, fastmath });
    return lhs && builder.value(arith.MulFOp, { lhs, rhs, fastmath });
  }),
  expansion(arith.ScalingTruncFOp, ({ in: lhs, scale, out, roundingmode, fastmath }, { builder }) => {
    const rhs = scaleAs(builder, scale, lhs.type, fastmath);
    const scaled = rhs && builder.value(arith.DivFOp, { lhs, rhs, fastmath });
    return scaled && builder.value(arith.TruncFOp, { in: scaled, out: out.type, roundingmode, fastmath });
  }),
];

export const arithExpand = definePass("arith-expand", {
  summary: "Writes rounded divisions, minima, maxima and scaling casts with simpler arith ops.",
  options: {
    includeBf16: booleanOption("Also expand the casts between bf16 and f32."),
    includeF4e2m1: booleanOption("Also expand the casts to and from f4E2M1FN."),
    includeF8e8m0: booleanOption("Also expand the casts to and from f8E8M0FNU."),
  },
  run(root, { includeBf16, includeF4e2m1, includeF8e8m0 }) {
    const required = [
      ...roundedDivisionPatterns,
      ...scalingPatterns,
      integerExtreme(arith.MaxSIOp, "sgt"),
      integerExtreme(arith.MaxUIOp, "ugt"),
      integerExtreme(arith.MinSIOp, "slt"),
      integerExtreme(arith.MinUIOp, "ult"),
      floatExtreme(arith.MaximumFOp, "ugt", "rhs"),
      floatExtreme(arith.MinimumFOp, "ult", "rhs"),
      floatExtreme(arith.MaxNumFOp, "ugt", "lhs"),
      floatExtreme(arith.MinNumFOp, "ult", "lhs"),
    ];
    const casts = [
      ...(includeBf16 ? bf16Patterns : []),
      ...(includeF8e8m0 ? f8E8M0Patterns : []),
      ...(includeF4e2m1 ? narrowFloatPatterns(({ name }) => name === "f4E2M1FN") : []),
    ];
    const chosen = { bf16: includeBf16, f4E2M1FN: includeF4e2m1, f8E8M0FNU: includeF8e8m0 };
    const isChosen = (value: Value): boolean =>
      Object.entries(chosen).some(([name, included]) => included && floatTypeOf(value).name === name);
    const target = new ConversionTarget()
      .legal(arith.dialect)
      .illegal(...required.map((pattern) => pattern.root))
      .legalIf(arith.ExtFOp, (cast) => (isChosen(cast.in) ? undefined : true))
      .legalIf(arith.TruncFOp, (cast) => (isChosen(cast.out) ? undefined : true));
    applyConversion(root, { target, patterns: [...required, ...casts], converter: new TypeConverter() });
  },
});
