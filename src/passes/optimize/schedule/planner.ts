import * as scf from "../../../dialects/scf/index.ts";
import { IntegerType, LoopLike, type Value } from "../../../ir/index.ts";
import {
  accessesIn,
  boundsMention,
  heightOf,
  isLockstep,
  isLoop,
  type Loop,
  loopsIn,
  type Node,
  realCounters,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { needsGuard } from "../emit/guard.ts";
import { bandAt } from "./band.ts";
import { naturalContraction } from "./contraction.ts";
import { CostModel } from "./cost.ts";
import { distributeDeeply } from "./distribute.ts";
import { spreadOf, storesWithGaps, whyNotOnVectors } from "./lanes.ts";
import { NARROW_VECTOR_SIZE, withNarrowVectors } from "./machine.ts";
import { Band, type Planning } from "./planning.ts";
import { withTotalsInLanes } from "./reductions.ts";
import { arrangements } from "./register-tiles.ts";
import { timeTiles, wavefront } from "./skew.ts";
import { splitAtPivot, splitOffTriangles } from "./split.ts";
import { isThreaded, onThreads } from "./threads.ts";
import { liveRegisters } from "./tile-shape.ts";
import { onVectors, streaming } from "./vectors.ts";

/** A schedule must promise to be this much faster than a simpler one, because the cost model can be wrong. */
const MARGIN = 1.1;
/** Nests that take fewer cycles are left as they are. */
const LEAST_WORK = 2000;
/** Wide vectors slow the clock for everything, which does not pay where this share of the time goes to scalar loops. */
const MOSTLY_SCALAR = 0.4;
const TRIANGLE_SIZES = [8, 32];

function statementsIn(nodes: readonly Node[]): Node[] {
  return nodes.flatMap((node) => (isLoop(node) ? statementsIn(node.body) : [node]));
}

/** Searches for the cheapest schedule, from the outermost loop inwards. */
class Planner {
  private readonly costs: CostModel;

  constructor(private readonly planning: Planning) {
    this.costs = new CostModel(planning.machine, planning.dependences);
  }

  private planBody(loop: Loop, path: readonly Loop[], mayDistribute: boolean): Loop {
    return {
      ...loop,
      body: loop.body.flatMap((node) => (isLoop(node) ? this.plan(node, [...path, loop], mayDistribute) : [node])),
    };
  }

  /** The best that can be done with `loop` inside the loops `path`. */
  plan(loop: Loop, path: readonly Loop[], mayDistribute = true): Node[] {
    const band = path.some(isLockstep) ? [] : bandAt(loop);
    const natural = band.length > 0 && naturalContraction(new Band(this.planning, band, realCounters(path)));
    const plain = natural || (band.length > 0 && this.overTime(loop, path));
    if (plain) return [plain];
    let best: Node[] = [this.planBody(loop, path, mayDistribute)];
    let least = this.costs.of(best, path);
    for (const candidate of this.candidates(loop, path, mayDistribute)) {
      const cost = this.costs.of(candidate, path);
      if (cost * MARGIN < least) [best, least] = [candidate, cost];
    }
    return best;
  }

  /** Tiles over time, unless each step is large enough for threads, which gain more. */
  private overTime(loop: Loop, path: readonly Loop[]): Loop | undefined {
    const { planning } = this;
    const { allowed } = planning;
    if (!allowed.has("skew") || path.some(({ isSerial }) => isSerial)) return undefined;
    if (allowed.has("parallelize") && heightOf(loop.body) > 1) return undefined;
    return timeTiles(loop, realCounters(path), planning, (within, around) =>
      this.planBody(within, [...path, ...around], false),
    );
  }

  /** Other schedules than the one that leaves `loop` as it is, simplest first. */
  private *candidates(loop: Loop, path: readonly Loop[], mayDistribute: boolean): Iterable<Node[]> {
    const { allowed, dependences } = this.planning;
    const outer = realCounters(path);
    const totalling = withTotalsInLanes(loop, path, this.planning);
    if (totalling) yield [totalling];
    // Inside a jammed loop, only the innermost loops change: anything else would have to be proved against the jam.
    if (path.some(isLockstep)) {
      if (heightOf(loop.body) === 0) yield* this.vectorized(loop, outer);
      return;
    }
    yield* this.vectorized(loop, outer);
    yield* this.jammed(loop, path);
    const skewed = allowed.has("skew") && wavefront(loop, outer, this.planning);
    if (skewed) yield [skewed];
    const band = bandAt(loop);
    if (band.length > 1) for (const arranged of arrangements(new Band(this.planning, band, outer))) yield [arranged];
    if (!mayDistribute || !allowed.has("distribute")) return;
    for (const size of allowed.has("tile") ? TRIANGLE_SIZES : []) {
      const blocks = splitOffTriangles(loop, size, outer, dependences);
      if (blocks && blocks.body.length > 1) yield [this.planBody(blocks, path, false)];
    }
    for (const parts of [distributeDeeply(loop, outer, dependences), splitAtPivot(loop, outer, dependences) ?? []]) {
      if (loopsIn(parts).length > loopsIn([loop]).length) yield parts.flatMap((part) => this.plan(part, path, false));
    }
  }

  private *vectorized(loop: Loop, outer: readonly Value[]): Iterable<Node[]> {
    const { allowed, dependences, machine, nest } = this.planning;
    if (
      !allowed.has("vectorize") ||
      loop.step !== 1 ||
      loop.trips < 2 ||
      storesWithGaps(loop) ||
      whyNotOnVectors(loop, nest) ||
      !dependences.isParallel(loop, outer)
    )
      return;
    const { body } = loop;
    if (heightOf(body) === 0) yield [streaming(loop, body, machine)];
    else for (const vectors of [1, 2, 8 / liveRegisters(body)]) yield [onVectors(loop, body, machine, vectors)];
  }

  private *jammed(loop: Loop, path: readonly Loop[]): Iterable<Node[]> {
    const { allowed, dependences } = this.planning;
    if (!allowed.has("unroll-and-jam") || loop.step !== 1 || heightOf(loop.body) !== 1) return;
    if (loopsIn(loop.body).some((inner) => boundsMention(inner, [loop.counter]) || storesWithGaps(inner))) return;
    if (
      !dependences.mayInterleave(
        loop,
        realCounters(path),
        statementsIn(loop.body).map((statement) => accessesIn([statement])),
      )
    )
      return;
    for (const copies of [4, 8]) {
      if (copies <= loop.trips && copies * liveRegisters(loop.body) <= 16)
        yield [this.planBody({ ...loop, copies }, path, false)];
    }
  }
}

/** Whether an innermost loop does nothing but accumulate integers, whose order LLVM is free to change. */
function isIntegerReduction({ body, carried, counter }: Loop): boolean {
  const stores = accessesIn(body).filter(({ kind }) => kind === "store");
  const totals = [...stores.map(({ value }) => value), ...carried.map(({ next }) => next)];
  return !stores.some((store) => variesWith(store, [counter])) && totals.every((total) => total.is(IntegerType));
}

/** The nest with the innermost loops on vectors where LLVM would put them there by itself. */
function asLLVMWouldVectorize(loop: Loop, outer: readonly Value[], planning: Planning): Loop {
  const body = loop.body.map((node) =>
    isLoop(node) ? asLLVMWouldVectorize(node, [...outer, loop.counter], planning) : node,
  );
  const isSimple =
    heightOf(body) === 0 && accessesIn(body).every((access) => spreadOf(access, loop.counter) !== "scattered");
  const mayVectorize = isSimple && (isIntegerReduction(loop) || planning.dependences.isParallel(loop, outer));
  if (!mayVectorize || !planning.allowed.has("vectorize")) return { ...loop, body };
  return streaming(loop, body, withNarrowVectors(planning.machine));
}

function withoutVectorLoops(nodes: readonly Node[]): Node[] {
  return nodes.flatMap((node): Node[] => {
    if (!isLoop(node)) return [node];
    return node.lanes > 1 ? [] : [{ ...node, body: withoutVectorLoops(node.body) }];
  });
}

/** The best schedule for one thread. */
function planSerially(root: Loop, planning: Planning): Node[] {
  const { machine, dependences } = planning;
  const schedule = new Planner(planning).plan(root, []);
  const costs = new CostModel(machine, dependences);
  const isWide = machine.vectorSize > NARROW_VECTOR_SIZE && loopsIn(schedule).some((loop) => loop.lanes > 1);
  return isWide && costs.of(withoutVectorLoops(schedule), []) > MOSTLY_SCALAR * costs.of(schedule, [])
    ? planSerially(root, { ...planning, machine: withNarrowVectors(machine) })
    : schedule;
}

/** A better schedule for a nest than the one it has, or the reason why there is none. */
export function planNest(root: Loop, planning: Planning): Node[] | string {
  const { machine, dependences, allowed } = planning;
  const before = new CostModel(machine, dependences, true).of([asLLVMWouldVectorize(root, [], planning)], []);
  // Inside another loop, a small nest adds up; and without a guard it costs nothing to enter.
  const isFreeAndRepeated =
    root.source.findAncestor(({ info }) => LoopLike.isImplementedBy(info)) && !needsGuard(accessesIn([root]));
  if (before < (isFreeAndRepeated ? LEAST_WORK / 50 : LEAST_WORK)) return "it does too little work";
  const serial = planSerially(root, planning);
  // The cost model does not see what stays in the cache from one step of time to the next.
  const isFaster =
    loopsIn(serial).some(({ isSerial }) => isSerial) ||
    new CostModel(machine, dependences).of(serial, []) * MARGIN < before;
  const best = isFaster ? serial : [root];
  const schedule = allowed.has("parallelize") ? onThreads(best, [], planning) : best;
  if (isThreaded(schedule)) return schedule;
  if (allowed.has("parallelize") && root.source.info === scf.ParallelOp) return "it is better off on threads";
  return isFaster ? schedule : "nothing that is allowed would make it faster";
}
