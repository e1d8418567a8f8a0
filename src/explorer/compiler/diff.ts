// Compares two printed modules line by line. A pass that adds one op renumbers every value after it, and one that wraps
// a loop indents its body, so lines are matched without their names and indentation.
import { diff } from "@codemirror/merge";
import type { Diff } from "../protocol.ts";

/** `%12`, `%arg3`, `%c0_7` or `^bb2`: the stem stays the same from one pass to the next. */
const NAME = /(%arg|%|\^bb)\d+(?![\w$.-])|(%[\w$.-]+?)(?:_\d+)?(?![\w$.-])/g;
/** The line that starts a function or a global. */
const SYMBOL = /^ {2}[\w.]+ (?:[\w"]+ )*(@(?:"[^"]*"|[\w$.-]+))/;

/** How much work a hard comparison may take, before a rougher answer is given. */
const LIMITS = { scanLimit: 4000, timeout: 200 };

/** The characters below the surrogates, each of which stands for a line. Lines that share one are told apart later. */
const CODES = 0xd800;

const shapeOf = (line: string): string => line.trimStart().replace(NAME, "$1$2");

/** Pairs of lines that start the same symbol, in the order of both texts. They cut a large module into small jobs. */
function commonSymbols(before: readonly string[], after: readonly string[]): [number, number][] {
  const places = new Map(before.map((line, i) => [SYMBOL.exec(line)?.[1], i]));
  const pairs: [number, number][] = [[0, 0]];
  after.forEach((line, j) => {
    const symbol = SYMBOL.exec(line)?.[1];
    const i = symbol === undefined ? undefined : places.get(symbol);
    if (i !== undefined && i > pairs[pairs.length - 1][0]) pairs.push([i, j]);
  });
  return [...pairs, [before.length, after.length]];
}

/** Pairs of lines of the same shape, in the order of both texts. */
function align(before: readonly string[], after: readonly string[]): [number, number][] {
  const codes = new Map<string, string>();
  const codeOf = (shape: string): string => {
    if (!codes.has(shape)) codes.set(shape, String.fromCharCode(codes.size % CODES));
    return codes.get(shape) ?? "";
  };
  const shapes = [before.map(shapeOf), after.map(shapeOf)];
  const [a, b] = shapes.map((lines) => lines.map(codeOf).join(""));
  const cuts = commonSymbols(before, after);
  const pairs: [number, number][] = [];
  cuts.slice(1).forEach(([endA, endB], k) => {
    const [startA, startB] = cuts[k];
    let [i, j] = cuts[k];
    const matchUpTo = (end: number): void => {
      for (; i < end; i++, j++) if (shapes[0][i] === shapes[1][j]) pairs.push([i, j]);
    };
    for (const change of diff(a.slice(startA, endA), b.slice(startB, endB), LIMITS)) {
      matchUpTo(startA + change.fromA);
      [i, j] = [startA + change.toA, startB + change.toB];
    }
    matchUpTo(endA);
  });
  return pairs;
}

/** Follows what the results of matched ops are called on each side, to see an op that now uses another of them. */
class Renaming {
  private readonly forwards = new Map<string, string>();
  private readonly backwards = new Map<string, string>();

  private static resultsOf(line: string): string[] {
    return /^\s*(%[^=]*) = /.exec(line)?.[1].match(/%[\w$.-]+/g) ?? [];
  }

  /** Takes in the results of a pair of lines, or of a line that one side lacks. */
  define(before = "", after = ""): void {
    if (SYMBOL.test(before) || SYMBOL.test(after)) for (const names of [this.forwards, this.backwards]) names.clear();
    const [olds, news] = [before, after].map(Renaming.resultsOf);
    for (const [i, name] of olds.entries()) this.forwards.set(name, news[i]);
    for (const [i, name] of news.entries()) this.backwards.set(name, olds[i]);
  }

  /** Whether two lines of one shape differ by more than names. */
  isRewired(before: string, after: string): boolean {
    if (before.trimStart() === after.trimStart()) return false;
    const [olds, news] = [before, after].map((line) => line.match(/%[\w$.-]+/g) ?? []);
    const results = Renaming.resultsOf(before).length;
    return olds.some(
      (old, i) =>
        i >= results &&
        ((this.forwards.get(old) ?? news[i]) !== news[i] || (this.backwards.get(news[i]) ?? old) !== old),
    );
  }
}

/** The lines of both texts in one list, where those that go stand before those that come. */
export function diffLines(beforeText: string, afterText: string): Diff {
  const [before, after] = [beforeText.split("\n"), afterText.split("\n")];
  const lines: (readonly [before: number, after: number])[] = [];
  const renaming = new Renaming();
  let [written, seen] = [
    [0, 0],
    [0, 0],
  ];
  const writeUpTo = (endA: number, endB: number): void => {
    for (let i = written[0]; i < endA; i++) lines.push([i + 1, 0]);
    for (let j = written[1]; j < endB; j++) lines.push([0, j + 1]);
  };
  for (const [i, j] of align(before, after)) {
    for (const line of before.slice(seen[0], i)) renaming.define(line, undefined);
    for (const line of after.slice(seen[1], j)) renaming.define(undefined, line);
    seen = [i + 1, j + 1];
    const isRewired = renaming.isRewired(before[i], after[j]);
    renaming.define(before[i], after[j]);
    if (isRewired) continue;
    writeUpTo(i, j);
    lines.push([i + 1, j + 1]);
    written = seen;
  }
  writeUpTo(before.length, after.length);
  return { before: Int32Array.from(lines, ([i]) => i), after: Int32Array.from(lines, ([, j]) => j) };
}
