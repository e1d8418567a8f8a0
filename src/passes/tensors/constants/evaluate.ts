// Works out at compile time the parts of structured ops that depend only on constants.
import * as arith from "../../../dialects/arith/index.ts";
import type * as linalg from "../../../dialects/linalg/index.ts";
import * as math from "../../../dialects/math/index.ts";
import {
  AffineExpr,
  BlockArgument,
  Builder,
  DenseElementsAttr,
  IRMapping,
  isEffectFree,
  isTriviallyDead,
  type Operation,
  TensorType,
  type Value,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { Draft } from "../fusion/draft.ts";
import { onTensors, tensorOpsIn } from "../fusion/elementwise.ts";
import { combine, EXACT_ARITHMETIC, type Field, fieldOfOperand, fieldOfScalar, materialize, spread } from "./field.ts";
import { type Scaled, scaledFurther, scaleWeights } from "./scales.ts";

function compute(op: Operation, operands: readonly Field[]): Field | undefined {
  const arithmetic = EXACT_ARITHMETIC.get(op.info);
  if (arithmetic) return combine(arithmetic, ...operands);
  // It is lowered to these two steps, each of which rounds.
  const root = op.info === math.RsqrtOp ? combine(Math.sqrt, ...operands) : undefined;
  return root && combine((x) => 1 / x, root);
}

/** What is known of the values in the body of one op. */
class Evaluation {
  private readonly fields = new Map<Value, Field | undefined>();
  private readonly scalings = new Map<Value, Scaled>();
  private gains = false;

  constructor(
    private readonly op: Operation,
    private readonly model: linalg.StructuredModel,
  ) {
    for (const [i, input] of model.inputs.entries())
      this.fields.set(model.body.arguments[i], fieldOfOperand(input, model.maps[i]));
    if ([...this.fields.values()].some((field) => field?.loops.length))
      for (const inner of model.body.ops) this.visit(inner);
  }

  private fieldOf(value: Value): Field | undefined {
    return this.fields.get(value) ?? fieldOfScalar(value);
  }

  /** What changes along a reduction is no scale of a result. */
  private isWeights({ loops }: Field): boolean {
    return loops.some((loop) => this.model.iterators[loop] === "reduction");
  }

  private visit(op: Operation): void {
    if (op.resultCount !== 1 || op.operandCount === 0) return;
    const operands = op.operands.map((operand) => this.fieldOf(operand));
    const known = operands.filter((field) => field !== undefined);
    if (known.length === operands.length) {
      const field = compute(op, known);
      this.fields.set(op.result(0), field);
      this.gains ||= field !== undefined;
    } else if (operands.length === 2 && known.length === 1 && !this.isWeights(known[0])) {
      const variable = op.operand(operands.indexOf(undefined));
      const before = variable.hasOneUse ? this.scalings.get(variable) : undefined;
      const scaled = scaledFurther(op, before ?? { variable }, known[0], operands[0] !== undefined);
      if (scaled) this.scalings.set(op.result(0), scaled);
      this.gains ||= scaled !== undefined && (before !== undefined || scaled.scale !== undefined);
    }
  }

  /** The whole result, if it is known and no larger than what it is made from. */
  private result(): DenseElementsAttr | undefined {
    const { inputs, outputs, maps, body } = this.model;
    const [{ type }] = outputs;
    const map = maps[inputs.length];
    const field = body.last && this.fields.get(body.last.operand(0));
    if (!field || outputs.length > 1 || !map.isPermutation || !body.ops.every(isEffectFree)) return undefined;
    if (!(type instanceof TensorType) || !type.hasStaticShape || type.elementCount !== field.contents.type.elementCount)
      return undefined;
    return DenseElementsAttr.fromBytes(type, spread(field, map.projectedDims ?? [], type.shape));
  }

  /** Hands the scale of a chain that starts from an input to that input's producer, if it can take it. */
  private withoutScale(scaled: Scaled): Scaled {
    const { inputs, maps, body } = this.model;
    const { variable, scale } = scaled;
    const i =
      variable instanceof BlockArgument && variable.owner === body && variable.hasOneUse
        ? variable.index
        : inputs.length;
    return scale && i < inputs.length && scaleWeights(inputs[i], maps[i], scale)
      ? { ...scaled, scale: undefined }
      : scaled;
  }

  private rewriteBody(): void {
    const { op, model } = this;
    const draft = new Draft(op, model);
    const { b } = draft;
    const read = (field: Field): Value =>
      field.loops.length === 0
        ? arith.materialize(b, field.contents.at(0))
        : draft.read(materialize(Builder.before(op), field), field.loops.map(AffineExpr.dim));
    const mapping = new IRMapping(model.body.arguments, [
      ...model.inputs.map((input, i) => draft.read(input, model.maps[i].results)),
      ...draft.outputs,
    ]);
    const need = (value: Value): Value => {
      const [field, scaled] = [this.fields.get(value), this.scalings.get(value)];
      if (mapping.has(value) || !(field || scaled)) return mapping.lookup(value);
      const { variable, scale, shift } = scaled ? this.withoutScale(scaled) : { variable: value };
      const fastmath = value.definingOp?.getAttribute("fastmath");
      let result = field ? read(field) : need(variable);
      if (scale) result = b.value(arith.MulFOp, { lhs: result, rhs: read(scale), fastmath });
      if (shift) result = b.value(arith.AddFOp, { lhs: result, rhs: read(shift), fastmath });
      mapping.map(value, result);
      return result;
    };
    for (const inner of model.body.ops.slice(0, -1)) {
      if (inner.results.some((result) => this.fields.get(result) ?? this.scalings.get(result))) continue;
      inner.walk(({ operands }) => operands.forEach(need));
      b.clone(inner, mapping);
    }
    draft.finish(model.body.last?.operands.map(need) ?? []);
  }

  apply(): void {
    const { op } = this;
    const value = this.result();
    if (value) op.result(0).replaceAllUsesWith(Builder.before(op).value(arith.ConstantOp, { value }));
    else if (this.gains) this.rewriteBody();
  }
}

export const evaluateConstants = definePass("evaluate-constants", {
  summary:
    "Computes the parts of linalg ops on tensors that depend only on constants; under fast math, folds scales into weights.",
  run(root) {
    for (const op of tensorOpsIn(root)) {
      const model = onTensors(op);
      if (model) new Evaluation(op, model).apply();
    }
    for (const op of tensorOpsIn(root).reverse()) if (op.block && isTriviallyDead(op)) op.erase();
  },
});
