// Lists such as `[0, %i, 4]`. An op stores one in two parts: the constants, with `DYNAMIC` in the place of each value, and the values.
import {
  type Brackets,
  constantInteger,
  count,
  DYNAMIC,
  type OpParser,
  type OpPrinter,
  type Value,
  type ValueName,
} from "../ir/index.ts";

/** An index that is a constant or an SSA value. The constant is never `DYNAMIC`. */
export type Mixed = number | Value;

/** The two parts in which an op stores a mixed list. */
export interface SplitList<T = Value> {
  readonly statics: readonly number[];
  readonly dynamics: readonly T[];
}

/** Puts the next of `dynamics` in the place of each `DYNAMIC`. */
export function mergeMixed<T = Value>(statics: readonly number[], dynamics: readonly T[]): (number | T)[] {
  let next = 0;
  return statics.map((entry) => (entry === DYNAMIC ? dynamics[next++] : entry));
}

/** The opposite of `mergeMixed`. */
export function splitMixed<T extends object = Value>(list: readonly (number | T)[]): SplitList<T> {
  return { statics: list.map(staticPart), dynamics: list.filter((entry) => typeof entry !== "number") };
}

/** The constant, or `DYNAMIC` for any value. */
export function staticPart(entry: number | object): number {
  return typeof entry === "number" ? entry : DYNAMIC;
}

/** The number that `entry` is, or that a constant op gives it, provided that a JavaScript number holds it exactly. */
export function knownConstant(entry: Mixed): number | undefined {
  const constant = typeof entry === "number" ? entry : Number(constantInteger(entry));
  return Number.isSafeInteger(constant) ? constant : undefined;
}

/** `entry` as a number if it is known to be one. */
export function foldMixed(entry: Mixed): Mixed {
  return knownConstant(entry) ?? entry;
}

/** Turns the values that are constants, and that pass `accepts`, into numbers. */
export function foldMixedList(list: readonly Mixed[], accepts: (constant: number) => boolean = () => true): Mixed[] {
  return list.map((entry) => {
    const constant = knownConstant(entry);
    return constant !== undefined && accepts(constant) ? constant : entry;
  });
}

/** What is wrong, if a list of `noun`s does not have `length` entries and a value for each dynamic one. */
export function checkMixedList(
  noun: string,
  { statics, dynamics }: SplitList,
  length: number = statics.length,
): string | undefined {
  if (statics.length !== length) return `needs ${count(length, noun)}, but has ${statics.length}`;
  let wanted = 0;
  for (let i = 0; i < statics.length; i++) {
    if (statics[i] === DYNAMIC) wanted++;
    else if (!Number.isSafeInteger(statics[i])) return `has a static ${noun} that is too large: the limit is 2^53 - 1`;
  }
  return wanted === dynamics.length
    ? undefined
    : `has ${count(wanted, `dynamic ${noun}`)}, but ${count(dynamics.length, "operand")} for them`;
}

/** Reads `[0, %i, 4]`. */
export function parseMixedList(parser: OpParser, brackets: Brackets = "[]"): SplitList<ValueName> {
  const entry = (): number | ValueName => {
    if (parser.at("%")) return parser.operand();
    return parser.atNumber() ? parser.integer() : parser.expected("an integer or a value such as %0");
  };
  return splitMixed(parser.list(brackets, entry));
}

/** Writes `[0, %i, 4]`. */
export function printMixedList(printer: OpPrinter, list: readonly Mixed[], brackets: Brackets = "[]"): void {
  printer.print`${brackets[0]}${list}${brackets[1]}`;
}

/** The directive `custom<Name>($dynamics, $statics)`. */
export interface MixedListDirective {
  parse(parser: OpParser): [dynamics: readonly ValueName[], statics: readonly number[]];
  print(printer: OpPrinter, dynamics: readonly Value[], statics: readonly number[]): void;
}

/** The directive for a mixed list between other brackets than `DynamicIndexList`'s. */
export function mixedListDirective(brackets: Brackets): MixedListDirective {
  return {
    parse(parser) {
      const { dynamics, statics } = parseMixedList(parser, brackets);
      return [dynamics, statics];
    },
    print: (printer, dynamics, statics) => printMixedList(printer, mergeMixed(statics, dynamics), brackets),
  };
}

/** `custom<DynamicIndexList>($offsets, $static_offsets)`, which is written `[0, %i, 4]`. */
export const DynamicIndexList: MixedListDirective = mixedListDirective("[]");
