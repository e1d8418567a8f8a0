// The same three rewrites of channels serve all ops with regions.
import {
  type Channel,
  channelsOf,
  isChannelUsed,
  type MatchResult,
  NO_MATCH,
  type Operation,
  type RewritePattern,
  type Rewriter,
  removeUnusedChannels,
  type Value,
} from "../../../ir/index.ts";
import { ExecuteRegionOp, IfOp, IndexSwitchOp } from "../branches.ts";
import { ForOp, WhileOp } from "../loops.ts";

/** For each channel, the one value that can ever come through it, or `null` if there are several. */
function originsOf(channels: readonly Channel[]): Map<Channel, Value | null> {
  const downstream = new Map<Value, Channel[]>();
  for (const { receivers } of channels) for (const value of receivers) if (!value.definingOp) downstream.set(value, []);
  const arrivals: [Channel, Value | null][] = [];
  for (const channel of channels) {
    for (const { value } of channel.sources) {
      if (downstream.has(value)) downstream.get(value)?.push(channel);
      else arrivals.push([channel, value]);
    }
  }
  const origins = new Map<Channel, Value | null>();
  for (const [channel, value] of arrivals) {
    const known = origins.get(channel);
    if (known === null || known === value) continue;
    const origin = known ? null : value;
    origins.set(channel, origin);
    for (const next of channel.receivers.flatMap((receiver) => downstream.get(receiver) ?? []))
      arrivals.push([next, origin]);
  }
  return origins;
}

/** Uses a value from outside directly, where nothing else can come through a channel. */
function bypassInvariant(op: Operation, b: Rewriter): MatchResult {
  const channels = channelsOf(op);
  const origins = originsOf(channels);
  let outcome: MatchResult = NO_MATCH;
  for (const channel of channels.filter(isChannelUsed)) {
    const origin = origins.get(channel);
    if (!origin || op.contains(origin.region?.parentOp)) continue;
    for (const receiver of channel.receivers) b.replaceAllUses(receiver, origin);
    outcome = b.modify(op, () => {});
  }
  return outcome;
}

/** Uses the first of several channels that are fed the same values by the same ops. */
function mergeTwins(op: Operation, b: Rewriter): MatchResult {
  const numbers = new Map<Value | Operation, number>();
  const numberOf = (key: Value | Operation): number => numbers.get(key) ?? numbers.set(key, numbers.size).size - 1;
  const firstFed = new Map<string, Channel>();
  let outcome: MatchResult = NO_MATCH;
  for (const channel of channelsOf(op).filter(({ sources }) => sources.length > 0)) {
    const key = channel.sources.map(({ owner, value }) => `${numberOf(owner)}:${numberOf(value)}`).join();
    const twin = firstFed.get(key);
    if (!twin) firstFed.set(key, channel);
    if (!twin || !isChannelUsed(channel)) continue;
    for (const [i, receiver] of channel.receivers.entries()) b.replaceAllUses(receiver, twin.receivers[i]);
    outcome = b.modify(op, () => {});
  }
  return outcome;
}

function removeUnused(op: Operation, b: Rewriter): MatchResult {
  return removeUnusedChannels(op, b) === op ? NO_MATCH : undefined;
}

/** Removes the results and carried values that are unused, repeated or always the same. */
export const channelPatterns: readonly RewritePattern[] = [
  ForOp,
  WhileOp,
  IfOp,
  IndexSwitchOp,
  ExecuteRegionOp,
].flatMap((root) => [bypassInvariant, mergeTwins, removeUnused].map((apply) => ({ root, benefit: 1, apply })));
