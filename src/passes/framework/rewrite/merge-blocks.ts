import {
  type Block,
  type BlockArgument,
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

/** Removes arguments of a block, and the values that its predecessors pass for them. */
export function eraseBlockArguments(block: Block, isDead: (argument: BlockArgument) => boolean): void {
  for (const { owner, index } of usesOf<Block>(block)) {
    const branch = BranchLike.of(owner);
    branch?.setOperandsFor(
      index,
      branch.operandsFor(index).filter((_, i) => !isDead(block.arguments[i])),
    );
  }
  block.eraseArguments(isDead);
}

/** What each edge into `block` passes to it; nothing for an op that does not say. */
export function incomingOperands(block: Block): (readonly Value[])[] {
  const edges = usesOf<Block>(block);
  const branches = new Map([...new Set(edges.map(({ owner }) => owner))].map((op) => [op, BranchLike.of(op)]));
  return edges.map(({ owner, index }) => branches.get(owner)?.operandsFor(index) ?? []);
}

/** Changing one edge of a switch rewrites all of its operands, so doing that to each edge is quadratic. */
const MOST_EDGES = 256;

/** Whether we can change what every predecessor passes to `block`. */
function hasKnownBranches(block: Block): boolean {
  const isKnown = ({ owner }: Use<Block>): boolean =>
    BranchLike.isImplementedBy(owner.info) && owner.successorUses.length <= MOST_EDGES;
  return !block.isEntry && usesOf<Block>(block).every(isKnown);
}

/** Replaces each argument that gets the same value from every predecessor with that value. */
export function dropRedundantArguments(region: Region, rewriter: Rewriter): boolean {
  let changed = false;
  for (const block of region.blocks.filter(
    (candidate) => candidate.arguments.length > 0 && hasKnownBranches(candidate),
  )) {
    const passed = incomingOperands(block);
    const isRedundant = ({ index }: BlockArgument): boolean =>
      passed.length > 0 && passed.every((values) => values[index] === passed[0][index]);
    const redundant = block.arguments.filter(isRedundant);
    for (const argument of redundant) rewriter.replaceAllUses(argument, passed[0][argument.index]);
    if (redundant.length > 0) eraseBlockArguments(block, isRedundant);
    changed ||= redundant.length > 0;
  }
  return changed;
}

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

/** Makes the first block stand for all. Where they use different values, it gets an argument. */
function merge(twins: readonly Candidate[], rewriter: Rewriter): void {
  const [leader] = twins;
  const passed = twins.map((): Value[] => []);
  const argumentFor = new Map<Value[], Value>();
  for (const [i, use] of leader.outsideUses.entries()) {
    const values = twins.map((twin) => twin.outsideUses[i].value);
    if (values.every((value) => value === use.value)) continue;
    const [, known] = [...argumentFor].find(([earlier]) => earlier.every((value, j) => value === values[j])) ?? [];
    if (!known) for (const [j, value] of values.entries()) passed[j].push(value);
    const argument = known ?? leader.block.addArgument(use.value.type, use.owner.loc);
    argumentFor.set(values, argument);
    use.set(argument);
  }
  for (const [j, { block }] of twins.entries()) {
    for (const edge of usesOf<Block>(block)) {
      const branch = BranchLike.of(edge.owner);
      branch?.setOperandsFor(edge.index, [...branch.operandsFor(edge.index), ...passed[j]]);
      edge.set(leader.block);
    }
  }
  for (const { block } of twins.slice(1)) rewriter.eraseBlock(block);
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
    if (twins.length < 2 || loops) continue;
    merge(twins, rewriter);
    changed = true;
  }
  return changed;
}
