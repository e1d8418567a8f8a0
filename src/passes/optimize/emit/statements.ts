import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  DenseElementsAttr,
  IRMapping,
  Operation,
  tabulate,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { Linear } from "../../analysis/linear.ts";
import type { LoopNest } from "../../analysis/loops/extract.ts";
import { type Access, inputsOf, type Statement } from "../../analysis/loops/nest.ts";
import { spreadOf, stepOf } from "../schedule/lanes.ts";
import type { Copy, Lanes, Mask } from "./copy.ts";

/** The locality of a prefetch that stops short of the first level of the cache. */
const SECOND_LEVEL = 2;

const isVector = (value: Value): boolean => value.type instanceof VectorType;

/** Emits the straight-line code of one copy. A value is a scalar while it is the same in all lanes, and a vector otherwise. */
export class StatementEmitter {
  /** The buffers that have room for whole vectors, so that they need no mask. */
  readonly padded = new Set<Value>();

  constructor(
    private readonly b: Builder,
    private readonly nest: LoopNest,
  ) {}

  /** The value of a sum, in the first lane. */
  index(sum: Linear, copy: Copy): Value {
    const { b } = this;
    const terms = [...sum.terms].map(([variable, coefficient]) => {
      const value = copy.counter(variable) ?? variable;
      return coefficient === 1
        ? value
        : b.folded(arith.MulIOp, { lhs: value, rhs: arith.constantIndex(b, coefficient) });
    });
    if (sum.constant !== 0 || terms.length === 0) terms.push(arith.constantIndex(b, sum.constant));
    return terms.reduce((lhs, rhs) => b.folded(arith.AddIOp, { lhs, rhs }));
  }

  /** `[0, step, 2 * step, ...]` */
  ramp(count: number, step = 1): Value {
    const type = VectorType.get([count], this.b.context.index);
    return this.b.value(arith.ConstantOp, {
      value: DenseElementsAttr.fromBits(
        type,
        Array.from({ length: count }, (_, lane) => BigInt(lane * step)),
      ),
    });
  }

  /** `value` as a vector, if there are lanes. */
  widen(value: Value, lanes: Pick<Lanes, "count"> | undefined): Value {
    return !lanes || isVector(value)
      ? value
      : this.b.value(vector.BroadcastOp, { source: value, vector: VectorType.get([lanes.count], value.type) });
  }

  /** What a value of the input is in `copy`. Those that follow from the counters are computed on demand. */
  valueOf(value: Value, copy: Copy): Value {
    const known = this.nest.defines(value) ? copy.lookup(value) : value;
    if (known) return known;
    const sum = this.nest.linear(value);
    if (!sum && value.definingOp) {
      this.compute(value.definingOp, copy);
      return this.valueOf(value, copy);
    }
    if (!sum) throw new Error("a loop's argument is used outside the loop");
    const { lanes } = copy;
    const first = this.index(sum, copy);
    const step = lanes ? sum.coefficient(lanes.counter) : 0;
    return copy.define(
      value,
      lanes && step
        ? this.b.value(arith.AddIOp, { lhs: this.widen(first, lanes), rhs: this.ramp(lanes.count, step) })
        : first,
    );
  }

  private compute(op: Operation, copy: Copy): void {
    const { lanes } = copy;
    const inputs = inputsOf(op);
    const values = inputs.map((input) => this.valueOf(input, copy));
    const onVectors = (count: number): Operation => {
      const types = op.results.map(({ type }) => VectorType.get([count], type));
      return new Operation(
        op.info,
        op.loc,
        values.map((value) => this.widen(value, lanes)),
        types,
        op.properties,
        op.attributes,
      );
    };
    const made = this.b.insert(
      lanes && values.some(isVector) ? onVectors(lanes.count) : new IRMapping(inputs, values).cloneOp(op),
    );
    for (const result of op.results) copy.define(result, made.results[result.index]);
  }

  private indices(access: Access, copy: Copy, lane = 0): Value[] {
    return access.subscripts.map((subscript, dim) => {
      if (subscript)
        return this.index(subscript.plus(copy.lanes ? lane * subscript.coefficient(copy.lanes.counter) : 0), copy);
      const index = this.valueOf(access.indices[dim], copy);
      return isVector(index) ? this.element(index, lane) : index;
    });
  }

  /** The indices in one lane. A lane that is masked off takes those of the nearest that is not. */
  private laneIndices(access: Access, copy: Copy, lane: number): Value[] {
    const { b } = this;
    if (!copy.lanes?.mask) return this.indices(access, copy, lane);
    const { counter, mask } = copy.lanes;
    const last = b.value(arith.SubIOp, { lhs: mask.upper, rhs: arith.constantIndex(b, 1) });
    const wanted = b.value(arith.MaxSIOp, { lhs: this.index(Linear.of(counter).plus(lane), copy), rhs: mask.lower });
    return this.indices(access, copy.enter(counter, b.value(arith.MinSIOp, { lhs: wanted, rhs: last })));
  }

  private element(source: Value, lane: number | Value): Value {
    return this.b.value(vector.ExtractOp, {
      source,
      ...vector.positionOf([lane]),
      result: source.is(VectorType) ? source.type.elementType : source.type,
    });
  }

  /** Combines the lanes of a vector, half with half. */
  combineLanes(kind: arith.ReductionKind, value: Value, count: number): Value {
    if (count === 1) return this.element(value, 0);
    const half = (start: number): Value =>
      this.b.value(vector.ShuffleOp, { v1: value, v2: value, mask: tabulate(count / 2, (lane) => start + lane) });
    return this.combineLanes(kind, arith.combine(this.b, kind, half(0), half(count / 2)), count / 2);
  }

  /** Reads the stretch of a row from the first lane's element to the last lane's, and picks theirs. */
  private loadStrided(access: Access, copy: Copy, base: Value, { counter, count }: Lanes): Value {
    const { b } = this;
    const step = stepOf(access, counter) ?? 1;
    const span = (count - 1) * Math.abs(step) + 1;
    const lowest = this.indices(access, copy, step < 0 ? count - 1 : 0);
    const positions = tabulate(count, (lane) => (step < 0 ? span - 1 : 0) + lane * step);
    const result = VectorType.get([count], access.value.type);
    const pick = (picked: Value | undefined, start: number): Value => {
      const column = b.value(arith.AddIOp, { lhs: lowest[lowest.length - 1], rhs: arith.constantIndex(b, start) });
      const part = b.value(vector.LoadOp, { base, indices: lowest.with(-1, column), result });
      const mask = positions.map((at, lane) => (at >= start && at < start + count ? count + at - start : lane));
      return b.value(vector.ShuffleOp, { v1: picked ?? part, v2: part, mask });
    };
    // The last vector overlaps the one before it, because the row may end where the stretch does.
    let picked = pick(undefined, 0);
    for (let start = count; start < span; start += count) picked = pick(picked, Math.min(start, span - count));
    return picked;
  }

  /** Asks for the element that an access will touch when `counter` is `distance` further on. It need not exist. */
  prefetch(access: Access, copy: Copy, counter: Value, distance: number): void {
    const subscripts = access.subscripts.map((sum) => sum?.plus(distance * sum.coefficient(counter)));
    const indices = this.indices({ ...access, subscripts }, copy);
    const base = copy.lookup(access.memref) ?? access.memref;
    this.b.create(memref.PrefetchOp, {
      memref: base,
      indices,
      isWrite: false,
      localityHint: SECOND_LEVEL,
      isDataCache: true,
    });
  }

  /** Reads the element of an access, or one for each lane, from memory. */
  load(access: Access, copy: Copy): Value {
    const { b } = this;
    const { lanes } = copy;
    const base = copy.lookup(access.memref) ?? access.memref;
    const scalar = (indices: readonly Value[]): Value => b.value(memref.LoadOp, { memref: base, indices });
    const spread = lanes && spreadOf(access, lanes.counter);
    if (!lanes || spread === "uniform") return scalar(this.indices(access, copy));
    const result = VectorType.get([lanes.count], access.value.type);
    if (spread === "scattered" || (spread === "strided" && lanes.mask))
      return b.value(vector.FromElementsOp, {
        elements: tabulate(lanes.count, (lane) => scalar(this.laneIndices(access, copy, lane))),
        dest: result,
      });
    if (spread === "strided") return this.loadStrided(access, copy, base, lanes);
    const indices = this.indices(access, copy);
    if (!lanes.mask || this.padded.has(access.memref)) return b.value(vector.LoadOp, { base, indices, result });
    return b.value(vector.MaskedLoadOp, {
      base,
      indices,
      mask: lanes.mask.lanes,
      pass_thru: arith.constant(b, result, 0),
      result,
    });
  }

  /** Writes the element of an access, or one for each lane, to memory. */
  store(access: Access, value: Value, copy: Copy): void {
    this.onlyIf(copy.isLive, () => this.storeLanes(access, value, copy));
  }

  private onlyIf(condition: Value | undefined, build: () => void): void {
    if (condition) scf.buildIf(this.b, condition, () => void build());
    else build();
  }

  private storeLanes(access: Access, value: Value, copy: Copy): void {
    const { b } = this;
    const { lanes } = copy;
    const base = copy.lookup(access.memref) ?? access.memref;
    const step = lanes && stepOf(access, lanes.counter);
    if (lanes && !lanes.mask && step === -1) {
      const forwards = this.widen(value, lanes);
      const mask = tabulate(lanes.count, (lane) => lanes.count - 1 - lane);
      const valueToStore = b.value(vector.ShuffleOp, { v1: forwards, v2: forwards, mask });
      b.create(vector.StoreOp, { base, indices: this.indices(access, copy, lanes.count - 1), valueToStore });
      return;
    }
    if (lanes && step === 1) {
      const parts = { base, indices: this.indices(access, copy), valueToStore: this.widen(value, lanes) };
      if (!lanes.mask || this.padded.has(access.memref)) b.create(vector.StoreOp, parts);
      else b.create(vector.MaskedStoreOp, { ...parts, mask: lanes.mask.lanes });
      return;
    }
    if (lanes?.mask && access.subscripts.every(Boolean)) {
      this.storeEachLane(access, value, copy, lanes.counter, lanes.count, lanes.mask);
      return;
    }
    for (let lane = 0; lane < (lanes?.count ?? 1); lane++) {
      const element = lanes && isVector(value) ? this.element(value, lane) : value;
      const parts = { value: element, memref: base, indices: this.indices(access, copy, lane) };
      this.onlyIf(lanes?.mask && this.element(lanes.mask.lanes, lane), () => b.create(memref.StoreOp, parts));
    }
  }

  /** A loop over the lanes within a mask, which is far less code than a test for each. */
  private storeEachLane(access: Access, value: Value, copy: Copy, counter: Value, count: number, mask: Mask): void {
    const { b } = this;
    const [first, end] = [0, count].map((lane) => this.index(Linear.of(counter).plus(lane), copy));
    const range = {
      lowerBound: b.value(arith.MaxSIOp, { lhs: first, rhs: mask.lower }),
      upperBound: b.value(arith.MinSIOp, { lhs: end, rhs: mask.upper }),
      step: arith.constantIndex(b, 1),
    };
    scf.buildFor(b, range, (at) => {
      const element = isVector(value) ? this.element(value, b.value(arith.SubIOp, { lhs: at, rhs: first })) : value;
      const memory = copy.lookup(access.memref) ?? access.memref;
      b.create(memref.StoreOp, {
        value: element,
        memref: memory,
        indices: this.indices(access, copy.enter(counter, at)),
      });
    });
  }

  statement({ steps }: Statement, copy: Copy): void {
    for (const step of steps) {
      this.b.loc = step.op.loc;
      if (step.kind === "computation") {
        this.compute(step.op, copy);
        continue;
      }
      const cell = copy.cellOf(step);
      if (step.kind === "load") copy.define(step.value, cell?.value ?? this.load(step, copy));
      else if (cell) cell.value = this.widen(this.valueOf(step.value, copy), copy.lanes);
      else this.store(step, this.valueOf(step.value, copy), copy);
    }
  }
}
