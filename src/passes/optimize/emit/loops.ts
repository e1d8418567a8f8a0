import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import type { Builder, MemRefType, Value } from "../../../ir/index.ts";
import { type Constraints, normalize } from "../../analysis/constraints.ts";
import { Linear } from "../../analysis/linear.ts";
import { type Access, accessesIn, boundsMention, isLoop, type Loop, type Node } from "../../analysis/loops/nest.ts";
import { canMask } from "../schedule/lanes.ts";
import type { Planning } from "../schedule/register-tiles.ts";
import { findPromotion } from "../schedule/registers.ts";
import { type Cell, Copy } from "./copy.ts";
import { StatementEmitter } from "./statements.ts";

/** Where code is being emitted: inside which loops, and for which copies of their bodies. */
interface Place {
  readonly path: readonly Loop[];
  readonly copies: readonly Copy[];
}

const BUFFER_ALIGNMENT = 64;
const valuesOf = (cells: readonly Cell[]): Value[] => cells.map((cell) => cell.value);

function assign(cells: readonly Cell[], values: readonly Value[]): void {
  for (const [i, cell] of cells.entries()) cell.value = values[i];
}

/** Emits a schedule as `scf` loops. */
export class LoopEmitter {
  /** The source loops across which some element stayed in a register. */
  readonly promoting = new Set<Value>();
  private readonly statements: StatementEmitter;

  constructor(
    private readonly b: Builder,
    private readonly planning: Planning,
  ) {
    this.statements = new StatementEmitter(b, planning.nest);
  }

  emit(nodes: readonly Node[], place: Place): void {
    for (const node of nodes) {
      if (isLoop(node)) this.loop(node, place);
      else for (const copy of place.copies) this.statements.statement(node, copy);
    }
  }

  /** The largest of the lower bounds, and the smallest of the upper ones. */
  private range({ lower, upper }: Pick<Loop, "lower" | "upper">, copy: Copy): [Value, Value] {
    const { b, statements } = this;
    const [lows, highs] = [lower, upper].map((bounds) => bounds.map((bound) => statements.index(bound, copy)));
    return [
      lows.reduce((lhs, rhs) => b.value(arith.MaxSIOp, { lhs, rhs })),
      highs.reduce((lhs, rhs) => b.value(arith.MinSIOp, { lhs, rhs })),
    ];
  }

  /** Roughly how many times the innermost bodies of `loop` run. A triangular loop counts like the one around it. */
  iterations(loop: Loop, outer: readonly Value[] = [], around?: Value): Value {
    const { b } = this;
    const bounds = boundsMention(loop, outer) ? undefined : this.range(loop, new Copy());
    const trips = bounds ? b.folded(arith.SubIOp, { lhs: bounds[1], rhs: bounds[0] }) : around;
    const inner = loop.body.filter(isLoop).map((each) => this.iterations(each, [...outer, loop.counter], trips));
    const body = inner.reduce((lhs, rhs) => b.folded(arith.AddIOp, { lhs, rhs }), arith.constantIndex(b, 1));
    return trips ? b.folded(arith.MulIOp, { lhs: trips, rhs: body }) : body;
  }

  private plus(value: Value, amount: number): Value {
    return amount === 0 ? value : this.b.value(arith.AddIOp, { lhs: value, rhs: arith.constantIndex(this.b, amount) });
  }

  /** Emits `body` under a condition, with `cells` flowing through. */
  private when(condition: Value, cells: readonly Cell[], body: () => void): void {
    const before = valuesOf(cells);
    const taken = (): Value[] => {
      body();
      return valuesOf(cells);
    };
    assign(cells, scf.buildIf(this.b, condition, taken, cells.length > 0 ? () => before : undefined).results);
  }

  private holds(constraints: Constraints, copy: Copy): Value {
    const { b } = this;
    return constraints
      .map(
        (sum): Value =>
          b.value(arith.CmpIOp, {
            predicate: "sge",
            lhs: this.statements.index(sum, copy),
            rhs: arith.constantIndex(b, 0),
          }),
      )
      .reduce((lhs, rhs) => b.value(arith.AndIOp, { lhs, rhs }));
  }

  private loop(loop: Loop, { path, copies }: Place): void {
    const { statements, planning } = this;
    this.b.loc = loop.source.loc;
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
      this.iterate(loop, { path, copies: inside }, writtenCells(inside), carried);
      for (const finish of writeBack) finish();
    };
    const condition = normalize([...(loop.guards ?? []), ...(elements.length > 0 ? (promotion?.condition ?? []) : [])]);
    if (condition.length === 0) run();
    else this.when(this.holds(condition, copies[0]), writtenCells(copies), run);
    for (const [i, copy] of copies.entries())
      for (const [j, { result }] of loop.carried.entries()) copy.define(result, carried[i][j].value);
  }

  /** Loads an element into a register, and gives what stores it back. */
  private promote(accesses: readonly Access[], copy: Copy): () => void {
    const { statements } = this;
    const store = accesses.find(({ kind }) => kind === "store");
    const cell = { value: statements.widen(statements.load(accesses[0], copy), store && copy.lanes) };
    copy.promote(accesses, cell);
    return () => store && statements.store(store, cell.value, copy);
  }

  /** Whole steps of `copies * lanes` iterations, and then what is left over: masked if it can be, and else one by one. */
  private iterate(loop: Loop, place: Place, cells: readonly Cell[], carried: readonly (readonly Cell[])[]): void {
    const origin = loop.stripOrigin && place.copies[0].counter(loop.stripOrigin);
    if (origin) this.step(loop, origin, place, carried, true);
    else this.iterateOver(this.range(loop, place.copies[0]), loop, place, cells, carried);
  }

  private iterateOver(
    [lower, upper]: readonly [Value, Value],
    loop: Loop,
    place: Place,
    cells: readonly Cell[],
    carried: readonly (readonly Cell[])[],
  ): void {
    const { b } = this;
    const width = loop.copies * loop.lanes;
    const repeat = (each: Loop, lowerBound: Value, upperBound: Value): void => {
      const range = { lowerBound, upperBound, step: arith.constantIndex(b, each.step * each.copies * each.lanes) };
      const body = (counter: Value, values: readonly Value[]): Value[] => {
        assign(cells, values);
        this.step(each, counter, place, carried, false);
        return valuesOf(cells);
      };
      if (each.isThreaded)
        scf.buildParallel(b, [range], ([counter]) => this.step(each, counter, place, carried, false));
      else assign(cells, scf.buildFor(b, { ...range, initArgs: valuesOf(cells) }, body).results);
    };
    if (width === 1) {
      repeat(loop, lower, upper);
      return;
    }
    const span = b.folded(arith.MaxSIOp, {
      lhs: b.folded(arith.SubIOp, { lhs: upper, rhs: lower }),
      rhs: arith.constantIndex(b, 0),
    });
    const rest = b.folded(arith.SubIOp, {
      lhs: upper,
      rhs: b.folded(arith.RemUIOp, { lhs: span, rhs: arith.constantIndex(b, width) }),
    });
    repeat(loop, lower, rest);
    const [lanes, ...tailLanes] = loop.tailLanes ?? [];
    if (lanes || loop.lanes === 1 || !canMask(loop)) {
      const tail = { ...loop, copies: 1, lanes: lanes ?? 1, tailLanes, isThreaded: false };
      this.iterateOver([rest, upper], tail, place, cells, carried);
    } else
      this.when(b.value(arith.CmpIOp, { predicate: "slt", lhs: rest, rhs: upper }), cells, () =>
        this.step(loop, rest, place, carried, true),
      );
  }

  /** The lanes from `first` on that lie within the bounds of `loop`. */
  private mask(loop: Loop, first: Value, copy: Copy): Value {
    const { b, statements } = this;
    const [lower, upper] = this.range(loop, copy);
    const compare = (predicate: "sge" | "slt", bound: Value): Value => {
      const rhs = statements.widen(b.value(arith.SubIOp, { lhs: bound, rhs: first }), { count: loop.lanes });
      return b.value(arith.CmpIOp, { predicate, lhs: statements.ramp(loop.lanes), rhs });
    };
    const { stripOrigin } = loop;
    const startsInside = !stripOrigin || loop.lower.every((bound) => bound.equals(Linear.of(stripOrigin)));
    return startsInside
      ? compare("slt", upper)
      : b.value(arith.AndIOp, { lhs: compare("sge", lower), rhs: compare("slt", upper) });
  }

  /** The body, once for each copy, for the iterations from `start` on. */
  private step(loop: Loop, start: Value, outer: Place, carried: readonly (readonly Cell[])[], isMasked: boolean): void {
    const { counter, lanes: count } = loop;
    const copies = outer.copies.flatMap((copy) =>
      Array.from({ length: loop.copies }, (_, i) => {
        const first = this.plus(start, i * count);
        return copy.enter(
          counter,
          first,
          count > 1 ? { counter, count, mask: isMasked ? this.mask(loop, first, copy) : undefined } : copy.lanes,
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

  /** Lanes that are masked off still compute on what the buffers hold, and stray subnormal numbers would be slow. */
  private withBuffers(buffers: readonly Value<MemRefType>[], copy: Copy, body: () => void): void {
    const { b } = this;
    const bodyRegion = b.region([], () => {
      for (const buffer of buffers) {
        const { shape, elementType } = buffer.type;
        const memory = copy.define(
          buffer,
          b.value(memref.AllocaOp, { memref: buffer.type, alignment: BUFFER_ALIGNMENT }),
        );
        const [lowerBound, step, zero] = [
          arith.constantIndex(b, 0),
          arith.constantIndex(b, 1),
          arith.constant(b, elementType, 0),
        ];
        const ranges = shape.map((extent) => ({ lowerBound, upperBound: arith.constantIndex(b, extent), step }));
        scf.buildLoopNest(
          b,
          ranges,
          (indices) => void b.create(memref.StoreOp, { value: zero, memref: memory, indices }),
        );
        this.statements.padded.add(buffer);
      }
      body();
      b.create(memref.AllocaScopeReturnOp, {});
    });
    b.create(memref.AllocaScopeOp, { bodyRegion });
  }
}
