import { count, type Diagnostic, noteAt, type Operation, type Value } from "../../ir/index.ts";
import type { Conflict } from "./analysis/dependence.ts";
import { whyNotOnVectors } from "./analysis/lanes.ts";
import { isLoop, type Loop, loopsIn, type Node } from "./analysis/nest.ts";
import type { Planning } from "./schedule/register-tiles.ts";

/** A remark at a loop. */
export function remark(loop: Operation, message: string, ...notes: Diagnostic[]): Diagnostic {
  return { severity: "remark", location: loop.loc, message, notes };
}

/** Each loop with the counters of the loops around it, tiles aside. */
function placed(nodes: readonly Node[], outer: readonly Value[] = []): { loop: Loop; outer: readonly Value[] }[] {
  return nodes
    .filter(isLoop)
    .flatMap((loop) => [{ loop, outer }, ...placed(loop.body, loop.tileOf ? outer : [...outer, loop.counter])]);
}

function actions(
  { loop, outer }: { loop: Loop; outer: readonly Value[] },
  schedule: readonly Node[],
  promoting: ReadonlySet<Value>,
): string[] {
  const isPackingCopy = (candidate: Loop): boolean =>
    loopsIn(schedule).some(({ buffers, body }) => buffers && loopsIn(body.slice(0, -1)).includes(candidate));
  const heirs = placed(schedule).filter((heir) => heir.loop.counter === loop.counter && !isPackingCopy(heir.loop));
  const tiles = loopsIn(schedule).filter((tile) => tile.tileOf === loop.counter);
  const descriptions = [
    heirs.length > 1 && `distributed into ${heirs.length} loops`,
    heirs.some((heir) => heir.outer.length !== outer.length) && "interchanged",
    ...tiles.flatMap((tile) => [
      `tiled by ${tile.step}`,
      tile.buffers && `${count(tile.buffers.length, "operand")} packed`,
    ]),
    ...heirs.map(({ loop: { lanes, copies } }) =>
      lanes > 1
        ? `vectorised with ${count(copies, "vector")} of ${lanes} lanes`
        : copies > 1 && `unrolled and jammed by ${copies}`,
    ),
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
    const done = typeof schedule === "string" ? [] : actions(place, schedule, promoting);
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
