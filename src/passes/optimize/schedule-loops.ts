import * as scf from "../../dialects/scf/index.ts";
import { noteAt, type Operation, SKIP, SymbolTables, Trait, type Value } from "../../ir/index.ts";
import type { Target } from "../../target/index.ts";
import { Dependences } from "../analysis/loops/dependence.ts";
import { LoopNest } from "../analysis/loops/extract.ts";
import { accessesIn, type Loop, loopsIn, type Node } from "../analysis/loops/nest.ts";
import {
  booleanOption,
  choiceOption,
  integerOption,
  listOption,
  type OptionValues,
  targetOption,
} from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { SharingBuilder } from "../simplify/sharing-builder.ts";
import { Copy } from "./emit/copy.ts";
import { buildGuard, hasKnownExtent, withUnitStride } from "./emit/guard.ts";
import { LoopEmitter } from "./emit/loops.ts";
import { eraseUnreadConstants } from "./emit/memory.ts";
import { isLargeAndSafe } from "./emit/size-test.ts";
import { explainNest, remark } from "./explain.ts";
import { buildNest } from "./outline-nests.ts";
import { TRANSFORMATIONS, type Transformation } from "./schedule/machine.ts";
import { planNest } from "./schedule/planner.ts";
import type { Planning } from "./schedule/planning.ts";

/** The options of `schedule-loops`. */
export const scheduleOptions = {
  only: listOption(choiceOption(`Do just these of ${TRANSFORMATIONS.join(", ")}.`, TRANSFORMATIONS)),
  target: targetOption,
  threads: booleanOption("Turn large independent loops into scf.parallel.", true),
  vectorSize: integerOption("The bytes in a vector register: 16, 32 or 64; 0 for the target's.", 0),
  vectorRegisters: integerOption("The number of vector registers; 0 for the target's.", 0),
  l1Size: integerOption("The bytes in the first level of the data cache; 0 for the target's.", 0),
  l2Size: integerOption("The bytes in the second level of the cache; 0 for the target's.", 0),
  skipSmall: booleanOption("Run a nest as it was written when it turns out to have few iterations.", true),
  explain: booleanOption("Remark on each loop what was done, or why nothing was."),
};

type Options = OptionValues<typeof scheduleOptions>;

/** The transformations that the options leave to the optimiser. */
export function allowedBy({ only, threads, target }: Options): ReadonlySet<Transformation> {
  const chosen = only.length > 0 ? only : TRANSFORMATIONS;
  return new Set(chosen.filter((each) => each !== "parallelize" || (threads && target.hasThreads)));
}

/** The target, with the sizes that the options give in place of its own. */
export function machineOf({ target, ...given }: Options): Target {
  return {
    ...target,
    vectorSize: given.vectorSize || target.vectorSize,
    vectorRegisters: given.vectorRegisters || target.vectorRegisters,
    l1Size: given.l1Size || target.l1Size,
    l2Size: given.l2Size || target.l2Size,
  };
}

/** Puts `schedule` in the place of the nest, which stays as the fallback if there is anything to test at run time. */
function replaceNest(
  root: Loop,
  schedule: readonly Node[],
  planning: Planning,
  { skipSmall, target: { dataLayout } }: Options,
): ReadonlySet<Value> {
  const { op } = planning.nest;
  const b = new SharingBuilder(op);
  const emitter = new LoopEmitter(b, planning);
  const accesses = accessesIn([root]);
  const emit = (): Value[] => {
    const copy = new Copy();
    for (const memref of new Set(accesses.map((access) => access.memref)))
      copy.define(memref, withUnitStride(b, memref));
    emitter.emit(schedule, { path: [], copies: [copy] });
    return op.results.map((result) => copy.lookup(result) ?? result);
  };
  const condition = skipSmall
    ? isLargeAndSafe(b, root, schedule, emitter.bounds, dataLayout)
    : buildGuard(b, accesses, dataLayout);
  const asWritten = (): readonly Value[] => b.clone(op).results;
  // A call in place fails the guard, and LLVM would still put a plain loop on vectors.
  const isCold = loopsIn(schedule).some(
    ({ strip, isSerial, copies, lanes }) => strip || isSerial || (copies > 1 && lanes === 1),
  );
  const fallback = isCold ? () => buildNest(b, asWritten, true) : asWritten;
  const build = (): readonly Value[] => (condition ? scf.buildIf(b, condition, emit, fallback).results : emit());
  const results = op.parentOp?.hasTrait(Trait.IsolatedFromAbove) ? buildNest(b, build) : build();
  for (const result of op.results) result.replaceAllUsesWith(results[result.index]);
  op.erase();
  return emitter.promoting;
}

/** Optimises the nest at `op` as a whole, if it can be analysed. Tells whether the loops inside have been dealt with. */
function scheduleNest(op: Operation, options: Options, symbols: SymbolTables | undefined): boolean {
  const analysis = LoopNest.of(op);
  const opaque =
    "root" in analysis ? accessesIn([analysis.root]).find((access) => !hasKnownExtent(access.memref)) : undefined;
  if (!("root" in analysis) || opaque) {
    const { op: culprit, reason } =
      "root" in analysis ? { op: opaque?.op ?? op, reason: `it accesses a ${opaque?.memref.type}` } : analysis;
    if (options.explain)
      op.context.report(
        remark(
          op,
          `loop left as it is, because ${reason}`,
          ...(culprit === op ? [] : [noteAt(culprit.loc, "that is here")]),
        ),
      );
    return false;
  }
  const { nest, root } = analysis;
  const planning = {
    nest,
    dependences: new Dependences(),
    machine: machineOf(options),
    allowed: allowedBy(options),
    symbols,
  };
  const schedule = planNest(root, planning);
  const explain = (promoting: ReadonlySet<Value>): void => {
    if (options.explain) explainNest(root, schedule, planning, promoting).forEach(op.context.report);
  };
  explain(typeof schedule === "string" ? new Set() : replaceNest(root, schedule, planning, options));
  return true;
}

export const scheduleLoops = definePass("schedule-loops", {
  summary:
    "Distributes, interchanges, tiles, unrolls, vectorises and parallelises scf loop nests, without changing any result.",
  options: scheduleOptions,
  run(root, options) {
    const symbols = root.hasTrait(Trait.SymbolTable) ? new SymbolTables() : undefined;
    root.walk((op) =>
      (op.info === scf.ForOp || op.info === scf.ParallelOp) && scheduleNest(op, options, symbols) ? SKIP : undefined,
    );
    if (symbols) eraseUnreadConstants(root);
  },
});
