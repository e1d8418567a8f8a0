import * as affine from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as linalg from "../../../dialects/linalg/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { foldMixed, type Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  AffineExpr,
  AffineMap,
  type Builder,
  InsertionPoint,
  type MatchResult,
  MemRefType,
  NO_MATCH,
  type Operation,
  type RewritePattern,
  Rewriter,
  TensorType,
  type Value,
} from "../../../ir/index.ts";
import { definePass, type PassDefinition } from "../../framework/pass.ts";
import { applyPatternsGreedily } from "../../framework/rewrite/greedy.ts";
import { lowerSoftmax } from "./softmax.ts";

/** A loop from zero in steps of one. */
interface Loop {
  readonly extent: Mixed;
  readonly iterator: linalg.IteratorType;
}

type Body = (counters: readonly Value[]) => void;

/** The ops that a structured op becomes. */
interface LoopStyle {
  nest(b: Builder, loops: readonly Loop[], body: Body): void;
  load(b: Builder, buffer: Value, indices: readonly Value[]): Value;
  store(b: Builder, value: Value, buffer: Value, indices: readonly Value[]): void;
}

function rangesOf(b: Builder, loops: readonly Loop[]): scf.LoopRange[] {
  return loops.map(({ extent }) => scf.countTo(b, extent));
}

const SEQUENTIAL: LoopStyle = {
  nest: (b, loops, body) => scf.buildLoopNest(b, rangesOf(b, loops), body),
  load: (b, buffer, indices) => b.value(memref.LoadOp, { memref: buffer, indices }),
  store: (b, value, buffer, indices) => b.create(memref.StoreOp, { value, memref: buffer, indices }),
};

/** Each run of parallel loops is one `scf.parallel`. */
const PARALLEL: LoopStyle = {
  ...SEQUENTIAL,
  nest(b, loops, body) {
    const ranges = rangesOf(b, loops);
    const build: Body = (outer) => {
      const start = outer.length;
      let end = start;
      while (loops.at(end)?.iterator === "parallel") end++;
      if (start === loops.length) body(outer);
      else if (start === end) scf.buildFor(b, ranges[start], (counter) => build([...outer, counter]));
      else scf.buildParallel(b, ranges.slice(start, end), (counters) => build([...outer, ...counters]));
    };
    build([]);
  },
};

function affineBound(extent: Mixed): affine.AppliedMap {
  return affine.applyToMixed(AffineExpr.symbol(0), [foldMixed(extent)]);
}

const AFFINE: LoopStyle = {
  nest(b, loops, body) {
    const build: Body = (outer) => {
      if (outer.length === loops.length) return body(outer);
      const bounds = { lower: affineBound(0), upper: affineBound(loops[outer.length].extent) };
      affine.buildFor(b, bounds, (counter) => build([...outer, counter]));
    };
    build([]);
  },
  load: (b, buffer, indices) =>
    b.value(affine.AffineLoadOp, { memref: buffer, indices, map: AffineMap.identity(indices.length) }),
  store: (b, value, buffer, indices) =>
    b.create(affine.AffineStoreOp, { value, memref: buffer, indices, map: AffineMap.identity(indices.length) }),
};

function loopsOf(b: Builder, model: linalg.StructuredModel): Loop[] {
  const loops: Loop[] = [];
  for (const { loop, operand, dim } of linalg.loopExtents(model)) {
    if (operand.is(MemRefType))
      loops[loop] = { extent: memref.mixedSize(b, operand, dim), iterator: model.iterators[loop] };
  }
  return loops;
}

function subscripts(b: Builder, map: AffineMap, counters: readonly Value[]): Value[] {
  return map.results.map((expr) => {
    if (expr.isDim()) return counters[expr.position];
    if (expr.isConstant()) return arith.constantIndex(b, expr.value);
    const applied = affine.canonicalizeMapAndOperands({ map: map.withResults([expr]), operands: counters });
    return b.value(affine.AffineApplyOp, { map: applied.map, mapOperands: applied.operands });
  });
}

/** Builds one iteration: loads the elements that the body uses, moves the body here, and stores what it yields. */
export function buildIteration(
  b: Rewriter,
  model: linalg.StructuredModel,
  style: Pick<LoopStyle, "load" | "store">,
  counters: readonly Value[],
): void {
  const { inputs, outputs, maps, body } = model;
  const elements = [...inputs, ...outputs].map((operand, i) =>
    operand.is(MemRefType) && body.arguments[i].hasUses
      ? style.load(b, operand, subscripts(b, maps[i], counters))
      : operand,
  );
  const targets = outputs.map((_, i) => subscripts(b, maps[inputs.length + i], counters));
  const { ops } = body;
  b.inlineBlock(body, b.point, elements);
  for (const op of ops) {
    const index = linalg.IndexOp.match(op);
    if (index) b.replace(op, counters[index.dim]);
    if (op.info !== linalg.YieldOp) continue;
    for (const [i, value] of op.operands.entries()) style.store(b, value, outputs[i], targets[i]);
    b.erase(op);
  }
}

function lowerStructured(op: Operation, b: Rewriter, style: LoopStyle): MatchResult {
  const model = linalg.Structured.of(op);
  if (!model || op.operands.some((operand) => operand.is(TensorType))) return NO_MATCH;
  style.nest(b, loopsOf(b, model), (counters) => buildIteration(b, model, style, counters));
  b.erase(op);
}

/** Replaces each linalg op on buffers inside `root` with `scf.for` loops, and changes nothing else. */
export function lowerLinalg(root: Operation): void {
  root.walkPostOrder((op) => {
    if (op.info.dialect !== linalg.dialect) return;
    const b = new Rewriter(op.context, InsertionPoint.before(op), op.loc);
    const softmax = linalg.SoftmaxOp.match(op);
    if (softmax) lowerSoftmax(softmax, b);
    else lowerStructured(op, b, SEQUENTIAL);
  });
}

/** As in MLIR, these passes also fold what they meet, and simplify `memref.dim` and `affine.apply`. */
function defineLoopsPass(name: string, summary: string, style: LoopStyle): PassDefinition<Record<never, never>> {
  return definePass(name, {
    summary,
    run(root) {
      const lowerings = [...linalg.dialect.ops.values()].map(
        (info): RewritePattern => ({ root: info, benefit: 1, apply: (op, b) => lowerStructured(op, b, style) }),
      );
      const cleanups = [memref.dialect, affine.dialect]
        .flatMap((dialect) => dialect.canonicalizations ?? [])
        .filter((pattern) => pattern.root === memref.DimOp || pattern.root === affine.AffineApplyOp);
      applyPatternsGreedily(root, [...lowerings, ...cleanups]);
    },
  });
}

export const convertLinalgToLoops = defineLoopsPass(
  "convert-linalg-to-loops",
  "Turns linalg ops on buffers into scf.for loops.",
  SEQUENTIAL,
);

export const convertLinalgToAffineLoops = defineLoopsPass(
  "convert-linalg-to-affine-loops",
  "Turns linalg ops on buffers into affine.for loops.",
  AFFINE,
);

export const convertLinalgToParallelLoops = defineLoopsPass(
  "convert-linalg-to-parallel-loops",
  "Turns linalg ops on buffers into scf.parallel loops, with scf.for for their reductions.",
  PARALLEL,
);
