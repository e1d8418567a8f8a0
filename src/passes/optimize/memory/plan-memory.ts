import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { Builder, count, type Operation, SymbolTables, symbolName, type Value } from "../../../ir/index.ts";
import { CallGraph, type Func } from "../../analysis/calls.ts";
import { EscapeAnalysis } from "../../analysis/escape.ts";
import { frameOf } from "../../analysis/liveness.ts";
import { booleanOption, integerOption, type OptionValues, targetOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { builderAtEntry, heapArena, keptArena } from "./arena.ts";
import { assignOffsets } from "./offsets.ts";
import { type Temporary, temporariesOf } from "./temporaries.ts";

/** The most bytes that we add to the stack along any chain of calls. */
const MOST_STACK = 64 << 10;
/** `malloc` recycles less than this by itself. */
const LEAST_KEPT = 64 << 10;
/** The most bytes in all of a module's kept arenas. Code reaches its globals by 32-bit distances. */
const MOST_KEPT = 512 << 20;
/** A cache line, and the widest vector. */
const LINE = 64;

const options = {
  report: booleanOption("Remark on the bytes before and after, for each function.", true),
  alignToLines: booleanOption("Start each buffer at a multiple of 64 bytes."),
  stackLimit: integerOption("The most bytes in a buffer that goes on the stack instead.", 0),
  keepArenas: booleanOption("Keep a large arena from one call to the next, in a global."),
  target: targetOption,
};

type Options = OptionValues<typeof options>;

/** What levels 2 and 3 ask of `plan-memory`. */
export const PLAN_FOR_SPEED = { report: false, alignToLines: true, stackLimit: 4096, keepArenas: true } as const;

function replace({ allocation, deallocations }: Temporary, buffer: Value): void {
  allocation.memref.replaceAllUsesWith(buffer);
  for (const op of [...deallocations, allocation.op]) op.erase();
}

/** The functions that a parallel loop calls, directly or through others. */
function calledInParallel(graph: CallGraph): ReadonlySet<Operation | undefined> {
  const called = new Set<Operation | undefined>();
  for (const caller of graph.components.flat().reverse()) {
    for (const call of graph.callsIn(caller))
      if (called.has(caller.op) || frameOf(call) !== caller.body) called.add(graph.calleeOf(call)?.op);
  }
  return called;
}

/** Plans the functions of a module, callees first. */
class MemoryPlanner {
  private readonly symbols = new SymbolTables();
  private readonly graph: CallGraph;
  private readonly concurrent: ReadonlySet<Operation | undefined>;
  /** What we have added to the stack of each function, with its callees. */
  private readonly stacks = new Map<Operation | undefined, number>();
  private kept = 0;

  constructor(
    module: Operation,
    private readonly options: Options,
  ) {
    this.graph = new CallGraph(module, this.symbols);
    this.concurrent = calledInParallel(this.graph);
  }

  run(): void {
    const { alignToLines, target } = this.options;
    const escapes = new EscapeAnalysis(this.graph);
    for (const owner of this.graph.components.flat()) {
      const temporaries = temporariesOf(owner, escapes, target.dataLayout).map((temporary) =>
        alignToLines ? { ...temporary, alignment: Math.max(temporary.alignment, LINE) } : temporary,
      );
      this.fillArena(owner, this.fillStack(owner, temporaries));
    }
  }

  /** Gives those that do not fit. */
  private fillStack(owner: Func, temporaries: readonly Temporary[]): readonly Temporary[] {
    const { graph, stacks, options } = this;
    if (options.stackLimit === 0 || graph.isRecursive(owner) || graph.isAddressTaken(owner)) return temporaries;
    let stack = graph
      .callsIn(owner)
      .reduce((most, call) => Math.max(most, stacks.get(graph.calleeOf(call)?.op) ?? 0), 0);
    const others: Temporary[] = [];
    for (const temporary of temporaries) {
      const { size, alignment, allocation } = temporary;
      if (size > options.stackLimit || stack + size + alignment > MOST_STACK) others.push(temporary);
      else {
        stack += size + alignment;
        const b = builderAtEntry(owner);
        b.loc = allocation.op.loc;
        replace(temporary, b.value(memref.AllocaOp, { memref: allocation.memref.type, alignment }));
      }
    }
    stacks.set(owner.op, stack);
    return others;
  }

  private fillArena(owner: Func, temporaries: readonly Temporary[]): void {
    const offsets = assignOffsets(temporaries);
    const size = [...offsets].reduce((end, [temporary, offset]) => Math.max(end, offset + temporary.size), 0);
    const room = { size, alignment: temporaries.reduce((most, { alignment }) => Math.max(most, alignment), 1) };
    // The atomic exchange would keep the loop that calls the function on one thread.
    const mayKeep = this.options.keepArenas && !this.concurrent.has(owner.op);
    const isKept = mayKeep && size >= LEAST_KEPT && this.kept + size <= MOST_KEPT;
    if ((!isKept && temporaries.length < 2) || size >= 2 ** (this.options.target.dataLayout.indexWidth - 1)) return;

    const source = isKept ? keptArena(owner, room, this.symbols) : heapArena(owner, room);
    if (isKept) this.kept += size;
    for (const [temporary, offset] of offsets) {
      const b = Builder.before(temporary.allocation.op);
      const result = temporary.allocation.memref.type;
      replace(temporary, b.value(memref.ViewOp, { source, byte_shift: arith.constantIndex(b, offset), result }));
    }
    const before = temporaries.reduce((total, temporary) => total + temporary.size, 0);
    const message = `${symbolName(owner.sym_name)}: ${count(temporaries.length, "buffer")} of ${before} bytes in all now share an arena of ${size} bytes`;
    if (this.options.report)
      owner.op.context.report({ severity: "remark", location: owner.op.loc, message, notes: [] });
  }
}

export const planMemory = definePass("plan-memory", {
  summary:
    "Packs each function's statically sized allocations that do not escape into one arena, where those that are never in use together share addresses.",
  options,
  anchor: "builtin.module",
  run: (module, options) => new MemoryPlanner(module, options).run(),
});
