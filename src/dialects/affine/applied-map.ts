// A map together with the values of its inputs, and the two ways in which ops spell one.
import {
  type AffineExpr,
  AffineMap,
  AffineMapAttr,
  AffineVariable,
  constantInteger,
  count,
  evaluateAffineExpr,
  formatAffineExpr,
  type OpParser,
  type OpPrinter,
  parseAffineExpr,
  sameElements,
  type Value,
} from "../../ir/index.ts";

/** A map with a value for each dimension and then for each symbol. */
export interface AppliedMap {
  readonly map: AffineMap;
  readonly operands: readonly Value[];
}

/** Whether two applied maps are written alike. */
export function sameAppliedMap(a: AppliedMap, b: AppliedMap): boolean {
  return a.map.equals(b.map) && sameElements(a.operands, b.operands);
}

/** The value that a dimension or symbol stands for. */
export function operandFor({ map, operands }: AppliedMap, { kind, position }: AffineVariable): Value {
  return operands[kind === "dim" ? position : map.dimCount + position];
}

/** What is wrong, if `what` does not have an operand for each input. */
export function checkOperandCount({ map, operands }: AppliedMap, what = "its map"): string | undefined {
  return operands.length === map.inputCount
    ? undefined
    : `has ${count(operands.length, "operand")} for ${what}, which takes ${map.inputCount}`;
}

/** Reads `(%i, %j)[%n]`. */
export function parseInputs(parser: OpParser): { dims: Value[]; symbols: Value[] } {
  const input = (): Value => parser.value(parser.context.index);
  return { dims: parser.list("()", input), symbols: parser.at("[") ? parser.list("[]", input) : [] };
}

/** Reads `(%i, %j)[%n]`, which must be the dimensions and symbols that `map` takes. */
export function parseInputsOf(parser: OpParser, map: AffineMap): Value[] {
  const { dims, symbols } = parseInputs(parser);
  if (dims.length !== map.dimCount || symbols.length !== map.symbolCount) {
    const wanted = `${count(map.dimCount, "dimension")} and ${count(map.symbolCount, "symbol")}`;
    parser.failOp(`needs ${wanted}, but is given ${dims.length} and ${symbols.length}`);
  }
  return [...dims, ...symbols];
}

/** Writes `(%i, %j)[%n]`. */
export function printInputs(printer: OpPrinter, { map, operands }: AppliedMap): void {
  printer.print`(${operands.slice(0, map.dimCount)})`;
  if (operands.length > map.dimCount) printer.print`[${operands.slice(map.dimCount)}]`;
}

/** Reads `affine_map<...>` or an alias of one. */
export function parseMapAttribute(parser: OpParser, what = "an affine map"): AffineMap {
  const { offset } = parser;
  const attribute = parser.attribute();
  return attribute instanceof AffineMapAttr
    ? attribute.value
    : parser.fail(`expected ${what}, but found ${attribute}`, offset);
}

/** Reads expressions that name their values in place, as in `%i + symbol(%n)`, and gathers them into one map. */
export class InlineMapReader {
  private readonly inputs: Record<"dim" | "symbol", Value[]> = { dim: [], symbol: [] };

  /** With `firstRoleWins`, a value that has been read as a dimension is never a symbol too, and the other way round. */
  constructor(
    private readonly parser: OpParser,
    private readonly firstRoleWins: boolean,
  ) {}

  readonly expr = (): AffineExpr => parseAffineExpr(this.parser, () => this.variable());

  finish(results: readonly AffineExpr[]): AppliedMap {
    const { dim, symbol } = this.inputs;
    return { map: new AffineMap(dim.length, symbol.length, results), operands: [...dim, ...symbol] };
  }

  private variable(): AffineExpr {
    const { parser, inputs } = this;
    const read = (): Value => parser.value(parser.context.index);
    const isSymbol = parser.accept("symbol");
    const value = isSymbol ? parser.enclosed("()", read) : read();
    const [written, other] = isSymbol ? (["symbol", "dim"] as const) : (["dim", "symbol"] as const);
    const kind = this.firstRoleWins && inputs[other].includes(value) ? other : written;
    if (!inputs[kind].includes(value)) inputs[kind].push(value);
    return new AffineVariable(kind, inputs[kind].indexOf(value));
  }
}

/** Spells each result with the values in place: `%i + symbol(%n)`. */
export function spellInline(applied: AppliedMap): string[] {
  const name = (variable: AffineVariable): string => {
    const { printedName } = operandFor(applied, variable);
    return variable.kind === "dim" ? printedName : `symbol(${printedName})`;
  };
  return applied.map.results.map((expr) => formatAffineExpr(expr, name));
}

/** Whether every divisor in the map is known to be positive, so that evaluating it cannot trap. */
export function dividesSafely({ map, operands }: AppliedMap): boolean {
  const mayTrap = (expr: AffineExpr): boolean => {
    if (!expr.isBinary() || expr.kind === "add" || expr.kind === "mul") return false;
    const divisor = evaluateAffineExpr(
      expr.rhs,
      map.dimCount,
      expr.rhs.isConstant() ? [] : operands.map(constantInteger),
    );
    return typeof divisor !== "bigint" || divisor <= 0n;
  };
  return !map.results.some((expr) => expr.some(mayTrap));
}
