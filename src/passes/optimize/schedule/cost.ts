// Guesses the cycles that a nest takes. The figures are rough, and only the ranking of schedules rests on them.

import * as arith from "../../../dialects/arith/index.ts";
import * as math from "../../../dialects/math/index.ts";
import { FloatType, type Operation, type OpInfo, type Value } from "../../../ir/index.ts";
import { sizeOf, type Target } from "../../../target/index.ts";
import type { Dependences } from "../../analysis/loops/dependence.ts";
import {
  type Access,
  accessesIn,
  type Computation,
  inputsOf,
  isLoop,
  type Loop,
  type Node,
  realCounters,
  sameElement,
  stepsIn,
  variesWith,
} from "../../analysis/loops/nest.ts";
import { spreadOf, stepOf } from "./lanes.ts";

const LINE_SIZE = 64;
const CYCLES = {
  /** To start a loop and to mispredict its end. */
  loopEntry: 10,
  /** LLVM's own vector loops test for overlap first, and end in a scalar loop. */
  checkedLoopEntry: 50,
  /** To find out whether a loop of one iteration at most has it. */
  clipping: 3,
  iteration: 0.5,
  load: 0.5,
  store: 1,
  /** Stores that take turns among rows cannot be merged on their way into the cache. */
  storeAmongRows: 1.5,
  /** To move one element into or out of a vector. */
  lane: 1.2,
  shuffle: 1,
  storeToLoad: 5,
  /** To bring in a line that is in L2, or further away; and at least, to step to a row that no prefetcher expects. */
  nearLine: 2,
  farLine: 6,
  newRow: 12,
};
/** The processor overlaps the ends of loops that are no longer than this. */
const SHORT_LOOP = 32;
/** This many rows stay in the cache and the TLB together. */
const FEW_ROWS = 64;

const SLOW_OPS = new Set<OpInfo>([arith.DivFOp, math.SqrtOp, math.RsqrtOp]);
const SCALAR_OPS = new Set<OpInfo>([arith.DivSIOp, arith.DivUIOp, arith.RemSIOp, arith.RemUIOp, arith.RemFOp]);
const CHEAP_MATH = new Set<OpInfo>([math.AbsFOp, math.AbsIOp, math.CopySignOp, math.FmaOp, math.FloorOp, math.CeilOp]);

/** The cycles between two such ops, and until the result of one. */
function timing(op: Operation, lanes: number): [issue: number, latency: number] {
  if (SLOW_OPS.has(op.info)) return [Math.max(4, 1.5 * lanes), 15];
  if (SCALAR_OPS.has(op.info) || (op.info.dialect === math.dialect && !CHEAP_MATH.has(op.info)))
    return [20 * lanes, 40];
  return [0.5, op.results[0]?.type instanceof FloatType ? 4 : 1];
}

const product = (numbers: readonly number[]): number => numbers.reduce((a, b) => a * b, 1);
const sum = (numbers: readonly number[]): number => numbers.reduce((a, b) => a + b, 0);
const rounds = (loop: Loop): number => Math.ceil(loop.trips / (loop.copies * loop.lanes));
const moves = (access: Access, loop: Loop): boolean => variesWith(access, [loop.tileOf ?? loop.counter]);

/** Whether `loop`, which moves an access, does so along its rows and in small steps. */
function followsRows(access: Access, loop: Loop): boolean {
  return spreadOf(access, loop.tileOf ?? loop.counter) !== "scattered";
}

/** Whether `access` is a store that streams along several rows at once, because a loop further out is jammed. */
function takesTurnsAmongRows(access: Access, path: readonly Loop[]): boolean {
  const innermost = path[path.length - 1];
  if (access.kind !== "store" || spreadOf(access, innermost.counter) !== "contiguous") return false;
  return path.some((loop) => loop !== innermost && loop.copies > 1 && moves(access, loop));
}

/** The cost of nests, as we would emit them or, with `asWritten`, as LLVM compiles them by itself. */
export class CostModel {
  constructor(
    private readonly machine: Target,
    private readonly dependences: Dependences,
    private readonly asWritten = false,
  ) {}

  /** The cycles for one run of `nodes`, inside the loops `path`. */
  of(nodes: readonly Node[], path: readonly Loop[]): number {
    return sum(nodes.filter(isLoop).map((loop) => this.loop(loop, path)));
  }

  private loop(loop: Loop, outer: readonly Loop[]): number {
    const path = [...outer, loop];
    const steps = stepsIn(loop.body.filter((node) => !isLoop(node)));
    const accesses = accessesIn(loop.body.filter((node) => !isLoop(node)));
    const distinct = accesses.filter(
      (access, i) => !accesses.slice(0, i).some((other) => this.sharesLines(access, other)),
    );
    const lanes = product(path.map((each) => each.lanes));
    const arithmetic =
      sum(steps.map(({ kind, op }) => (kind === "computation" ? timing(op, lanes)[0] : 0))) *
      product(path.map((each) => each.copies));
    const issue = Math.max(arithmetic, sum(accesses.map((access) => this.issue(access, path))));
    const latency = this.recurrence(loop, outer, steps) * Math.min(1, loop.trips / SHORT_LOOP);
    const traffic = sum(distinct.map((access) => this.traffic(access, path)));
    const entry =
      this.asWritten && loop.lanes > 1
        ? CYCLES.checkedLoopEntry
        : CYCLES.loopEntry * Math.min(1, (rounds(loop) - 1) / 8);
    const clipping = loop.trips === 1 && loop.lower.length > 1 ? CYCLES.clipping : 0;
    return (
      entry +
      clipping +
      rounds(loop) * (Math.max(issue + CYCLES.iteration, latency) + traffic + this.of(loop.body, path))
    );
  }

  private sharesLines(a: Access, b: Access): boolean {
    return (
      a.memref === b.memref &&
      a.subscripts.every((subscript, i) => subscript && b.subscripts[i]?.isParallelTo(subscript))
    );
  }

  /** How often an access really happens in one round of the innermost loop: not once per copy, nor in loops that leave it in a register. */
  private frequency(access: Access, path: readonly Loop[]): number {
    const still = this.asWritten ? [] : path.slice(path.findLastIndex((loop) => moves(access, loop)) + 1);
    return product(path.map((loop) => (moves(access, loop) ? loop.copies : 1))) / product(still.map(rounds));
  }

  private issue(access: Access, path: readonly Loop[]): number {
    const vector = path.find((loop) => loop.lanes > 1);
    if (vector === path.at(-1) && takesTurnsAmongRows(access, path))
      return this.frequency(access, path) * CYCLES.storeAmongRows;
    return this.frequency(access, path) * (vector ? this.onLanes(access, vector) : CYCLES[access.kind]);
  }

  private onLanes(access: Access, { counter, lanes }: Loop): number {
    const spread = spreadOf(access, counter);
    if (spread === "uniform" || spread === "contiguous") return CYCLES[access.kind];
    // LLVM lets the accesses that fill each other's gaps share their vectors.
    const vectors = this.asWritten ? 1 : Math.abs(stepOf(access, counter) ?? 1);
    const isShuffled = spread === "strided" && (access.kind === "load" || vectors === 1);
    return isShuffled ? vectors * (CYCLES[access.kind] + CYCLES.shuffle) : lanes * CYCLES.lane;
  }

  /** The cycles to bring in one line, going by how much the access touches before it comes back to the same place. */
  private lineCost(access: Access, path: readonly Loop[], deepest: number): number {
    const { l1Size, l2Size } = this.machine;
    const repeating = path.slice(0, deepest).findLastIndex((loop) => !moves(access, loop) && rounds(loop) > 1);
    const footprint =
      sizeOf(access.value.type, this.machine.dataLayout) *
      product(path.slice(repeating + 1).map((loop) => (moves(access, loop) ? loop.trips : 1)));
    const whole = access.memref.type.hasStaticShape
      ? access.memref.type.elementCount * sizeOf(access.value.type, this.machine.dataLayout)
      : Infinity;
    const bytes = Math.min(whole, repeating < 0 ? Infinity : footprint);
    return bytes <= l1Size ? 0 : bytes <= l2Size / 2 ? CYCLES.nearLine : CYCLES.farLine;
  }

  private traffic(access: Access, path: readonly Loop[]): number {
    const deepest = path.findLastIndex((loop) => moves(access, loop) && rounds(loop) > 1);
    const lineCost = deepest < 0 ? 0 : this.lineCost(access, path, deepest);
    if (lineCost === 0) return 0;
    const bytes =
      sizeOf(access.value.type, this.machine.dataLayout) *
      product(path.map((loop) => (moves(access, loop) ? loop.lanes : 1)));
    const streaming = (bytes / LINE_SIZE) * lineCost;
    const walker = path.findLastIndex(
      (loop) => moves(access, loop) && loop.trips * (loop.tileOf ? loop.step : 1) > FEW_ROWS,
    );
    if (walker < 0 || followsRows(access, path[walker])) return this.frequency(access, path) * streaming;
    // The access goes down a column, and takes `run` bytes from each row on its way.
    const along = (loop: Loop, depth: number): number =>
      !moves(access, loop) || !followsRows(access, loop)
        ? 1
        : depth > walker && !loop.tileOf
          ? loop.trips
          : loop.copies * loop.lanes;
    const run = sizeOf(access.value.type, this.machine.dataLayout) * product(path.map(along));
    return this.frequency(access, path) * Math.max(1.5 * streaming, (bytes / run) * CYCLES.newRow);
  }

  /** The longest chain of ops that each iteration must wait for from the one before. */
  private recurrence(loop: Loop, outer: readonly Loop[], steps: readonly (Access | Computation)[]): number {
    if (this.dependences.isParallel(loop, realCounters(outer))) return 0;
    const stores = steps.filter((step): step is Access => step.kind === "store");
    const ready = new Map<Value, number>(loop.carried.map(({ argument }) => [argument, 0]));
    for (const step of steps) {
      if (step.kind === "computation") {
        const start = Math.max(...inputsOf(step.op).map((input) => ready.get(input) ?? -Infinity));
        for (const result of step.op.results) ready.set(result, start + timing(step.op, 1)[1]);
      } else if (
        step.kind === "load" &&
        this.dependences.find(
          stores,
          [step],
          [...outer.map((each) => [each.counter, "="] as const), [loop.counter, "<"]],
        )
      ) {
        const isAccumulator = !variesWith(step, [loop.counter]) && stores.some((store) => sameElement(store, step));
        ready.set(step.value, isAccumulator ? Number(this.asWritten) : CYCLES.storeToLoad);
      }
    }
    const ends = [...stores.map(({ value }) => value), ...loop.carried.map(({ next }) => next)];
    return Math.max(0, ...ends.map((value) => ready.get(value) ?? 0));
  }
}
