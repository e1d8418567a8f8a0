// Moves a parallel loop into a function over a range of its iterations. native/runtime/parallel.c is the other side.
//
//   scf.parallel (%i) = (%lb) to (%ub) step (%s)      if work is large: memrefParallelFor(@f.parallel, captures, trips, ...)
//                                                     else:             @f.parallel(captures, 0, 0, trips)
import * as arith from "../../../dialects/arith/index.ts";
import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { foldMixed, knownConstant, type Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  Builder,
  CompileError,
  type Context,
  FunctionType,
  InsertionPoint,
  MemRefType,
  opError,
  type SymbolTable,
  typesOf,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { IndexArithmetic } from "../../expand/arith/indices.ts";
import { startOfGroup } from "../../optimize/regrouping.ts";
import type { LLVMTypeConverter } from "../type-converter.ts";
import { capture } from "./captures.ts";
import type { Reduction } from "./reductions.ts";
import { rangesOf, tripCount } from "./work.ts";

const RUNTIME_ENTRY = "memrefParallelFor";
/** The runtime cuts a loop into no more pieces. */
const MOST_PIECES = 512;
/** A dimension with this many iterations is long enough to share out. */
const ENOUGH_TRIPS = 16;

/** A loop that may run on threads, and all that outlining it takes. */
export interface Outlining {
  readonly loop: ViewOf<typeof scf.ParallelOp>;
  readonly reductions: readonly Reduction[];
  readonly caller: ViewOf<typeof func.FuncOp>;
  readonly table: SymbolTable;
  readonly converter: LLVMTypeConverter;
  /** Threads are used if `work` reaches `leastWork`; a number has reached it. */
  readonly work: Mixed;
  readonly leastWork: number;
  readonly threads: number;
}

/** Takes the captures, the number of the piece, its first iteration, and the one after its last. */
function bodyType(context: Context): FunctionType {
  return FunctionType.get(
    context,
    [llvm.LLVMPointerType.get(context), context.index, context.index, context.index],
    [],
  );
}

/** The outermost dimension that may be long enough, or else the longest. */
function dimensionToShare(ranges: readonly scf.LoopRange[]): number {
  const lengths = ranges.map(({ lowerBound, upperBound, step }) => {
    const [lower, upper, stride] = [lowerBound, upperBound, step].map((bound) => knownConstant(bound) ?? Number.NaN);
    const trips = (upper - lower) / stride;
    return Number.isNaN(trips) ? ENOUGH_TRIPS : Math.min(trips, ENOUGH_TRIPS);
  });
  return lengths.indexOf(Math.max(...lengths));
}

function callRuntime(b: Builder, { table, loop }: Outlining, operands: readonly Value[]): Value {
  const results = [b.context.index];
  const function_type = FunctionType.get(b.context, typesOf(operands), results);
  const known = table.lookup(RUNTIME_ENTRY);
  if (!known) {
    const declaration = b.at(InsertionPoint.atStart(table.op.regions[0].entry), () =>
      b.create(func.FuncOp, { sym_name: RUNTIME_ENTRY, sym_visibility: "private", function_type }),
    );
    table.add(declaration.op);
  } else if (func.FuncOp.match(known)?.function_type !== function_type)
    throw new CompileError(opError(loop.op, `needs the runtime's @${RUNTIME_ENTRY}, but the module uses that name`));
  return b.create(func.CallOp, { callee: RUNTIME_ENTRY, operands, results }).results[0];
}

/** Runs all iterations through the function `callee`, and gives the number of pieces that this took. */
function dispatch(b: Builder, outlining: Outlining, callee: string, captures: Value, trips: Value): Value {
  const index = (entry: Mixed): Value => memref.materializeIndex(b, entry);
  const { work, leastWork, threads } = outlining;
  const onThreads = (): Value[] => {
    const body = b.value(func.ConstantOp, { value: callee, result: bodyType(b.context) });
    return [callRuntime(b, outlining, [body, captures, trips, index(work), index(threads)])];
  };
  const directly = (): Value[] => {
    b.create(func.CallOp, { callee, operands: [captures, index(0), index(0), trips], results: [] });
    return [index(1)];
  };
  if (typeof work === "number") return onThreads()[0];
  const isLarge = b.value(arith.CmpIOp, { predicate: "uge", lhs: work, rhs: index(leastWork) });
  return scf.buildIf(b, isLarge, onThreads, directly).results[0];
}

/** Replaces the loop with a call. Each piece leaves its partial reductions in a buffer, which the caller then combines. */
export function outline(outlining: Outlining): void {
  const { loop, reductions, caller, table, converter } = outlining;
  const { initVals, results } = loop;
  const b = new Builder(loop.op.context, InsertionPoint.after(loop.op), loop.op.loc);
  const math = new IndexArithmetic(b);
  const ranges = rangesOf(loop);
  const dim = dimensionToShare(ranges);
  const [lower, upper, step] = [ranges[dim].lowerBound, ranges[dim].upperBound, ranges[dim].step].map(foldMixed);
  const resultUses = results.map((result) => result.uses);
  const partials = b.at(InsertionPoint.atStart(caller.body.entry), () =>
    results.map(({ type }) => b.value(memref.AllocaOp, { memref: MemRefType.get([MOST_PIECES], type) })),
  );

  const function_type = bodyType(b.context);
  const body = b.region(function_type.inputs, ([, piece, begin, end]) => {
    const counterAt = (iteration: Mixed): Mixed => math.add(lower, math.mul(iteration, step));
    // A whole step past the last iteration may overflow.
    const pastLast = (): Mixed =>
      math.choose(math.holds(end, "eq", 0), lower, math.add(counterAt(math.sub(end, 1)), 1));
    loop.op.operandUses[dim].set(math.value(counterAt(begin)));
    loop.op.operandUses[ranges.length + dim].set(math.value(step === 1 ? counterAt(end) : pastLast()));
    loop.initVals = reductions.map(({ kind }, i) => startOfGroup(b, kind, initVals[i]));
    b.insert(loop.op);
    for (const [i, value] of results.entries())
      b.create(memref.StoreOp, { value, memref: partials[i], indices: [piece] });
    b.create(func.ReturnOp, {});
  });
  // A piece's sum may overflow where the running sum would not.
  for (const { kind, combiner } of reductions)
    if (kind === "addi" || kind === "muli")
      combiner.setAttribute("overflowFlags", arith.OverflowAttr.encode([], b.context));
  const sym_name = table.freshName(`${caller.sym_name}.parallel`);
  const outlined = b.at(InsertionPoint.before(caller.op), () =>
    b.create(func.FuncOp, { sym_name, sym_visibility: "private", function_type, no_inline: true, body }),
  );
  table.add(outlined.op);

  const captures = capture(b, outlined.op, caller.body.entry, converter);
  const pieces = dispatch(b, outlining, sym_name, captures, math.value(tripCount(b, lower, upper, step)));
  if (results.length === 0) return;
  const totals = scf.buildFor(b, { ...math.upTo(pieces), initArgs: initVals }, (piece, sums) =>
    reductions.map(({ kind }, i) =>
      arith.combine(b, kind, sums[i], b.value(memref.LoadOp, { memref: partials[i], indices: [piece] })),
    ),
  ).results;
  for (const [i, uses] of resultUses.entries()) for (const use of uses) use.set(totals[i]);
}
