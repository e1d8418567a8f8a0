// Values pass into, around and out of a region op along channels. The carried value #0 of an `scf.for` is one: its initial
// operand and its yield feed it, and its block argument and its result receive from it. The same three rewrites serve all ops.
import {
  type MatchResult,
  NO_MATCH,
  Operation,
  type RewritePattern,
  type Rewriter,
  typesOf,
  type Use,
  type Value,
} from "../../../ir/index.ts";
import { ExecuteRegionOp, IfOp, IndexSwitchOp } from "../branches.ts";
import { ForOp, WhileOp } from "../loops.ts";
import { terminatorOf, YieldOp } from "../yield.ts";
import { takeRegion } from "./regions.ts";

interface Channel {
  readonly sources: readonly Use[];
  readonly receivers: readonly Value[];
}

/** Channels that run side by side: entry `i` of each list belongs to channel `i`. */
function bundle(sources: readonly (readonly Use[])[], receivers: readonly (readonly Value[])[]): Channel[] {
  return receivers[0].map((_, i) => ({
    sources: sources.map((list) => list[i]),
    receivers: receivers.map((list) => list[i]),
  }));
}

function bundlesOf(op: Operation): Channel[][] {
  const [first, second] = op.regions;
  if (op.info === ForOp)
    return [
      bundle([op.operandUses.slice(3), terminatorOf(first).operandUses], [first.entry.arguments.slice(1), op.results]),
    ];
  if (op.info === WhileOp) {
    return [
      bundle([op.operandUses, terminatorOf(second).operandUses], [first.entry.arguments]),
      bundle([terminatorOf(first).operandUses.slice(1)], [second.entry.arguments, op.results]),
    ];
  }
  const exits = op.regions.flatMap((region) =>
    region.blocks.flatMap(({ last }) => (last?.info === YieldOp ? [last] : [])),
  );
  return [
    bundle(
      exits.map((exit) => exit.operandUses),
      [op.results],
    ),
  ];
}

function isUsed({ receivers }: Channel): boolean {
  return receivers.some((value) => value.hasUses);
}

/** The one value that can ever come through `channel`, if there is just one. */
function onlyOrigin(channel: Channel, feeding: ReadonlyMap<Value, Channel>): Value | undefined {
  let origin: Value | undefined;
  const reached = new Set([channel]);
  for (const { sources } of reached) {
    for (const { value } of sources) {
      const upstream = feeding.get(value);
      if (upstream) reached.add(upstream);
      else if (value !== (origin ??= value)) return undefined;
    }
  }
  return origin;
}

/** Uses a value from outside directly, where nothing else can come through a channel. */
function bypassInvariant(op: Operation, b: Rewriter): MatchResult {
  const channels = bundlesOf(op).flat();
  const feeding = new Map<Value, Channel>();
  for (const channel of channels)
    for (const value of channel.receivers) if (!value.definingOp) feeding.set(value, channel);
  let outcome: MatchResult = NO_MATCH;
  for (const channel of channels.filter(isUsed)) {
    const origin = onlyOrigin(channel, feeding);
    if (!origin || op.contains(origin.region?.parentOp)) continue;
    for (const receiver of channel.receivers) b.replaceAllUses(receiver, origin);
    outcome = b.modify(op, () => {});
  }
  return outcome;
}

/** Uses the first of several channels that are fed the same values. */
function mergeTwins(op: Operation, b: Rewriter): MatchResult {
  const numbers = new Map<Value, number>();
  const numberOf = ({ value }: Use): number => numbers.get(value) ?? numbers.set(value, numbers.size).size - 1;
  let outcome: MatchResult = NO_MATCH;
  for (const channels of bundlesOf(op)) {
    const firstFed = new Map<string, Channel>();
    for (const channel of channels.filter(({ sources }) => sources.length > 0)) {
      const key = channel.sources.map(numberOf).join();
      const twin = firstFed.get(key);
      if (!twin) firstFed.set(key, channel);
      if (!twin || !isUsed(channel)) continue;
      for (const [i, receiver] of channel.receivers.entries()) b.replaceAllUses(receiver, twin.receivers[i]);
      outcome = b.modify(op, () => {});
    }
  }
  return outcome;
}

function removeUnused(op: Operation, b: Rewriter): MatchResult {
  const dead = bundlesOf(op).flatMap((channels) => channels.filter((channel) => !isUsed(channel)));
  if (dead.length === 0) return NO_MATCH;
  const sources = new Set(dead.flatMap((channel) => channel.sources));
  const receivers = new Set(dead.flatMap((channel) => channel.receivers));
  for (const owner of new Set([...sources].map((use) => use.owner)))
    b.modify(owner, () => owner.setOperands(owner.operandUses.flatMap((use) => (sources.has(use) ? [] : [use.value]))));
  for (const { first } of op.regions) first?.eraseArguments((argument) => receivers.has(argument));

  const kept = op.results.filter((result) => !receivers.has(result));
  const { info, loc, operands, properties, attributes, regions } = op;
  const smaller = b.insert(
    new Operation(info, loc, operands, typesOf(kept), properties, attributes, regions.map(takeRegion)),
  );
  for (const [i, result] of kept.entries()) b.replaceAllUses(result, smaller.results[i]);
  b.erase(op);
}

/** Removes the results and carried values that are unused, repeated or always the same. */
export const channelPatterns: readonly RewritePattern[] = [
  ForOp,
  WhileOp,
  IfOp,
  IndexSwitchOp,
  ExecuteRegionOp,
].flatMap((root) => [bypassInvariant, mergeTwins, removeUnused].map((apply) => ({ root, benefit: 1, apply })));
