// A linalg op takes the trips of its loops from some of its operands. The others must go along.
import * as linalg from "../../../dialects/linalg/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { type AffineExpr, AffineMap, type Operation, TensorType, type ViewOf } from "../../../ir/index.ts";
import { expandAffineMap } from "../../expand/affine/expand-expr.ts";
import type { Condition } from "../../expand/arith/indices.ts";
import { type Checker, message, type Rule, rule } from "../checker.ts";

/** What the dimensions that one loop runs over must be: "equal", as linalg says, or on buffers just large enough to "fit". */
export type Agreement = "equal" | "fit";

/** Later passes take the size of a tensor from any other that is said to have the same. */
function needsEqualSizes({ operands }: Operation, agreement: Agreement): boolean {
  return agreement === "equal" || operands.some((operand) => operand.is(TensorType));
}

/** Bounds on a subscript over all trips, if there are any. */
function boundsOf(c: Checker, expr: AffineExpr, trips: readonly Mixed[]): Mixed[] | undefined {
  if (expr.isDim()) return [0, c.sub(trips[expr.position], 1)];
  if (expr.isConstant()) return [Number(expr.value), Number(expr.value)];
  if (!expr.isBinary()) return undefined;
  const { kind, lhs, rhs } = expr;
  const factor = rhs.isConstant() ? Number(rhs.value) : Number.NaN;
  if (kind === "mod") return factor > 0 ? [0, factor - 1] : undefined;
  if (kind !== "add" && !(factor > 0 || (kind === "mul" && factor <= 0))) return undefined;
  const [left, right] = [boundsOf(c, lhs, trips), boundsOf(c, rhs, trips)];
  const bounds = right && left?.map((bound, side) => c[kind](bound, right[side]));
  return kind === "mul" && factor < 0 ? bounds?.reverse() : bounds;
}

/** The loops that a subscript depends on, each as often as it occurs. */
function loopsIn(expr: AffineExpr): number[] {
  return expr.isDim() ? [expr.position] : expr.isBinary() ? [...loopsIn(expr.lhs), ...loopsIn(expr.rhs)] : [];
}

/** Whether a subscript is below `size` on every trip. Its bounds tell, unless it may never reach them. */
function staysInside(c: Checker, expr: AffineExpr, trips: readonly Mixed[], size: Mixed): Condition {
  if (expr.isDim()) return c.holds(trips[expr.position], "sle", size);
  const bounds = boundsOf(c, expr, trips);
  const isInside = bounds !== undefined && c.isInside(bounds, [size, size]);
  const loops = [...new Set(loopsIn(expr))];
  const isTight = bounds && loops.length === loopsIn(expr).length && !expr.some(({ kind }) => kind === "mod");
  if (isInside === true || isTight) return isInside;

  const b = c.builder;
  const tryEach: Parameters<typeof scf.buildLoopNest>[2] = (counters, [soFar]) => {
    const operands = trips.map((_, loop) => counters[loops.indexOf(loop)] ?? c.value(0));
    const [index] = expandAffineMap(b, { map: new AffineMap(trips.length, 0, [expr]), operands });
    return [c.truth(c.all([soFar, c.holds(index, "ult", size)]))];
  };
  const ranges = loops.map((loop) => c.upTo(c.choose(c.any([isInside, c.isEmpty(trips)]), 0, trips[loop])));
  return scf.buildLoopNest(b, ranges, tryEach, [c.truth(true)])[0];
}

function checkStructured(op: Operation, c: Checker, agreement: Agreement): void {
  const model = linalg.Structured.of(op);
  if (!model) return;
  const operands = [...model.inputs, ...model.outputs];
  const shapes = operands.map((operand) => c.sizes(operand));
  const firsts: { at: number; dim: number }[] = [];
  for (const { loop, operand, dim } of linalg.loopExtents(model)) firsts[loop] = { at: operands.indexOf(operand), dim };
  const trips = firsts.map(({ at, dim }) => shapes[at][dim]);
  const needsEqual = needsEqualSizes(op, agreement);

  for (const [i, { results, symbolCount }] of model.maps.entries()) {
    const isAccessed = i >= model.inputs.length || model.body.arguments[i].hasUses;
    const fits: Condition[] = [];
    for (const [dim, expr] of results.entries()) {
      if (needsEqual && expr.isDim()) {
        const first = firsts[expr.position];
        const complaint = message`'${op.name}' needs dimension ${dim} of operand ${i} to equal dimension ${first.dim} of operand ${first.at}, but their shapes are ${shapes[i]} and ${shapes[first.at]}`;
        c.require("shape_mismatch", c.holds(shapes[i][dim], "eq", trips[expr.position]), complaint);
      } else if (isAccessed && symbolCount === 0) fits.push(staysInside(c, expr, trips, shapes[i][dim]));
    }
    const isInside = c.all(fits);
    const complaint = message`'${op.name}' runs loops of ${trips} trips, which reach outside operand ${i} of shape ${shapes[i]}`;
    if (isInside !== true) c.require("shape_mismatch", c.any([c.isEmpty(trips), isInside]), complaint);
  }
}

function checkSoftmax({ op, input, output }: ViewOf<typeof linalg.SoftmaxOp>, c: Checker, agreement: Agreement): void {
  const [from, to] = [c.sizes(input), c.sizes(output)];
  const agree = needsEqualSizes(op, agreement) ? c.allEqual(from, to) : c.fitsIn(from, to);
  c.require("shape_mismatch", agree, message`'${op.name}' needs equal shapes, but has ${from} and ${to}`);
}

/** The rules for linalg ops. */
export function linalgRules(agreement: Agreement): Rule[] {
  const check = (op: Operation, c: Checker): void => checkStructured(op, c, agreement);
  const structured = [...linalg.dialect.ops.values()].map((info): Rule => [info, check]);
  return [...structured, rule(linalg.SoftmaxOp, (softmax, c) => checkSoftmax(softmax, c, agreement))];
}
