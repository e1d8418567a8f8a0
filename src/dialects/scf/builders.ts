// Each callback runs with the builder inside the new region, and returns the values to yield, if there are any.
import { type Builder, Region, type Type, typesOf, type Value, type ViewOf } from "../../ir/index.ts";
import { materializeIndex } from "../memref/index.ts";
import type { Mixed } from "../mixed-values.ts";
import { type ValuesFor, valuesFor } from "../tuples.ts";
import { IfOp } from "./branches.ts";
import { ConditionOp, ForOp, WhileOp } from "./loops.ts";
import { ParallelOp, ReduceOp } from "./parallel.ts";
import { YieldOp } from "./yield.ts";

/** What a region's callback gives: the values to yield, or nothing. */
// biome-ignore lint/suspicious/noConfusingVoidType: a callback that yields nothing just ends
export type Yielded = readonly Value[] | void;

/** The view of an op that has a result for each entry of `List`. */
export type Giving<View, List extends readonly unknown[]> = View & { readonly results: ValuesFor<List> };

/** The values that a loop's counter takes: from `lowerBound` up to, but without, `upperBound`. */
export interface LoopRange {
  readonly lowerBound: Value;
  readonly upperBound: Value;
  readonly step: Value;
}

/** The range from 0 up to `end`. */
export function countTo(b: Builder, end: Mixed, stride: Mixed = 1): LoopRange {
  const [lowerBound, upperBound, step] = [0, end, stride].map((entry) => materializeIndex(b, entry));
  return { lowerBound, upperBound, step };
}

function yielding(b: Builder, types: readonly Type[], build: (values: readonly Value[]) => Yielded): Region {
  return b.region(types, (values) => b.create(YieldOp, { results: build(values) ?? [] }));
}

/** Builds an `scf.for`. `body` gets the counter and the carried values, and returns their next values. */
export function buildFor<const Carried extends readonly Value[] = readonly Value[]>(
  b: Builder,
  loop: LoopRange & { readonly initArgs?: Carried; readonly unsignedCmp?: boolean },
  body: (counter: Value, carried: ValuesFor<Carried>) => Yielded,
): Giving<ViewOf<typeof ForOp>, Carried>;
export function buildFor(
  b: Builder,
  loop: LoopRange & { readonly initArgs?: readonly Value[]; readonly unsignedCmp?: boolean },
  body: (counter: Value, carried: readonly Value[]) => Yielded,
): ViewOf<typeof ForOp> {
  const results = typesOf(loop.initArgs ?? []);
  const region = yielding(b, [loop.lowerBound.type, ...results], ([counter, ...carried]) => body(counter, carried));
  return b.create(ForOp, { ...loop, results, region });
}

/** Builds an `scf.for` for each range, outermost first, and gives the values that `initArgs` have become after them. */
export function buildLoopNest<
  const Ranges extends readonly LoopRange[],
  const Carried extends readonly Value[] = readonly Value[],
>(
  b: Builder,
  ranges: Ranges,
  body: (counters: ValuesFor<Ranges>, carried: ValuesFor<Carried>) => Yielded,
  initArgs?: Carried,
): ValuesFor<Carried>;
export function buildLoopNest(
  b: Builder,
  ranges: readonly LoopRange[],
  body: (counters: readonly Value[], carried: readonly Value[]) => Yielded,
  initArgs: readonly Value[] = [],
): readonly Value[] {
  const nest = (counters: readonly Value[], carried: readonly Value[]): readonly Value[] => {
    if (counters.length === ranges.length) return body(counters, carried) ?? [];
    const loop = { ...ranges[counters.length], initArgs: carried };
    return buildFor(b, loop, (counter, inner) => nest([...counters, counter], inner)).results;
  };
  return nest([], initArgs);
}

/** Builds an `scf.parallel` without reductions. */
export function buildParallel<const Ranges extends readonly LoopRange[]>(
  b: Builder,
  ranges: Ranges,
  body: (counters: ValuesFor<Ranges>) => void,
): ViewOf<typeof ParallelOp> {
  const step = ranges.map((range) => range.step);
  return b.create(ParallelOp, {
    lowerBound: ranges.map((range) => range.lowerBound),
    upperBound: ranges.map((range) => range.upperBound),
    step,
    region: b.region(typesOf(step), (counters) => {
      body(valuesFor(ranges, counters));
      b.create(ReduceOp, {});
    }),
  });
}

/** Builds an `scf.if`, whose results have the types of what `thenBody` returns. */
export function buildIf<const Results extends readonly Value[]>(
  b: Builder,
  condition: Value,
  thenBody: () => Results,
  elseBody: () => Yielded,
): Giving<ViewOf<typeof IfOp>, Results>;
export function buildIf(
  b: Builder,
  condition: Value,
  thenBody: () => Yielded,
  elseBody?: () => Yielded,
): ViewOf<typeof IfOp>;
export function buildIf(
  b: Builder,
  condition: Value,
  thenBody: () => Yielded,
  elseBody?: () => Yielded,
): ViewOf<typeof IfOp> {
  const thenRegion = yielding(b, [], () => thenBody());
  const elseRegion = elseBody ? yielding(b, [], () => elseBody()) : new Region();
  return b.create(IfOp, { condition, results: typesOf(thenRegion.entry.last?.operands ?? []), thenRegion, elseRegion });
}

/** Builds an `scf.while`. The `args` of `test`, by default the values that it got, go to `body` or become the results. */
export function buildWhile<const Inits extends readonly Value[], const Args extends readonly Value[] = Inits>(
  b: Builder,
  inits: Inits,
  test: (carried: ValuesFor<Inits>) => { readonly condition: Value; readonly args?: Args },
  body: (args: ValuesFor<NoInfer<Args>>) => Yielded,
): Giving<ViewOf<typeof WhileOp>, Args>;
export function buildWhile(
  b: Builder,
  inits: readonly Value[],
  test: (carried: readonly Value[]) => { readonly condition: Value; readonly args?: readonly Value[] },
  body: (args: readonly Value[]) => Yielded,
): ViewOf<typeof WhileOp> {
  let results: readonly Type[] = [];
  const before = b.region(typesOf(inits), (carried) => {
    const { condition, args = carried } = test(carried);
    results = typesOf(args);
    b.create(ConditionOp, { condition, args });
  });
  return b.create(WhileOp, { inits, results, before, after: yielding(b, results, body) });
}
