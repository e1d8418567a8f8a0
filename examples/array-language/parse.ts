// Reads formulas such as `sqrt(x * x + y * y) / 2`.
import { CompileError, errorAt, type Location, SourceFile } from "memref-llvm/core";

export type Expression = { readonly loc: Location } & (
  | { readonly kind: "number"; readonly value: number }
  | { readonly kind: "name"; readonly name: string }
  | { readonly kind: "sqrt"; readonly operand: Expression }
  | { readonly kind: "+" | "-" | "*" | "/"; readonly lhs: Expression; readonly rhs: Expression }
);

export function parse(text: string): Expression {
  const file = new SourceFile("formula", text);
  const tokens = [...text.matchAll(/\d+(\.\d+)?|\w+|\S/g)];
  const here = (): Location => file.locate(tokens[0]?.index ?? text.length);
  const fail = (wanted: string): never => {
    throw new CompileError(errorAt(here(), `expected ${wanted}`));
  };
  const take = (test: (token: string) => boolean): string | undefined =>
    tokens[0] && test(tokens[0][0]) ? tokens.shift()?.[0] : undefined;
  const accept = (text: string): boolean => take((token) => token === text) !== undefined;

  function atom(): Expression {
    const loc = here();
    if (accept("sqrt")) return { kind: "sqrt", operand: atom(), loc };
    if (accept("(")) {
      const inner = sum();
      return accept(")") ? inner : fail("')'");
    }
    const number = take((token) => /^\d/.test(token));
    if (number) return { kind: "number", value: Number(number), loc };
    return { kind: "name", name: take((token) => /^\w/.test(token)) ?? fail("a value"), loc };
  }

  function chain(operators: readonly ("+" | "-" | "*" | "/")[], operand: () => Expression): Expression {
    let lhs = operand();
    for (;;) {
      const loc = here();
      const kind = operators.find(accept);
      if (!kind) return lhs;
      lhs = { kind, lhs, rhs: operand(), loc };
    }
  }

  const sum = (): Expression => chain(["+", "-"], () => chain(["*", "/"], atom));
  const whole = sum();
  return tokens.length === 0 ? whole : fail("an operator");
}
