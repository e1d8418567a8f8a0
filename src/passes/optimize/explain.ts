import { count, type Diagnostic, noteAt, type Operation, type Value } from "../../ir/index.ts";
import type { Conflict } from "../analysis/loops/dependence.ts";
import { countersOf, isLoop, type Loop, loopsIn, type Node } from "../analysis/loops/nest.ts";
import { whyNotOnVectors } from "./schedule/lanes.ts";
import type { Planning } from "./schedule/planning.ts";

/** A remark at a loop. */
export function remark(loop: Operation, message: string, ...notes: Diagnostic[]): Diagnostic {
  return { severity: "remark", location: loop.loc, message, notes };
}

/** A loop, and the counters of the loops around it. */
interface Placed {
  readonly loop: Loop;
  readonly outer: readonly Value[];
}

/** The loops of a tree, but for those that only fill a buffer. */
function placed(nodes: readonly Node[], outer: readonly Value[] = []): Placed[] {
  const inside = (loop: Loop): Placed[] =>
    placed(loop.buffers ? loop.body.slice(-1) : loop.body, [...outer, loop.counter]);
  return nodes.filter(isLoop).flatMap((loop) => [{ loop, outer }, ...inside(loop)]);
}

function actions(
  { loop, outer }: Placed,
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
    heirs.some((heir) => heir.outer.filter((counter) => original.includes(counter)).length !== outer.length) &&
      "interchanged",
    ...tiles.flatMap((tile) => [
      tile.step > stripWidth && `tiled by ${tile.step}`,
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

/** Says for each loop of a nest what `schedule` does with it, or why nothing. `schedule` is the reason if there is none. */
export function explainNest(
  root: Loop,
  schedule: readonly Node[] | string,
  planning: Planning,
  promoting: ReadonlySet<Value>,
): Diagnostic[] {
  return placed([root]).map((place) => {
    const { loop, outer } = place;
    const subject = `loop at depth ${outer.length + 1}`;
    const done = typeof schedule === "string" ? [] : actions(place, root, schedule, promoting);
    if (done.length > 0) return remark(loop.source, `${subject}: ${done.join(", ")}`);
    const conflict = planning.dependences.carriedBy(loop, outer);
    const sequential = conflict
      ? "its iterations depend on each other"
      : loop.carried.length > 0
        ? "it carries a value from one iteration to the next"
        : undefined;
    const reason =
      sequential ??
      whyNotOnVectors(loop, planning.nest) ??
      (typeof schedule === "string" ? schedule : "the other loops gain more");
    return remark(
      loop.source,
      `${subject}: left as it is, because ${reason}`,
      ...(conflict ? conflictNotes(conflict) : []),
    );
  });
}
