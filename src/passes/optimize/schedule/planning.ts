import type { SymbolTables, Value } from "../../../ir/index.ts";
import type { Target } from "../../../target/index.ts";
import type { Dependences } from "../../analysis/loops/dependence.ts";
import type { LoopNest } from "../../analysis/loops/extract.ts";
import { boundsMention, countersOf, type Loop, loopsIn, type Node, perfectNest } from "../../analysis/loops/nest.ts";
import { iterationSpace, scan } from "./band.ts";
import { canRunInStrips, whyNotOnVectors } from "./lanes.ts";
import type { Transformation } from "./machine.ts";

/** All that planning a nest needs. */
export interface Planning {
  readonly nest: LoopNest;
  readonly dependences: Dependences;
  readonly machine: Target;
  readonly allowed: ReadonlySet<Transformation>;
  /** Where constants are found, and their packed copies go. Absent if the pass may not change the module. */
  readonly symbols?: SymbolTables;
}

/** Perfectly nested loops, within one iteration of the loops whose counters are `outer`. */
export class Band {
  readonly body: readonly Node[];

  constructor(
    readonly planning: Planning,
    readonly loops: readonly Loop[],
    readonly outer: readonly Value[],
  ) {
    this.body = loops[loops.length - 1].body;
  }

  allows(...transformations: Transformation[]): boolean {
    return transformations.every((transformation) => this.planning.allowed.has(transformation));
  }

  /** Whether no loop in or inside the band depends on another for its bounds. */
  get isRectangular(): boolean {
    const loops = loopsIn(this.loops.slice(0, 1));
    return !loops.some((loop) => boundsMention(loop, countersOf(loops)));
  }

  /** Builds the nest in this order, if the dependences allow the order and the lockstep in it. */
  arrange(order: readonly Loop[], body: readonly Node[] = this.body): Loop | undefined {
    const { dependences, nest } = this.planning;
    const tiles = order.filter((loop) => loop.tileOf);
    const points = countersOf(order.filter((loop) => !loop.tileOf));
    const isReordered = points.some((counter, i) => counter !== this.loops[i].counter);
    if ((isReordered && !this.allows("interchange")) || (tiles.length > 0 && !this.allows("tile"))) return undefined;
    const tiled = tiles.flatMap((tile) => tile.tileOf ?? []);
    if (!dependences.mayReorder(this.loops, this.outer, points, tiled)) return undefined;
    const arranged = scan(iterationSpace(this.loops, tiles), order, body);
    const loops = arranged ? perfectNest(arranged, () => true).slice(0, order.length) : [];
    const isSound = loops.every((loop) => {
      if (loop.copies * loop.lanes === 1) return true;
      const around = [...this.outer, ...points.slice(0, points.indexOf(loop.counter))];
      if (!dependences.isParallel({ ...loop, body: this.body }, around)) return false;
      if (loop.lanes > 1) return !whyNotOnVectors(loop, nest) && (!loop.strip || canRunInStrips(loop));
      return loopsIn(loop.body).every((inner) => inner.strip || !boundsMention(inner, [loop.counter]));
    });
    return isSound ? arranged : undefined;
  }
}
