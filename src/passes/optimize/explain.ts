import { count, type Diagnostic, noteAt, type Operation, type Value } from "../../ir/index.ts";
import type { Conflict } from "../analysis/loops/dependence.ts";
import { countersOf, isLoop, type Loop, loopsIn, type Node, stepsIn } from "../analysis/loops/nest.ts";
import { isApproximable } from "./approximate-math.ts";
import { whyNotOnVectors } from "./schedule/lanes.ts";
import type { Planning } from "./schedule/planning.ts";
import { hasOrderedTotals } from "./schedule/reductions.ts";

/** A remark at a loop. */
export function remark(loop: Operation, message: string, ...notes: Diagnostic[]): Diagnostic {
  return { severity: "remark", location: loop.loc, message, notes };
}

/** A loop, and the loops around it. */
interface Placed {
  readonly loop: Loop;
  readonly path: readonly Loop[];
}

/** The loops of a tree, but for those that only fill a buffer. */
function placed(nodes: readonly Node[], path: readonly Loop[] = []): Placed[] {
  const inside = (loop: Loop): Placed[] => placed(loop.buffers ? loop.body.slice(-1) : loop.body, [...path, loop]);
  return nodes.filter(isLoop).flatMap((loop) => [{ loop, path }, ...inside(loop)]);
}

function actions(
  { loop, path }: Placed,
  root: Loop,
  schedule: readonly Node[],
  promoting: ReadonlySet<Value>,
): string[] {
  const original = countersOf(loopsIn([root]));
  const heirs = placed(schedule).filter((heir) => heir.loop.counter === loop.counter);
  const isTile = ({ counter, tileOf, source }: Loop): boolean =>
    tileOf ? tileOf === loop.counter : source === loop.source && !original.includes(counter);
  const tiles = loopsIn(schedule).filter(isTile);
  const stripWidth = Math.max(0, ...heirs.map((heir) => (heir.loop.strip ? heir.loop.copies * heir.loop.lanes : 0)));
  const tables = loopsIn(schedule).flatMap((each) => each.tables ?? []).length;
  const lockstep = ({ lanes, copies, totals }: Loop): string | false =>
    lanes > 1
      ? `${totals ? "its totals in" : "vectorised with"} ${count(copies, "vector")} of ${lanes} lanes`
      : copies > 1 && `unrolled and jammed by ${copies}`;
  const descriptions = [
    heirs.length > 1 && `split into ${heirs.length} loops`,
    heirs.some((heir) => heir.path.filter(({ counter }) => original.includes(counter)).length !== path.length) &&
      "interchanged",
    heirs.some((heir) => heir.loop.isSerial) && "skewed",
    ...tiles.flatMap((tile) => [
      tile.step > Math.max(1, stripWidth) && `tiled by ${tile.step}`,
      tile.buffers && `${count(tile.buffers.length, "operand")} packed`,
    ]),
    heirs.some((heir) => heir.loop.strip) && tables > 0 && `${count(tables, "constant")} packed at compile time`,
    ...heirs.map((heir) => lockstep(heir.loop)),
    promoting.has(loop.counter) && "its invariant elements kept in registers",
    [...tiles, ...heirs.map((heir) => heir.loop)].some((heir) => heir.isThreaded) && "spread over threads",
  ];
  return [...new Set(descriptions.filter((description) => typeof description === "string"))];
}

function conflictNotes([first, second]: Conflict): Diagnostic[] {
  const verb = { load: "read", store: "write" };
  return [
    noteAt(first.op.loc, `an iteration may ${verb[first.kind]} an element here`),
    noteAt(second.op.loc, `and a later one may ${verb[second.kind]} it here`),
  ];
}

/** What keeps an innermost loop off vectors, if it is only that its results must not change. */
function needsFastMath(
  loop: Loop,
  isSequential: boolean,
  path: readonly Loop[],
  planning: Planning,
): string | undefined {
  if (loop.body.some(isLoop)) return undefined;
  if (isSequential)
    return hasOrderedTotals(loop, path, planning)
      ? "it adds up floats in order; fast math would vectorise it"
      : undefined;
  const call = stepsIn([loop]).find(({ op }) => isApproximable(op));
  return call && `'${call.op.name}' calls the C library for each element; fast math would vectorise it`;
}

/** Says for each loop of a nest what `schedule` does with it, or why nothing. `schedule` is the reason if there is none. */
export function explainNest(
  root: Loop,
  schedule: readonly Node[] | string,
  planning: Planning,
  promoting: ReadonlySet<Value>,
): Diagnostic[] {
  return placed([root]).map((place) => {
    const { loop, path } = place;
    const subject = `loop at depth ${path.length + 1}`;
    const done = typeof schedule === "string" ? [] : actions(place, root, schedule, promoting);
    if (done.length > 0) return remark(loop.source, `${subject}: ${done.join(", ")}`);
    const conflict = planning.dependences.carriedBy(loop, countersOf(path));
    const sequential = conflict
      ? "its iterations depend on each other"
      : loop.carried.length > 0
        ? "it carries a value from one iteration to the next"
        : undefined;
    const reason =
      needsFastMath(loop, sequential !== undefined, path, planning) ??
      sequential ??
      whyNotOnVectors(loop, planning.nest) ??
      (typeof schedule === "string" ? schedule : "no schedule that changes it promises to be faster");
    return remark(
      loop.source,
      `${subject}: left as it is, because ${reason}`,
      ...(conflict ? conflictNotes(conflict) : []),
    );
  });
}
