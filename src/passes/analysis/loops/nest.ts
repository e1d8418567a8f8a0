// A loop nest as a tree of loops and statements. Transformations make new trees; the IR changes only when one is emitted.
import type { ReductionKind } from "../../../dialects/arith/index.ts";
import type { MemRefType, Operation, Value } from "../../../ir/index.ts";
import type { Constraints } from "../constraints.ts";
import { Linear } from "../linear.ts";

/** One load or store. */
export interface Access {
  readonly kind: "load" | "store";
  readonly op: Operation;
  readonly memref: Value<MemRefType>;
  readonly indices: readonly Value[];
  /** Each index in terms of loop counters and values from outside the nest, if it is linear. */
  readonly subscripts: readonly (Linear | undefined)[];
  /** What is loaded or stored. */
  readonly value: Value;
  /** The counters of the loops around it, and the values that they take. Reordering the loops changes neither. */
  readonly counters: readonly Value[];
  readonly domain: Constraints;
}

/** An op that is copied as it stands. It may have regions, with accesses inside. */
export interface Computation {
  readonly kind: "computation";
  readonly op: Operation;
  readonly accesses: readonly Access[];
}

/** Neighbouring ops that pass values to each other, and so stay together. */
export interface Statement {
  readonly kind: "statement";
  readonly steps: readonly (Access | Computation)[];
}

/** A value that a loop hands from one iteration to the next. */
export interface Carried {
  readonly initial: Value;
  readonly argument: Value;
  readonly next: Value;
  readonly result: Value;
}

/** A value, carried or stored, that a loop does nothing with but combine others into. */
export interface Total {
  readonly holder: Carried | Access;
  readonly kind: ReductionKind;
}

/** One way to run a strip. It fits if the strip has at least so many vectors or, when it is masked, at most so many. */
export interface StripForm {
  readonly copies: number;
  readonly isMasked: boolean;
}

/** A new constant that a loop reads. */
export interface Table {
  readonly buffer: Value<MemRefType>;
  bytes(): Uint8Array;
}

/** `for counter = max(lower) to min(upper)` */
export interface Loop {
  readonly kind: "loop";
  /** The loop in the input that this one stands for, or is a tile of. */
  readonly source: Operation;
  readonly counter: Value;
  readonly lower: readonly Linear[];
  readonly upper: readonly Linear[];
  readonly step: number;
  readonly carried: readonly Carried[];
  readonly body: readonly Node[];
  /** A guess at the number of iterations. */
  readonly trips: number;

  /** The loop runs only where these hold. */
  readonly guards?: Constraints;
  /** For a loop over tiles: the counter of the loop that runs within a tile. */
  readonly tileOf?: Value;
  /** `copies * lanes` iterations run in lockstep, as `copies` copies of the body on vectors of `lanes` elements. */
  readonly copies: number;
  readonly lanes: number;
  /** What the whole steps leave goes to single vectors of each of these widths in turn, and only then under a mask. */
  readonly tailLanes?: readonly number[];
  /** What a loop on vectors adds up in each lane. */
  readonly totals?: readonly Total[];
  /** Whether a last step that is cut short runs all its copies even so: the spare ones repeat the last, and store nothing. */
  readonly overhangs?: boolean;
  /** For a loop that takes one step at most: the counter's value in the first lane, and the first form that fits is run. */
  readonly strip?: { readonly origin: Value; readonly forms: readonly StripForm[] };
  /** Scratch memory for each iteration. It has room for whole vectors, as tables have. */
  readonly buffers?: readonly Value<MemRefType>[];
  readonly tables?: readonly Table[];
  /** The loop ends at the largest of its upper bounds, not at the smallest. */
  readonly runsToFurthest?: boolean;
  /** Its iterations must keep their order, whatever the dependences seem to allow. */
  readonly isSerial?: boolean;
  readonly isThreaded?: boolean;
}

export type Node = Loop | Statement;

export const isLoop = (node: Node): node is Loop => node.kind === "loop";
export const isLockstep = (loop: Loop): boolean => loop.copies * loop.lanes > 1;
export const countersOf = (loops: readonly Loop[]): Value[] => loops.map((loop) => loop.counter);
/** The counters of those loops that are not over tiles. */
export const realCounters = (loops: readonly Loop[]): Value[] => countersOf(loops.filter((loop) => !loop.tileOf));

/** The number of iterations of a loop that counts in ones between constants. */
export function extentOf({ lower, upper, step }: Loop): number | undefined {
  const isStatic = step === 1 && [lower, upper].every((bounds) => bounds.length === 1 && bounds[0].isConstant);
  return isStatic && upper[0].constant > lower[0].constant ? upper[0].constant - lower[0].constant : undefined;
}

/** The planner asks for lists of a tree's parts all the time, and `flatMap` is slow. */
function visit(nodes: readonly Node[], see: (node: Node) => void): void {
  for (const node of nodes) {
    see(node);
    if (isLoop(node)) visit(node.body, see);
  }
}

/** The loops among `nodes` and inside them, outermost first. */
export function loopsIn(nodes: readonly Node[]): Loop[] {
  const loops: Loop[] = [];
  visit(nodes, (node) => isLoop(node) && loops.push(node));
  return loops;
}

/** How deeply the loops among `nodes` are nested. */
export function heightOf(nodes: readonly Node[]): number {
  return Math.max(0, ...nodes.filter(isLoop).map((loop) => 1 + heightOf(loop.body)));
}

/** The steps of all statements among `nodes` and inside them, in order. */
export function stepsIn(nodes: readonly Node[]): (Access | Computation)[] {
  const steps: (Access | Computation)[] = [];
  visit(nodes, (node) => isLoop(node) || steps.push(...node.steps));
  return steps;
}

/** Every access among `nodes` and inside them, in order. */
export function accessesIn(nodes: readonly Node[]): Access[] {
  const accesses: Access[] = [];
  for (const step of stepsIn(nodes)) {
    if (step.kind === "computation") accesses.push(...step.accesses);
    else accesses.push(step);
  }
  return accesses;
}

/** The values that `op`, or an op inside it, uses and does not define. */
export function inputsOf(op: Operation): Value[] {
  const inputs: Value[] = [];
  op.walk((inner) => {
    for (const { value } of inner.operandUses) if (!op.contains(value.region?.parentOp)) inputs.push(value);
  });
  return inputs;
}

/** The values that the statements of `nodes` use, and those that their loops carry. */
export function valuesUsedIn(nodes: readonly Node[]): Value[] {
  const carried = loopsIn(nodes).flatMap((loop) => loop.carried.flatMap(({ initial, next }) => [initial, next]));
  return [...carried, ...stepsIn(nodes).flatMap(({ op }) => inputsOf(op))];
}

/** A copy of the tree with each access replaced. Those inside computations keep their ops, so only their domain may change. */
export function mapAccesses(nodes: readonly Node[], replace: (access: Access) => Access): Node[] {
  return nodes.map((node) => {
    if (isLoop(node)) return { ...node, body: mapAccesses(node.body, replace) };
    const steps = node.steps.map((step) =>
      step.kind === "computation" ? { ...step, accesses: step.accesses.map(replace) } : replace(step),
    );
    return { ...node, steps };
  });
}

/** `loop` and the loops inside it, for as long as each is all that the one before holds and `accept` takes it. */
export function perfectNest(loop: Loop, accept: (loop: Loop) => boolean): Loop[] {
  if (!accept(loop)) return [];
  const [only] = loop.body;
  return loop.body.length === 1 && isLoop(only) ? [loop, ...perfectNest(only, accept)] : [loop];
}

/** What a loop's bounds say about its counter. */
export function boundsOf({ counter, lower, upper }: Pick<Loop, "counter" | "lower" | "upper">): Linear[] {
  const variable = Linear.of(counter);
  return [...lower.map((bound) => variable.minus(bound)), ...upper.map((bound) => bound.minus(variable).minus(1))];
}

/** Whether a loop's bounds depend on any of these counters. */
export function boundsMention(loop: Loop, counters: readonly Value[]): boolean {
  return [...loop.lower, ...loop.upper, ...(loop.guards ?? [])].some((bound) => bound.mentions(counters));
}

/** Whether the address of an access may change with any of these counters. */
export function variesWith(access: Access, counters: readonly Value[]): boolean {
  return access.subscripts.some((subscript) => subscript?.mentions(counters) ?? true);
}

/** Whether two accesses name the same element whenever the counters are the same. */
export function sameElement(a: Access, b: Access): boolean {
  return a.memref === b.memref && a.subscripts.every((subscript, i) => subscript?.equals(b.subscripts[i]));
}
