import * as arith from "../../dialects/arith/index.ts";
import * as math from "../../dialects/math/index.ts";
import { Builder, elementTypeOf, type Operation, type OpInfo } from "../../ir/index.ts";
import { fastMathOf } from "../analysis/fast-math.ts";
import { definePass } from "../framework/pass.ts";
import { cosh, erf, exp, exp2, expm1, sinh, tanh } from "./approximations/exponentials.ts";
import { Floats, type Formula } from "./approximations/floats.ts";
import { log, log1p, log2, log10 } from "./approximations/logarithms.ts";
import { acos, asin, atan, cos, sin, tan } from "./approximations/trigonometry.ts";

// biome-ignore format: a table
const FORMULAS = new Map<OpInfo, Formula>([
  [math.ExpOp, exp], [math.Exp2Op, exp2], [math.ExpM1Op, expm1], [math.ErfOp, erf],
  [math.LogOp, log], [math.Log2Op, log2], [math.Log10Op, log10], [math.Log1pOp, log1p],
  [math.SinhOp, sinh], [math.CoshOp, cosh], [math.TanhOp, tanh],
  [math.SinOp, sin], [math.CosOp, cos], [math.TanOp, tan],
  [math.AsinOp, asin], [math.AcosOp, acos], [math.AtanOp, atan],
]);

/** Whether `op` has a polynomial that it would become if its flags allowed that. */
export function isApproximable(op: Operation): boolean {
  const element = op.operandCount > 0 && elementTypeOf(op.operand(0).type);
  return FORMULAS.has(op.info) && (element === op.context.f32 || element === op.context.f64);
}

export const approximateMath = definePass("approximate-math", {
  summary: "Turns exp, log, tanh, sin and the like into polynomials that can be vectorised, where fastmath has afn.",
  run(root) {
    root.walkPostOrder((op) => {
      const formula = FORMULAS.get(op.info);
      if (!formula) return;
      const [x, flags] = [op.operand(0), fastMathOf(op)];
      // A fold does better with a constant.
      if (!flags.includes("afn") || !isApproximable(op) || arith.splatOf(x)) return;
      op.results[0].replaceAllUsesWith(formula(new Floats(Builder.before(op), x, flags), x));
      op.erase();
    });
  },
});
