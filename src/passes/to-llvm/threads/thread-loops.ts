import * as affine from "../../../dialects/affine/index.ts";
import * as func from "../../../dialects/func/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  Builder,
  isScalarType,
  isTriviallyDead,
  noteAt,
  type Operation,
  SKIP,
  SymbolTables,
  Trait,
  VectorType,
  type ViewOf,
} from "../../../ir/index.ts";
import { lowerAffine } from "../../expand/affine/lower-affine.ts";
import { scfForallToParallel } from "../../expand/scf/forall.ts";
import { booleanOption, integerOption, type OptionValues, targetOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import { remark } from "../../optimize/explain.ts";
import { LLVMTypeConverter } from "../type-converter.ts";
import { uncapturable } from "./captures.ts";
import { type Obstacle, Obstacles } from "./obstacles.ts";
import { type Outlining, outline } from "./outline.ts";
import { regroupableReductions } from "./reductions.ts";
import { WorkEstimate } from "./work.ts";

const threadOptions = {
  target: targetOption,
  threads: integerOption("The number of threads; 0 is one for each core of the machine that runs the code.", 0),
  leastWork: integerOption("The work, in scalar ops, below which a loop stays on the calling thread.", 1 << 19),
  explain: booleanOption("Remark on each parallel loop that must stay on one thread."),
};

/** Erases the dead ops from `last` back to, but without, `stop`. */
function sweepBack(last: Operation | undefined, stop: Operation | undefined): void {
  for (let op = last; op && op !== stop; ) {
    const previous: Operation | undefined = op.previous;
    if (isTriviallyDead(op)) op.erase();
    op = previous;
  }
}

/** Decides which loops of a module go on threads. */
class Threading {
  private readonly symbols = new SymbolTables();
  private readonly obstacles: Obstacles;
  private readonly calleeWork = new Map<Operation, Mixed>();

  constructor(
    private readonly converter: LLVMTypeConverter,
    private readonly options: OptionValues<typeof threadOptions>,
  ) {
    this.obstacles = new Obstacles(this.symbols, converter.dataLayout);
  }

  /** How to outline `loop`, with its estimate of work already built, or why not to. */
  plan(loop: ViewOf<typeof scf.ParallelOp>): Outlining | Obstacle {
    const { converter, symbols, options } = this;
    const { op } = loop;
    const caller = func.FuncOp.match(op.findAncestor((ancestor) => ancestor.hasTrait(Trait.IsolatedFromAbove)));
    const table = symbols.around(op);
    if (!caller || !table) return { op, reason: "it is not in a 'func.func'" };
    const obstacle = this.obstacles.in(op);
    if (obstacle) return obstacle;
    const reductions = regroupableReductions(loop);
    if (!reductions || !loop.results.every(({ type }) => isScalarType(type) || type instanceof VectorType))
      return { op: scf.terminatorOf(loop.region), reason: "its reduction may give another result in another order" };
    const stuck = uncapturable(op, converter);
    if (stuck) return { op, reason: `a ${stuck.type} cannot be handed to another thread` };

    const { previous } = op;
    const work = new WorkEstimate(Builder.before(op), op, symbols, this.calleeWork).of(op);
    sweepBack(typeof work === "number" ? op.previous : undefined, previous);
    if (typeof work === "number" && work < options.leastWork) return { op, reason: "it does too little work" };
    return { ...options, loop, reductions, caller, table, converter, work };
  }
}

/** Turns the other parallel loops into `scf.parallel`, and tells whether there is any. */
function normalizeParallelLoops(module: Operation): boolean {
  const kinds = new Set<unknown>();
  module.walk((op) => void (op.regions.length > 0 && kinds.add(op.info)));
  if (![scf.ForallOp, scf.ParallelOp, affine.AffineParallelOp].some((kind) => kinds.has(kind))) return false;
  if (kinds.has(scf.ForallOp)) scfForallToParallel().run(module);
  // What makes a value a valid affine symbol does not survive outlining.
  lowerAffine({ exact: true }).run(module);
  return true;
}

export const threadLoops = definePass("thread-loops", {
  summary: "Runs the outermost parallel loops on OpenMP's threads, whenever their work is large enough.",
  anchor: "builtin.module",
  options: threadOptions,
  run(module, options) {
    const { target, threads } = options;
    if (!target.hasThreads || threads === 1 || threads < 0 || !normalizeParallelLoops(module)) return;
    const threading = new Threading(new LLVMTypeConverter(module.context, { target }), options);
    // All are planned first, so that no loop sees a call of the runtime in a function that it calls.
    const outlinings: Outlining[] = [];
    module.walk((op) => {
      const loop = scf.ParallelOp.match(op);
      const plan = loop && threading.plan(loop);
      if (plan && "loop" in plan) {
        outlinings.push(plan);
        return SKIP;
      }
      if (plan && options.explain) {
        const notes = plan.op === op ? [] : [noteAt(plan.op.loc, "that is here")];
        op.context.report(remark(op, `parallel loop kept on one thread, because ${plan.reason}`, ...notes));
      }
      return undefined;
    });
    outlinings.forEach(outline);
  },
});
