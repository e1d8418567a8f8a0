import {
  arith,
  Builder,
  CompileError,
  Context,
  DYNAMIC,
  errorAt,
  func,
  MemRefType,
  math,
  memref,
  type Operation,
  parseModule,
  scf,
  standardDialects,
  type Value,
} from "memref-llvm/core";
import type { Expression } from "./parse.js";

const OPERATORS = { "+": arith.AddFOp, "-": arith.SubFOp, "*": arith.MulFOp, "/": arith.DivFOp };

function evaluate(b: Builder, expression: Expression, elements: ReadonlyMap<string, Value | undefined>): Value {
  const { loc } = expression;
  switch (expression.kind) {
    case "number":
      return arith.constant(b, b.context.f32, expression.value);
    case "name": {
      const element = elements.get(expression.name);
      if (!element) throw new CompileError(errorAt(loc, `there is no array '${expression.name}'`));
      return element;
    }
    case "sqrt":
      return b.value(math.SqrtOp, { operand: evaluate(b, expression.operand, elements), loc });
    default: {
      const [lhs, rhs] = [evaluate(b, expression.lhs, elements), evaluate(b, expression.rhs, elements)];
      return b.value(OPERATORS[expression.kind], { lhs, rhs, loc });
    }
  }
}

/** A module whose function `formula` takes an array for each name, and returns one as long as the shortest. */
export function generate(names: readonly string[], formula: Expression): Operation {
  const context = new Context({ dialects: standardDialects });
  const module = parseModule(context, "");
  const b = Builder.atEnd(module, formula.loc);
  const array = MemRefType.get([DYNAMIC], context.f32);
  const inputs = names.map(() => array);

  func.buildFunc(b, "formula", inputs, (arrays) => {
    const sizes = arrays.map((each) => memref.dimValue(b, each, 0));
    const size = sizes.reduce((lhs, rhs) => b.value(arith.MinSIOp, { lhs, rhs }));
    const result = b.value(memref.AllocOp, { memref: array, dynamicSizes: [size] });
    const range = { lowerBound: arith.constantIndex(b, 0), upperBound: size, step: arith.constantIndex(b, 1) };
    scf.buildFor(b, range, (i) => {
      const loaded = arrays.map((each) => b.value(memref.LoadOp, { memref: each, indices: [i] }));
      const elements = new Map(names.map((name, n) => [name, loaded[n]]));
      b.create(memref.StoreOp, { value: evaluate(b, formula, elements), memref: result, indices: [i] });
    });
    return [result];
  });
  return module;
}
