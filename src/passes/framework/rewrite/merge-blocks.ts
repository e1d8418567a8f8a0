import {
  type Block,
  BranchLike,
  hashKey,
  type Key,
  keysEqual,
  type Region,
  type Rewriter,
  typesOf,
  type Use,
  usesOf,
  type Value,
} from "../../../ir/index.ts";
import { canReceive, hasKnownBranches } from "./block-arguments.ts";

/** A block that might be merged: all that must be the same in its twins, and the uses of outside values, which need not be. */
interface Candidate {
  readonly block: Block;
  readonly shape: Key;
  readonly outsideUses: readonly Use[];
}

function describe(block: Block, blockNumbers: ReadonlyMap<Block, number>): Candidate | undefined {
  const { ops } = block;
  const locals = new Map<Value, number>(
    [...block.arguments, ...ops.flatMap((op) => op.results)].map((value, i) => [value, i]),
  );
  const escapes = (value: Value): boolean => value.uses.some(({ owner }) => owner.block !== block);
  if (!hasKnownBranches(block) || ops.some((op) => op.regions.length > 0) || [...locals.keys()].some(escapes))
    return undefined;
  const shape = ops.map((op) => [
    op.name,
    op.properties,
    op.attributes,
    typesOf(op.results),
    op.operands.map((value) => locals.get(value) ?? value.type),
    op.successors.map((successor) => blockNumbers.get(successor)),
  ]);
  const outsideUses = ops.flatMap((op) => op.operandUses.filter((use) => !locals.has(use.value)));
  return { block, shape: [typesOf(block.arguments), shape], outsideUses };
}

/**
 * Gives the first block an argument wherever the twins use different values, and gives what each must pass for those.
 * It changes nothing, and gives nothing, if a branch cannot carry such a value or an op cannot take it as an argument.
 */
function parameterize(twins: readonly Candidate[]): Value[][] | undefined {
  const [{ block, outsideUses }] = twins;
  const choices = outsideUses
    .map((use, i) => ({ use, values: twins.map((twin) => twin.outsideUses[i].value) }))
    .filter(({ use, values }) => values.some((value) => value !== use.value));
  const types = [...new Set(choices.map(({ use }) => use.value.type))];
  if (!types.every((type) => twins.every((twin) => canReceive(twin.block, type)))) return undefined;

  const oldCount = block.arguments.length;
  const passed = twins.map((): Value[] => []);
  const numbers = new Map(choices.flatMap(({ values }) => values).map((value, i) => [value, i]));
  const argumentFor = new Map<string, Value>();
  for (const { use, values } of choices) {
    const key = values.map((value) => numbers.get(value)).join();
    if (!argumentFor.has(key)) for (const [j, value] of values.entries()) passed[j].push(value);
    const argument = argumentFor.get(key) ?? block.addArgument(use.value.type, use.owner.loc);
    argumentFor.set(key, argument);
    use.set(argument);
  }
  // An op may need a constant, or an affine symbol.
  if (block.ops.every((op) => !op.info.hooks.verify?.(op.info.view(op)))) return passed;
  for (const { use, values } of choices) use.set(values[0]);
  block.eraseArguments(({ index }) => index >= oldCount);
  return undefined;
}

/** Makes the first block stand for all, if it can. */
function merge(twins: readonly Candidate[], rewriter: Rewriter): boolean {
  const [leader] = twins;
  const passed = parameterize(twins);
  if (!passed) return false;
  for (const [j, { block }] of twins.entries()) {
    for (const edge of usesOf<Block>(block)) {
      const branch = BranchLike.of(edge.owner);
      branch?.setOperandsFor(edge.index, [...branch.operandsFor(edge.index), ...passed[j]]);
      edge.set(leader.block);
    }
  }
  for (const { block } of twins.slice(1)) rewriter.eraseBlock(block);
  return true;
}

/** Merges blocks that do the same, apart from the outside values that they use. */
export function mergeIdenticalBlocks(region: Region, rewriter: Rewriter): boolean {
  const numbers = new Map(region.blocks.map((block, i) => [block, i]));
  const byHash = new Map<number, Candidate[]>();
  for (const block of region.blocks) {
    const candidate = describe(block, numbers);
    if (!candidate) continue;
    const hash = hashKey(candidate.shape);
    const group = byHash.get(hash) ?? [];
    if (group.length === 0 || keysEqual(group[0].shape, candidate.shape)) group.push(candidate);
    byHash.set(hash, group);
  }
  let changed = false;
  for (const group of byHash.values()) {
    if (group.length < 2) continue;
    // An earlier merge may have changed these blocks' branches, so they are described afresh.
    const fresh = group.flatMap(({ block }) => describe(block, numbers) ?? []);
    const twins = fresh.filter(({ shape }) => keysEqual(shape, fresh[0].shape));
    const successors = new Set(twins[0]?.block.successors);
    const loops = twins.some(({ block }) => successors.has(block));
    if (twins.length > 1 && !loops && merge(twins, rewriter)) changed = true;
  }
  return changed;
}
