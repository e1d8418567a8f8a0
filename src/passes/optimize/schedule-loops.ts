import * as scf from "../../dialects/scf/index.ts";
import { Builder, noteAt, type Operation, SKIP, type Value } from "../../ir/index.ts";
import { Dependences } from "../analysis/loops/dependence.ts";
import { LoopNest } from "../analysis/loops/extract.ts";
import { accessesIn, type Loop, type Node } from "../analysis/loops/nest.ts";
import { booleanOption, choiceOption, integerOption, listOption, type OptionValues } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { Copy } from "./emit/copy.ts";
import { Guard, hasKnownExtent, withUnitStride } from "./emit/guard.ts";
import { LoopEmitter } from "./emit/loops.ts";
import { isLargeAndSafe } from "./emit/size-test.ts";
import { explainNest, remark } from "./explain.ts";
import { TRANSFORMATIONS } from "./schedule/machine.ts";
import { planNest } from "./schedule/planner.ts";
import type { Planning } from "./schedule/register-tiles.ts";

/** The options of `schedule-loops`. */
export const scheduleOptions = {
  only: listOption(choiceOption(`Do just these of ${TRANSFORMATIONS.join(", ")}.`, TRANSFORMATIONS)),
  threads: booleanOption("Turn large independent loops into scf.parallel.", true),
  vectorSize: integerOption("The bytes in a vector register: 16, 32 or 64.", 32),
  vectorRegisters: integerOption("The number of vector registers.", 16),
  l1Size: integerOption("The bytes in the first level of the data cache.", 32 << 10),
  l2Size: integerOption("The bytes in the second level of the cache.", 512 << 10),
  skipSmall: booleanOption("Run a nest as it was written when it turns out to have few iterations.", true),
  explain: booleanOption("Remark on each loop what was done, or why nothing was."),
};

type Options = OptionValues<typeof scheduleOptions>;

/** Puts `schedule` in the place of the nest, which stays as the fallback if there is anything to test at run time. */
function replaceNest(
  root: Loop,
  schedule: readonly Node[],
  planning: Planning,
  skipSmall: boolean,
): ReadonlySet<Value> {
  const { op } = planning.nest;
  const b = Builder.before(op);
  const emitter = new LoopEmitter(b, planning);
  const accesses = accessesIn([root]);
  const emit = (): Value[] => {
    const copy = new Copy();
    for (const memref of new Set(accesses.map((access) => access.memref)))
      copy.define(memref, withUnitStride(b, memref));
    emitter.emit(schedule, { path: [], copies: [copy] });
    return op.results.map((result) => copy.lookup(result) ?? result);
  };
  const condition = skipSmall ? isLargeAndSafe(b, root, schedule, emitter) : new Guard(b).condition(accesses);
  const results = condition ? scf.buildIf(b, condition, emit, () => b.clone(op).results).results : emit();
  for (const result of op.results) result.replaceAllUsesWith(results[result.index]);
  op.erase();
  return emitter.promoting;
}

/** Optimises the nest at `op` as a whole, if it can be analysed. Tells whether the loops inside have been dealt with. */
function scheduleNest(op: Operation, options: Options): boolean {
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
  const allowed = new Set(options.only.length > 0 ? options.only : TRANSFORMATIONS);
  if (!options.threads) allowed.delete("parallelize");
  const planning = { nest, dependences: new Dependences(), machine: options, allowed };
  const schedule = planNest(root, planning);
  const explain = (promoting: ReadonlySet<Value>): void => {
    if (options.explain) explainNest(root, schedule, planning, promoting).forEach(op.context.report);
  };
  explain(typeof schedule === "string" ? new Set() : replaceNest(root, schedule, planning, options.skipSmall));
  return true;
}

export const scheduleLoops = definePass("schedule-loops", {
  summary:
    "Distributes, interchanges, tiles, unrolls, vectorises and parallelises scf loop nests, without changing any result.",
  options: scheduleOptions,
  run(root, options) {
    root.walk((op) =>
      (op.info === scf.ForOp || op.info === scf.ParallelOp) && scheduleNest(op, options) ? SKIP : undefined,
    );
  },
});
