import {
  arith,
  Builder,
  CompileError,
  Context,
  DYNAMIC,
  errorAt,
  func,
  linalg,
  math,
  type Operation,
  parseModule,
  standardDialects,
  TensorType,
  type Value,
} from "memref-llvm/core";
import type { Expression } from "./parse.js";

const OPERATORS = { "+": arith.AddFOp, "-": arith.SubFOp, "*": arith.MulFOp, "/": arith.DivFOp };

function evaluate(b: Builder, expression: Expression, lookUp: (name: string) => Value | undefined): Value {
  const { kind, loc } = expression;
  const of = (operand: Expression): Value => evaluate(b, operand, lookUp);
  if (kind === "number") return arith.constant(b, b.context.f32, expression.value);
  if (kind === "sqrt") return b.value(math.SqrtOp, { operand: of(expression.operand), loc });
  if (kind !== "name") return b.value(OPERATORS[kind], { lhs: of(expression.lhs), rhs: of(expression.rhs), loc });
  const element = lookUp(expression.name);
  if (!element) throw new CompileError(errorAt(loc, `there is no array '${expression.name}'`));
  return element;
}

/** A module whose function `formula` takes arrays of one length, one for each name, and returns another. */
export function generate(names: readonly string[], formula: Expression): Operation {
  const module = parseModule(new Context({ dialects: standardDialects }), "");
  const b = Builder.atEnd(module, formula.loc);
  const arrays = names.map(() => TensorType.get([DYNAMIC], b.context.f32));
  func.buildFunc(b, "formula", arrays, (inputs) =>
    linalg.buildGeneric(b, { inputs, outputs: inputs.slice(0, 1) }, (elements) =>
      evaluate(b, formula, (name) => elements[names.indexOf(name)]),
    ),
  );
  return module;
}
