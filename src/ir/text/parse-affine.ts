import { AffineExpr } from "../affine/expr.ts";
import { IntegerSet } from "../affine/integer-set.ts";
import { AffineMap } from "../affine/map.ts";
import { MAX_EXPRESSION_DEPTH } from "../limits.ts";
import type { Scanner } from "./scanner.ts";

/** Reads an affine expression. `variable` reads a dimension or a symbol, which maps and ops spell differently. */
export function parseAffineExpr(scanner: Scanner, variable: () => AffineExpr): AffineExpr {
  const checked = (expr: AffineExpr): AffineExpr =>
    expr.depth > MAX_EXPRESSION_DEPTH
      ? scanner.fail(`this expression is more than ${MAX_EXPRESSION_DEPTH} operators deep, which is the limit`)
      : expr;

  const factor = (): AffineExpr => {
    if (scanner.at("(")) return scanner.nested(() => scanner.enclosed("()", sum));
    const isNegated = scanner.accept("-");
    if (!scanner.atDigit()) return isNegated ? scanner.nested(factor).neg() : variable();
    const start = scanner.offset;
    const value = isNegated ? -scanner.bigInteger() : scanner.bigInteger();
    return BigInt.asIntN(64, value) === value
      ? AffineExpr.constant(value)
      : scanner.fail("this number does not fit in an index", start);
  };

  const product = (): AffineExpr => {
    for (let lhs = factor(); ; ) {
      const start = scanner.offset;
      const operator = scanner.acceptOneOf(["*", "floordiv", "ceildiv", "mod"]);
      if (!operator) return lhs;
      const rhs = factor();
      if (!rhs.isSymbolic && (operator !== "*" || !lhs.isSymbolic)) {
        scanner.fail(
          `this is not affine: ${operator === "*" ? "one side" : "the right side"} of '${operator}' must be free of dimensions`,
          start,
        );
      }
      lhs = checked(
        lhs[({ "*": "mul", floordiv: "floorDiv", ceildiv: "ceilDiv", mod: "mod" } as const)[operator]](rhs),
      );
    }
  };

  const sum = (): AffineExpr => {
    for (let lhs = product(); ; ) {
      if (scanner.accept("+")) lhs = checked(lhs.add(product()));
      else if (scanner.accept("-")) lhs = checked(lhs.sub(product()));
      else return lhs;
    }
  };

  return sum();
}

/** Reads `(i, j)[n]`, and gives a map without results over those and a reader of expressions in them. */
function parseVariables(scanner: Scanner): [AffineMap, () => AffineExpr] {
  const variables = new Map<string, AffineExpr>();
  const declare = (brackets: "()" | "[]", make: (position: number) => AffineExpr): number => {
    let position = 0;
    return scanner.list(brackets, () => {
      const start = scanner.offset;
      const name = scanner.keyword("a name");
      if (variables.has(name)) scanner.fail(`'${name}' is declared twice`, start);
      variables.set(name, make(position++));
    }).length;
  };
  const dimCount = declare("()", AffineExpr.dim);
  const symbolCount = scanner.at("[") ? declare("[]", AffineExpr.symbol) : 0;
  const variable = (): AffineExpr => {
    const start = scanner.offset;
    const name = scanner.keyword("an affine expression");
    return variables.get(name) ?? scanner.fail(`'${name}' is not one of the dimensions or symbols`, start);
  };
  return [new AffineMap(dimCount, symbolCount, []), () => parseAffineExpr(scanner, variable)];
}

/** `(d0)[s0] -> (d0 + s0)` */
export function parseAffineMap(scanner: Scanner): AffineMap {
  const [inputs, expr] = parseVariables(scanner);
  scanner.expect("->");
  return inputs.withResults(scanner.list("()", expr));
}

/** `(d0)[s0] : (d0 >= 0, d0 <= s0)` */
export function parseIntegerSet(scanner: Scanner): IntegerSet {
  const [inputs, expr] = parseVariables(scanner);
  scanner.expect(":");
  const isEquality: boolean[] = [];
  const constraints = scanner.list("()", () => {
    const lhs = expr();
    const relation = scanner.acceptOneOf([">", "<", "="]) ?? scanner.expected("'>=', '<=' or '=='");
    scanner.expect("=");
    isEquality.push(relation === "=");
    return relation === "<" ? expr().sub(lhs) : lhs.sub(expr());
  });
  return constraints.length > 0
    ? new IntegerSet(inputs.withResults(constraints), isEquality)
    : new IntegerSet(inputs.withResults([0]), [true]);
}
