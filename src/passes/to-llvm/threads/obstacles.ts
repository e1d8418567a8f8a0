// What keeps a parallel loop on one thread: whatever would show the order of its iterations, or needs the caller's thread.
import * as checked from "../../../dialects/checked/index.ts";
import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { type Operation, ownEffects, SKIP, type SymbolTables, symbolName } from "../../../ir/index.ts";
import { type DataLayout, sizeOf } from "../../../target/index.ts";

/** An op that must not run on other threads. `reason` completes "because ...". */
export interface Obstacle {
  readonly op: Operation;
  readonly reason: string;
}

/** The bytes that an iteration may take of a worker's stack, which can be as small as 2 MiB. */
const MOST_STACK = 3 << 19;
const DEEPEST_CALLS = 64;

/** Finds obstacles, and looks at each function once. */
export class Obstacles {
  /** For each function, its obstacle or else the stack that it takes. */
  private readonly functions = new Map<Operation, Obstacle | number>();

  constructor(
    private readonly symbols: SymbolTables,
    private readonly dataLayout: DataLayout,
  ) {}

  /** The first obstacle inside `root`, or in a function that it calls. */
  in(root: Operation): Obstacle | undefined {
    const outcome = this.examineBody(root, 0);
    return typeof outcome === "number" ? undefined : outcome;
  }

  private examineBody(root: Operation, depth: number): Obstacle | number {
    let stack = 0;
    let found: Obstacle | undefined;
    root.regions[0].walk((op) => {
      if (found) return SKIP;
      const outcome = this.examine(op, depth);
      if (typeof outcome !== "number") found = outcome;
      else stack += outcome;
      if (stack > MOST_STACK) found = { op, reason: "it may need more stack than a thread has" };
      return undefined;
    });
    return found ?? stack;
  }

  private examine(op: Operation, depth: number): Obstacle | number {
    const call = func.CallOp.match(op);
    if (call) return this.examineCall(op, call.callee, depth);
    const buffer = memref.AllocaOp.match(op)?.memref.type;
    if (buffer)
      return buffer.hasStaticShape ? buffer.elementCount * sizeOf(buffer.elementType, this.dataLayout) : Infinity;
    if (op.info === llvm.AllocaOp) return Infinity;
    // The runtime reports the fault that one thread would have met first.
    if (op.info.dialect === checked.dialect) return 0;
    // Their order shows in floats and in the old values, and threads that contend for an element are slower than one.
    if (op.info === memref.AtomicRMWOp || op.info === memref.GenericAtomicRMWOp)
      return { op, reason: "it updates memory atomically" };
    const isContained = ownEffects(op)?.every(({ kind, value }) => value !== undefined || kind === "read");
    return isContained ? 0 : { op, reason: `the effects of '${op.name}' must keep their order` };
  }

  private examineCall(op: Operation, name: string, depth: number): Obstacle | number {
    const callee = func.FuncOp.match(this.symbols.lookup(op, name));
    if (!callee || callee.body.isEmpty)
      return { op, reason: `it calls ${symbolName(name)}, whose effects are unknown` };
    const known = this.functions.get(callee.op);
    if (known !== undefined) return known;
    if (depth === DEEPEST_CALLS) return Infinity;
    // A recursive call finds this entry.
    this.functions.set(callee.op, Infinity);
    const outcome = this.examineBody(callee.op, depth + 1);
    this.functions.set(callee.op, outcome);
    return outcome;
  }
}
