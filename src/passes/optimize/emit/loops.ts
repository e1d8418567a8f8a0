import * as arith from "../../../dialects/arith/index.ts";
import { knownConstant } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { type Builder, constantInteger, type MemRefType, type Value } from "../../../ir/index.ts";
import { sizeOf } from "../../../target/index.ts";
import { normalize } from "../../analysis/constraints.ts";
import { Linear } from "../../analysis/linear.ts";
import {
  type Access,
  accessesIn,
  boundsMention,
  countersOf,
  isLockstep,
  isLoop,
  type Loop,
  type Node,
  type StripForm,
} from "../../analysis/loops/nest.ts";
import { startOfGroup } from "../regrouping.ts";
import { canMask } from "../schedule/lanes.ts";
import type { Planning } from "../schedule/planning.ts";
import { findPromotion } from "../schedule/registers.ts";
import { BoundsEmitter, type Range } from "./bounds.ts";
import { type Cell, Copy } from "./copy.ts";
import { inScope, scratchMemory, tableMemory } from "./memory.ts";
import { StatementEmitter } from "./statements.ts";

/** A loop of fewer trips is over before a prefetch has been of use. */
const LONG_DEPTH = 64;

/** Where code is being emitted: inside which loops, and for which copies of their bodies. */
interface Place {
  readonly path: readonly Loop[];
  readonly copies: readonly Copy[];
}

/** The variables that change while a loop runs, and among them what it carries, for each copy. */
interface State {
  readonly cells: readonly Cell[];
  readonly carried: readonly (readonly Cell[])[];
}

function extentBetween(lower: Value, upper: Value): number | undefined {
  const [from, to] = [lower, upper].map(knownConstant);
  return from === undefined || to === undefined ? undefined : Math.max(to - from, 0);
}

/** Whether some lower and upper bound of a loop are no further apart than this. */
function spansAtMost({ lower, upper, runsToFurthest }: Loop, distance: number): boolean {
  const spans = runsToFurthest ? [] : lower.flatMap((from) => upper.map((to) => to.minus(from)));
  return spans.some((span) => span.isConstant && span.constant <= distance);
}

const valuesOf = (cells: readonly Cell[]): Value[] => cells.map((cell) => cell.value);

function assign(cells: readonly Cell[], values: readonly Value[]): void {
  for (const [i, cell] of cells.entries()) cell.value = values[i];
}

/** Emits a schedule as `scf` loops. */
export class LoopEmitter {
  /** The source loops across which some element stayed in a register. */
  readonly promoting = new Set<Value>();
  readonly bounds: BoundsEmitter;
  private readonly statements: StatementEmitter;

  constructor(
    private readonly b: Builder,
    private readonly planning: Planning,
  ) {
    this.statements = new StatementEmitter(b, planning.nest);
    this.bounds = new BoundsEmitter(b, this.statements);
  }

  emit(nodes: readonly Node[], place: Place): void {
    for (const node of nodes) {
      if (isLoop(node)) this.loop(node, place);
      else for (const copy of place.copies) this.statements.statement(node, copy);
    }
  }

  /** Emits `body` under a condition, and `otherwise` as the alternative, with `cells` flowing through. */
  private when(condition: Value, cells: readonly Cell[], body: () => void, otherwise?: () => void): void {
    const known = constantInteger(condition);
    if (known !== undefined) {
      (known === 0n ? otherwise : body)?.();
      return;
    }
    const before = valuesOf(cells);
    const branch = (build: (() => void) | undefined) => (): Value[] => {
      assign(cells, before);
      build?.();
      return valuesOf(cells);
    };
    const alternative = otherwise || cells.length > 0 ? branch(otherwise) : undefined;
    assign(cells, scf.buildIf(this.b, condition, branch(body), alternative).results);
  }

  private loop(loop: Loop, { path, copies }: Place): void {
    const { statements, planning } = this;
    this.b.loc = loop.source.loc;
    for (const table of loop.tables ?? []) this.provide(table.buffer, tableMemory(this.b, table, planning), copies[0]);
    const carried = copies.map((copy) =>
      loop.carried.map(({ initial }) => ({ value: statements.widen(statements.valueOf(initial, copy), copy.lanes) })),
    );
    const writtenCells = (inside: readonly Copy[]): Cell[] => {
      const stores = accessesIn([loop]).filter(({ kind }) => kind === "store");
      return [
        ...new Set(inside.flatMap((copy) => stores.flatMap((store) => copy.cellOf(store) ?? []))),
        ...carried.flat(),
      ];
    };
    const promotion = planning.allowed.has("promote") ? findPromotion(loop, path, planning.dependences) : undefined;
    const elements = promotion?.elements.filter(([access]) => !copies[0].cellOf(access)) ?? [];
    if (elements.length > 0) this.promoting.add(loop.counter);

    const run = (): void => {
      const inside = copies.map((copy) => new Copy(copy));
      const writeBack = inside.flatMap((copy) => elements.map((accesses) => this.promote(accesses, copy)));
      for (const [access] of elements) this.prefetchNextRows(access, loop, { path, copies: inside });
      const [place, cells] = [{ path, copies: inside }, writtenCells(inside)];
      const { strip } = loop;
      if (strip) this.strip(loop, statements.index(Linear.of(strip.origin), inside[0]), strip.forms, place, cells);
      else this.iterate(this.bounds.range(loop, inside[0]), loop, place, { cells, carried });
      for (const finish of writeBack) finish();
    };
    const condition = normalize([...(loop.guards ?? []), ...(elements.length > 0 ? (promotion?.condition ?? []) : [])]);
    if (condition.length === 0) run();
    else this.when(this.bounds.holds(condition, copies[0]), writtenCells(copies), run);
    for (const [i, copy] of copies.entries())
      for (const [j, { result }] of loop.carried.entries()) copy.define(result, carried[i][j].value);
  }

  /** Nothing can start on a block of results until it has arrived. So the next rows' is fetched while `loop` works on this. */
  private prefetchNextRows(access: Access, loop: Loop, { path, copies }: Place): void {
    const { machine } = this.planning;
    const { type } = access.memref;
    const row = path.findLast((each) => each.copies > 1 && each.lanes === 1);
    const isNear =
      type.hasStaticShape && type.elementCount * sizeOf(type.elementType, machine.dataLayout) <= machine.l2Size;
    if (!row || isNear || loop.trips < LONG_DEPTH) return;
    for (const copy of copies)
      if (copy.lanes && !copy.lanes.mask) this.statements.prefetch(access, copy, row.counter, row.copies);
  }

  /** Loads an element into a register, and gives what stores it back. */
  private promote(accesses: readonly Access[], copy: Copy): () => void {
    const { statements } = this;
    const store = accesses.find(({ kind }) => kind === "store");
    const cell = { value: statements.widen(statements.load(accesses[0], copy), store && copy.lanes) };
    copy.promote(accesses, cell);
    return () => store && statements.store(store, cell.value, copy);
  }

  /** The one step of a strip, in the first of its forms that fits. */
  private strip(
    loop: Loop,
    first: Value,
    [form, ...others]: readonly StripForm[],
    place: Place,
    cells: readonly Cell[],
  ): void {
    const run = (): void => this.step({ ...loop, copies: form.copies }, first, place, [], form.isMasked);
    const differ = boundsMention(loop, countersOf(place.path.filter(isLockstep)));
    const tested = differ ? place.copies : place.copies.slice(0, 1);
    if (others.length === 0) run();
    else
      this.when(this.bounds.fits(loop, first, form, tested), cells, run, () =>
        this.strip(loop, first, others, place, cells),
      );
  }

  /** Whole steps of `copies * lanes` iterations, and then what is left over: in one step if it can be, and else in narrower ones. */
  private iterate([lower, upper]: Range, loop: Loop, place: Place, state: State): void {
    const width = loop.copies * loop.lanes;
    const extent = extentBetween(lower, upper);
    const overhangs = loop.overhangs && extent === undefined;
    const rest = width === 1 || overhangs ? upper : this.bounds.endOfWholeSteps([lower, upper], width);
    if (loop.totals && width > 1) this.repeatWithTotals([lower, rest], loop, place, state);
    else this.repeat([lower, rest], { ...loop, overhangs }, place, state);
    const left = extentBetween(rest, upper);
    if (rest === upper || left === 0) return;

    const [lanes, ...tailLanes] = loop.tailLanes ?? [];
    const mayMask = !lanes && loop.lanes > 1 && canMask(loop);
    const last = (copies: number, isMasked: boolean): void =>
      this.step({ ...loop, copies, overhangs }, rest, place, state.carried, isMasked);
    if (left !== undefined && !loop.totals && (mayMask || left % loop.lanes === 0))
      last(Math.ceil(left / loop.lanes), left % loop.lanes > 0);
    else if (mayMask)
      this.when(this.b.value(arith.CmpIOp, { predicate: "slt", lhs: rest, rhs: upper }), state.cells, () =>
        last(loop.copies, true),
      );
    else
      this.iterate(
        [rest, upper],
        { ...loop, copies: 1, lanes: lanes ?? 1, tailLanes, isThreaded: false },
        place,
        state,
      );
  }

  private repeat([lowerBound, upperBound]: Range, loop: Loop, place: Place, { cells, carried }: State): void {
    const { b } = this;
    const stride = loop.step * loop.copies * loop.lanes;
    const step = (counter: Value): void => this.step(loop, counter, place, carried, false);
    const extent = extentBetween(lowerBound, upperBound) ?? Infinity;
    if (extent <= stride) {
      if (extent > 0) step(lowerBound);
      return;
    }
    // LLVM would not see that such a loop has one trip at most, and would unroll it.
    if (spansAtMost(loop, loop.step)) {
      const runs = b.value(arith.CmpIOp, { predicate: "slt", lhs: lowerBound, rhs: upperBound });
      this.when(runs, cells, () => step(lowerBound));
      return;
    }
    const range = { lowerBound, upperBound, step: arith.constantIndex(b, stride) };
    const body = (counter: Value, values: readonly Value[]): Value[] => {
      assign(cells, values);
      step(counter);
      return valuesOf(cells);
    };
    if (loop.isThreaded) scf.buildParallel(b, [range], ([counter]) => step(counter));
    else assign(cells, scf.buildFor(b, { ...range, initArgs: valuesOf(cells) }, body).results);
  }

  /** The copies of a step become one wide vector, in which each lane has totals of its own. */
  private repeatWithTotals(range: Range, loop: Loop, place: Place, state: State): void {
    const { b } = this;
    const count = loop.copies * loop.lanes;
    const totals = place.copies.flatMap((copy, i) =>
      (loop.totals ?? []).flatMap(({ kind, holder }) => {
        const cell = "op" in holder ? copy.cellOf(holder) : state.carried[i][loop.carried.indexOf(holder)];
        return cell ? { kind, cell, before: cell.value } : [];
      }),
    );
    for (const { kind, cell } of totals)
      cell.value = this.statements.widen(startOfGroup(b, kind, cell.value), { count });
    this.repeat(range, { ...loop, copies: 1, lanes: count }, place, state);
    for (const { kind, cell, before } of totals)
      cell.value = arith.combine(b, kind, before, this.statements.combineLanes(kind, cell.value, count));
  }

  /** The body, once for each copy, for the iterations from `start` on. */
  private step(loop: Loop, start: Value, outer: Place, carried: State["carried"], isMasked: boolean): void {
    const { counter, lanes: count } = loop;
    const copies = outer.copies.flatMap((copy) =>
      Array.from({ length: loop.copies }, (_, i) => {
        const first = this.bounds.plus(start, i * count);
        if (loop.overhangs && i > 0) return this.bounds.overhanging(loop, first, copy);
        return copy.enter(
          counter,
          first,
          count > 1 ? { counter, count, mask: isMasked ? this.bounds.mask(loop, first, copy) : undefined } : copy.lanes,
        );
      }),
    );
    // A loop that carries values is never unrolled, so its copies are those around it.
    for (const [j, { argument }] of loop.carried.entries())
      for (const [i, copy] of copies.entries()) copy.define(argument, carried[i][j].value);
    const body = (): void => this.emit(loop.body, { path: [...outer.path, loop], copies });
    if (loop.buffers) this.withBuffers(loop.buffers, copies[0], body);
    else body();
    for (const [j, { next }] of loop.carried.entries()) {
      for (const [i, copy] of copies.entries())
        carried[i][j].value = this.statements.widen(this.statements.valueOf(next, copy), copy.lanes);
    }
  }

  private provide(buffer: Value, memory: Value, copy: Copy): void {
    copy.define(buffer, memory);
    this.statements.padded.add(buffer);
  }

  private withBuffers(buffers: readonly Value<MemRefType>[], copy: Copy, body: () => void): void {
    inScope(this.b, () => {
      for (const buffer of buffers) this.provide(buffer, scratchMemory(this.b, buffer.type), copy);
      body();
    });
  }
}
