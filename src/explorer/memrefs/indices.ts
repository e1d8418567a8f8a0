// Numbers for the index values that views take: worked out by the ops' own folds where that can be done, and else asked for.
import * as arith from "../../dialects/arith/index.ts";
import {
  constantInteger,
  type FoldResult,
  foldOp,
  IN_PLACE,
  IndexType,
  IntegerAttr,
  IntegerType,
  IRMapping,
  isEffectFree,
  type Operation,
  type Value,
} from "../../ir/index.ts";
import type { SourceMap } from "../compiler/source-map.ts";
import type { Unknown } from "../protocol.ts";

/** A value that depends on a longer chain of ops than this is asked for, since each takes some of the stack. */
const MAX_DEPTH = 100;

function isInteger(value: Value): value is Value<IndexType | IntegerType> {
  return value.is(IndexType) || value.is(IntegerType);
}

/** What one result of `op` folds to if its operands are these numbers. */
function foldWith(op: Operation, index: number, operands: readonly number[]): bigint | undefined {
  const constants = op.operands
    .filter(isInteger)
    .map(({ type }, i) =>
      arith.ConstantOp.build(op.context, op.loc, { value: IntegerAttr.get(type, BigInt(operands[i])) }),
    );
  const copy = new IRMapping(
    op.operands,
    constants.map(({ result }) => result),
  ).cloneOp(op);
  const folded = foldOp(copy);
  const result: FoldResult | undefined = folded === IN_PLACE ? undefined : folded?.[index];
  return result && constantInteger(result);
}

/** Gives each index value a number, and lists those that it had to take from the user or to guess. */
export class Indices {
  readonly unknowns: Unknown[] = [];
  private readonly numbers = new Map<Value, number>();
  private depth = 0;

  constructor(
    private readonly map: SourceMap,
    private readonly given: Readonly<Record<string, number>>,
    /** Answers for an op that reads a descriptor. */
    private readonly query: (value: Value) => number | undefined,
  ) {}

  /** The number that the user gave for something of `value`'s, or else `guess`. */
  ask(value: Value, label: string, guess: number): number {
    // Names are reused from one function to the next, and within one, but an edit elsewhere must keep the key.
    const twins = this.unknowns.filter((unknown) => unknown.label === label).length;
    const func = value.region?.parentOp?.findAncestor((op) => op.getAttribute("sym_name") !== undefined);
    const key = `${func?.getAttribute("sym_name")} ${label} ${twins}`;
    const number = this.given[key] ?? guess;
    this.unknowns.push({ key, label, value: number });
    return number;
  }

  private compute(value: Value, guess: number): number | undefined {
    const op = value.definingOp;
    const known = constantInteger(value) ?? this.query(value);
    if (known !== undefined || !op) return known === undefined ? undefined : Number(known);
    if (!op.info.folder || op.regions.length > 0 || !isEffectFree(op) || !op.operands.every(isInteger))
      return undefined;
    const operands = op.operands.map((operand) => this.numberOf(operand, guess));
    const folded = foldWith(op, value.index, operands);
    return folded === undefined ? undefined : Number(folded);
  }

  /** The number for `value`. What it depends on and nobody has given is taken to be `guess`. */
  numberOf(value: Value, guess: number): number {
    let number = this.numbers.get(value);
    if (number !== undefined) return number;
    this.depth++;
    if (this.depth < MAX_DEPTH) number = this.compute(value, guess);
    this.depth--;
    number ??= this.ask(value, this.map.nameOf(value), guess);
    this.numbers.set(value, number);
    return number;
  }
}
