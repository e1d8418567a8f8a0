// An estimate of a loop's work, built before the loop. The unit is one scalar op, about a quarter of a cycle.
import * as arith from "../../../dialects/arith/index.ts";
import * as func from "../../../dialects/func/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { foldMixed, knownConstant, type Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  type Builder,
  IRMapping,
  isEffectFree,
  isSpeculatable,
  MemRefType,
  type Operation,
  type Region,
  type SymbolTables,
  Trait,
  type Value,
  VectorType,
  type ViewOf,
} from "../../../ir/index.ts";
import { IndexArithmetic } from "../../expand/arith/indices.ts";

/** For a loop whose bounds cannot be known ahead, such as those loaded from memory. */
const GUESSED_TRIPS = 8;
/** How many ops deep a bound is followed. */
const LONGEST_CHAIN = 32;

const DIVISION = /^arith\.(div|rem)|^math\.r?sqrt$/;
const LIBRARY_CALL = /^math\.(a?(sin|cos|tan)|exp|log|pow|erf|cbrt)/;

function weightOf(op: Operation): number {
  if (op.info.declaration.constant || op.hasTrait(Trait.Terminator)) return 0;
  const vector = [...op.results, ...op.operands].find((value) => value.is(VectorType));
  if (LIBRARY_CALL.test(op.name)) return 60 * (vector?.type.elementCount ?? 1);
  return (DIVISION.test(op.name) ? 8 : 1) * (vector ? 4 : 1);
}

/** The range of each dimension of a parallel loop. */
export function rangesOf({ lowerBound, upperBound, step }: ViewOf<typeof scf.ParallelOp>): scf.LoopRange[] {
  return step.map((each, i) => ({ lowerBound: lowerBound[i], upperBound: upperBound[i], step: each }));
}

/** How often a loop with these bounds runs. It never traps or overflows, whatever they are. */
export function tripCount(b: Builder, lower: Mixed, upper: Mixed, step: Mixed): Mixed {
  const math = new IndexArithmetic(b);
  const stride = math.max(step, 1);
  // The difference may be right only as an unsigned number.
  const span = math.sub(upper, lower);
  const trips = stride === 1 ? span : math.add(math.apply(arith.DivUIOp, math.sub(span, 1), stride), 1);
  return math.choose(math.holds(upper, "sle", lower), 0, trips);
}

/** Multiplies trip counts by the weights of ops. Inner bounds are taken at the middle iteration, which suits a triangle. */
export class WorkEstimate {
  private readonly math: IndexArithmetic;
  /** What stands, before the loop, for a value inside it. */
  private readonly samples = new Map<Value, Value | undefined>();

  /** `callees` keeps the work of functions from one estimate to the next. None of them may be recursive. */
  constructor(
    private readonly b: Builder,
    private readonly root: Operation,
    private readonly symbols: SymbolTables,
    private readonly callees: Map<Operation, Mixed>,
  ) {
    this.math = new IndexArithmetic(b);
  }

  of(op: Operation): Mixed {
    const [serial, parallel, call] = [scf.ForOp.match(op), scf.ParallelOp.match(op), func.CallOp.match(op)];
    if (serial) return this.ofLoop([serial], serial.region);
    if (parallel) return this.ofLoop(rangesOf(parallel), parallel.region);
    if (call) return this.ofCallee(this.symbols.lookup(op, call.callee));
    const own = op.info === memref.CopyOp ? this.elementsOf(op.operand(0)) : weightOf(op);
    const inner = op.regions.reduce<Mixed>((most, region) => this.larger(most, this.ofRegion(region)), 0);
    return this.math.add(own, op.info === scf.WhileOp ? this.math.mul(inner, GUESSED_TRIPS) : inner);
  }

  private larger(a: Mixed, b: Mixed): Mixed {
    return a === 0 || b === 0 ? this.math.add(a, b) : this.math.max(a, b);
  }

  private ofRegion(region: Region): Mixed {
    let fixed = 0;
    let varying: Mixed = 0;
    region.forEachOp((op) => {
      const work = this.of(op);
      if (typeof work === "number") fixed += work;
      else varying = this.math.add(varying, work);
    });
    return this.math.add(varying, Math.min(fixed, Number.MAX_SAFE_INTEGER));
  }

  private ofLoop(ranges: readonly scf.LoopRange[], body: Region): Mixed {
    const { b, math } = this;
    const trips = ranges.map(({ lowerBound, upperBound, step }, i) => {
      const [lower, upper, stride] = [lowerBound, upperBound, step].map((bound) => this.sampleIndex(bound));
      if (lower === undefined || upper === undefined || stride === undefined) return GUESSED_TRIPS;
      const count = tripCount(b, lower, upper, stride);
      const counter = body.entry.arguments[i];
      if (counter.type === b.context.index && this.root.info !== func.FuncOp) {
        const half = math.apply(arith.ShRUIOp, count, 1);
        this.samples.set(counter, math.value(math.add(lower, math.mul(half, stride))));
      }
      return count;
    });
    return math.mul(math.product(trips), this.ofRegion(body));
  }

  /** A function's arguments are not sampled, so its work is a number. */
  private ofCallee(callee: Operation | undefined): Mixed {
    if (!callee) return 0;
    const work = this.callees.get(callee) ?? new WorkEstimate(this.b, callee, this.symbols, this.callees).of(callee);
    this.callees.set(callee, typeof work === "number" ? work : Number.MAX_SAFE_INTEGER);
    return work;
  }

  private elementsOf(buffer: Value): Mixed {
    if (buffer.is(MemRefType) && buffer.type.hasStaticShape) return buffer.type.elementCount;
    const sample = this.sample(buffer, 0);
    return sample?.is(MemRefType) ? this.math.product(memref.mixedSizes(this.b, sample)) : GUESSED_TRIPS;
  }

  private sampleIndex(value: Value): Mixed | undefined {
    const { index } = this.b.context;
    const constant = knownConstant(value);
    if (constant !== undefined) return constant;
    const sample = this.sample(value, 0);
    return (
      sample && foldMixed(sample.type === index ? sample : this.b.folded(arith.IndexCastOp, { in: sample, out: index }))
    );
  }

  private sample(value: Value, depth: number): Value | undefined {
    if (!this.root.regions[0].defines(value)) return value;
    const op = value.definingOp;
    if (this.samples.has(value) || !op || depth > LONGEST_CHAIN) return this.samples.get(value);
    this.samples.set(value, undefined);
    if (op.regions.length > 0 || !isEffectFree(op) || !isSpeculatable(op)) return undefined;
    const operands = op.operands.map((operand) => this.sample(operand, depth + 1));
    if (!operands.every((operand) => operand !== undefined) || this.root.info === func.FuncOp) return undefined;
    const sample = this.b.insertFolded(new IRMapping(op.operands, operands).cloneOp(op))[value.index];
    this.samples.set(value, sample);
    return sample;
  }
}
