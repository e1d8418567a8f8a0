// Values pass into, around and out of an op's regions along channels. The carried value #0 of an `scf.for` is one: its
// initial operand and its yield feed it, and its block argument and its result receive from it.
import { type FlowEdge, RegionFlow, type RegionFlowModel } from "./declare/interfaces.ts";
import { Trait } from "./declare/traits.ts";
import { Operation } from "./operation.ts";
import { Region } from "./region.ts";
import type { Rewriter } from "./rewriter.ts";
import type { Type } from "./type.ts";
import { typesOf, type Use, Value } from "./value.ts";

/** The edge on which the last `count` operands of `from` become the last arguments or results of `to`. */
export function flowEdge(from: Operation, to: Region | Operation, count = 0): FlowEdge {
  const last = <T>(list: readonly T[]): T[] => list.slice(list.length - count);
  const receivers = to instanceof Region ? to.entry.arguments : to.results;
  return { from, to, sources: last(from.operandUses), receivers: last(receivers) };
}

/** The terminators that leave `region` and hand their operands to the op around it: its yields, or its returns. */
export function exitsOf(region: Region): Operation[] {
  return region.blocks.flatMap(({ last }) => (last?.hasTrait(Trait.ReturnLike) ? [last] : []));
}

/** The flow of an op that runs one of its regions once, and gives what that yields. An empty region does nothing. */
export function alternativesFlow(op: Operation): RegionFlowModel {
  const through = (region: Region): FlowEdge[] => [
    flowEdge(op, region.isEmpty ? op : region),
    ...exitsOf(region).map((exit) => flowEdge(exit, op, op.resultCount)),
  ];
  return { edges: op.regions.flatMap(through) };
}

/** The flow of a loop that carries its last operands through any number of trips, and gives them as its results. */
export function loopFlow(op: Operation, body: Region): RegionFlowModel {
  const onward = (from: Operation): FlowEdge[] => [body, op].map((to) => flowEdge(from, to, op.resultCount));
  return { edges: [op, ...exitsOf(body)].flatMap(onward), repeats: true };
}

/** Operands, and the block arguments and results that they reach. All have one type, so they are retyped together. */
export interface Channel {
  readonly sources: readonly Use[];
  readonly receivers: readonly Value[];
}

/** The groups that `links` joins, each in the order in which the links first mention its members. */
function joinedBy<From, To>(links: readonly (readonly [From, To])[]): [From[], To[]][] {
  const neighbours = new Map<From | To, (From | To)[]>();
  const around = (member: From | To): (From | To)[] => {
    const known = neighbours.get(member) ?? [];
    neighbours.set(member, known);
    return known;
  };
  for (const [from, to] of links) {
    around(from).push(to);
    around(to).push(from);
  }
  const groupOf = new Map<From | To, [Set<From>, Set<To>]>();
  for (const [from, to] of links) {
    const group = groupOf.get(from) ?? [new Set<From>(), new Set<To>()];
    if (!groupOf.has(from)) {
      const reached = new Set<From | To>([from]);
      for (const member of reached) for (const next of around(member)) reached.add(next);
      for (const member of reached) groupOf.set(member, group);
    }
    group[0].add(from);
    group[1].add(to);
  }
  return [...new Set(groupOf.values())].map(([froms, tos]) => [[...froms], [...tos]]);
}

/** The channels of `op`; none if it does not implement `RegionFlow`. A result that nothing reaches has no sources. */
export function channelsOf(op: Operation): Channel[] {
  const flow = RegionFlow.of(op);
  if (!flow) return [];
  const links = flow.edges.flatMap(({ sources, receivers }) => sources.map((use, i) => [use, receivers[i]] as const));
  const reached = new Set(links.map(([, receiver]) => receiver));
  return [
    ...joinedBy(links).map(([sources, receivers]) => ({ sources, receivers })),
    ...op.results.flatMap((result) => (reached.has(result) ? [] : [{ sources: [], receivers: [result] }])),
  ];
}

/** Whether anything that comes through a channel is used. */
export function isChannelUsed({ receivers }: Channel): boolean {
  return receivers.some((value) => value.hasUses);
}

/** Changes the last group of operands, which is where an op or a terminator has those that it passes on. */
function updatePassedOperands(op: Operation, update: (operands: readonly Use[]) => Value[]): void {
  const { info } = op;
  const group = info.operands.fields[info.operands.fields.length - 1];
  info.setOperandGroup(op, group, update(op.operandUses.slice(op.operandCount - info.operandGroup(op, group).length)));
}

/**
 * Adds, in place, a channel that ends in a new last argument of the region `into`, or in a new last result if `into` is
 * `op`. `feed` says what the op or a terminator passes along it. Gives the new value of each region that it enters, and
 * of the op. An op that passes more operands gets new `Use`s for all of them, so earlier edges and channels are stale.
 */
export function addChannel(
  op: Operation,
  into: Region | Operation,
  type: Type,
  feed: (from: Operation, receivers: ReadonlyMap<Region | Operation, Value>) => Value,
): ReadonlyMap<Region | Operation, Value> {
  const flow = RegionFlow.of(op);
  if (!flow || flow.isConcurrent) throw new Error(`'${op.name}' cannot carry another value`);
  // `op` stands for its start on one side of an edge and for its end on the other, so the start is linked by a stand-in.
  const links = flow.edges.map(({ from, to }) => [from === op ? undefined : from, to] as const);
  const [froms, tos] = joinedBy(links).find(([, places]) => places.includes(into)) ?? [[], [into]];
  const receivers = new Map<Region | Operation, Value>();
  for (const to of tos) {
    const value = to instanceof Region ? to.entry.addArgument(type, op.loc) : new Value(type, op, op.resultCount);
    if (to === op) op.results = [...op.results, value];
    receivers.set(to, value);
  }
  for (const from of froms) {
    const value = feed(from ?? op, receivers);
    updatePassedOperands(from ?? op, (uses) => [...uses.map((use) => use.value), value]);
  }
  return receivers;
}

/** Removes the channels whose receivers are all unused. Gives the op that has replaced `op`, or `op` if there are none. */
export function removeUnusedChannels(op: Operation, b: Rewriter): Operation {
  const dead = RegionFlow.of(op)?.isConcurrent ? [] : channelsOf(op).filter((channel) => !isChannelUsed(channel));
  if (dead.length === 0) return op;
  const sources = new Set(dead.flatMap((channel) => channel.sources));
  const receivers = new Set(dead.flatMap((channel) => channel.receivers));
  const without = (uses: readonly Use[]): Value[] => uses.flatMap((use) => (sources.has(use) ? [] : [use.value]));
  for (const owner of new Set([...sources].map((use) => use.owner)))
    b.modify(owner, () => updatePassedOperands(owner, without));
  for (const { first } of op.regions) first?.eraseArguments((argument) => receivers.has(argument));

  const kept = op.results.filter((result) => !receivers.has(result));
  const { info, loc, operands, properties, attributes } = op;
  const regions = op.regions.map(() => new Region());
  for (const [i, region] of regions.entries()) region.takeBlocks(op.regions[i]);
  const smaller = b.insert(new Operation(info, loc, operands, typesOf(kept), properties, attributes, regions));
  smaller.moveBefore(op);
  for (const [i, result] of kept.entries()) b.replaceAllUses(result, smaller.results[i]);
  b.erase(op);
  return smaller;
}
