// Finds the memref at a place in a text, and describes it.
import { CompileError, isMemRefType, MemRefType, type Value } from "../../ir/index.ts";
import { SourceMap } from "../compiler/source-map.ts";
import type { View, ViewChain, ViewQuery } from "../protocol.ts";
import { type Guesses, Obstacle, sourceOf, Views } from "./chain.ts";

/** The first of these that keeps every view in bounds is taken. */
const GUESSES: readonly Guesses[] = [
  { whole: 8, offset: 1, part: 3 },
  { whole: 8, offset: 1, part: 2 },
  { whole: 8, offset: 0, part: 4 },
  { whole: 8, offset: 0, part: 2 },
  { whole: 64, offset: 0, part: 8 },
  { whole: 8, offset: 0, part: 1 },
];

/** The cursor moves far more often than the text changes. */
let latest: { text: string; map: SourceMap | undefined } | undefined;

function mapOf({ text, allowsUnregisteredDialects }: ViewQuery): SourceMap | undefined {
  if (latest?.text === text) return latest.map;
  latest = { text, map: undefined };
  try {
    latest.map = new SourceMap("", text, allowsUnregisteredDialects);
  } catch (error) {
    if (!(error instanceof CompileError)) throw error;
  }
  return latest.map;
}

interface Mention {
  readonly value: Value;
  readonly offset: number;
}

/** The first ranked memref with the longest chain of views. */
function deepestView({ definitions }: SourceMap): Mention | undefined {
  const depths = new Map<Value | undefined, number>();
  let deepest: Mention | undefined;
  for (const definition of definitions.values()) {
    const { value } = definition;
    if (!value.is(MemRefType)) continue;
    const depth = (depths.get(sourceOf(value)) ?? 0) + 1;
    depths.set(value, depth);
    if (depth > (depths.get(deepest?.value) ?? 0)) deepest = definition;
  }
  return deepest;
}

function memrefNear(map: SourceMap, offset: number): Mention | undefined {
  for (const mention of map.valuesNear(offset)) if (isMemRefType(mention.value.type)) return mention;
  return undefined;
}

function follow(map: SourceMap, { value, offset }: Mention, query: ViewQuery, guesses: Guesses): ViewChain {
  const [all, views] = [new Views(map, query, guesses), [] as View[]];
  try {
    for (const view of all.chainTo(value)) views.push(view);
    return { offset, views, unknowns: all.unknowns };
  } catch (error) {
    if (error instanceof Obstacle) return { offset, views, unknowns: all.unknowns, obstacle: error.message };
    throw error;
  }
}

/** The memref that a query means. There is none in a line that names none, nor in a text that is not valid. */
export function inspect(query: ViewQuery): ViewChain | undefined {
  const map = mapOf(query);
  const mention = map && (query.offset === undefined ? deepestView(map) : memrefNear(map, query.offset));
  if (!map || !mention) return undefined;
  // Chosen without the user's numbers, so that a change to one leaves the others as they are.
  const fits = (guesses: Guesses): boolean =>
    follow(map, mention, { ...query, given: {} }, guesses).views.every(({ fault }) => !fault);
  return follow(map, mention, query, GUESSES.find(fits) ?? GUESSES[0]);
}
