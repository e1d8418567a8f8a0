// Lowers contractions, multi-dimensional reductions, outer products and scans.
// Floats are combined in the order that MLIR's default lowerings have, so the results have the same bits.
import * as arith from "../../../dialects/arith/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  CompileError,
  elementTypeOf,
  type Operation,
  opError,
  productOf,
  type RewritePattern,
  rewritePattern,
  type Shape,
  tabulate,
  type Value,
  VectorType,
  type ViewOf,
  withElementType,
} from "../../../ir/index.ts";
import { combine, holdsFloats, neutralizeMasked, selectMasked } from "./combining.ts";
import { elementsOf } from "./elements.ts";
import { transpose, viewAlong, viewRows } from "./lanes.ts";
import { asVector, extract, fromRows, insert, type RowSource, rowCount, rowsOf } from "./rows.ts";

/** The mask of an op inside a `vector.mask`. */
export type Mask = Value<VectorType> | undefined;

/** Gives the rows of a vector whose dimensions run along `loops`, as they occur in a loop nest. */
type Traversal = (operand: Value<VectorType>, loops: readonly number[]) => RowSource;

/** A loop nest that combines a term into an accumulator at each step. */
interface Reduction {
  readonly kind: vector.CombiningKind;
  readonly bounds: Shape;
  /** The loop along each dimension of the accumulator. */
  readonly kept: readonly number[];
  /** The other loops, outermost first. */
  readonly reduced: readonly number[];
  /** The loops along which the rows of the operands run. */
  readonly rowLoops: readonly number[];
  readonly mask: Mask;
  terms(traverse: Traversal): RowSource;
}

/** Combines whole rows of terms with rows of the accumulator; or, if the operands' rows run along a reduced loop, reduces them. */
function reduce(b: Builder, { kind, bounds, kept, reduced, rowLoops, mask, terms }: Reduction, acc: Value): Value {
  const loops = [...bounds.keys()];

  const isAlongRows = kept.length === 0 || rowLoops.every((loop) => loop === reduced.at(-1));
  const order = isAlongRows ? [...kept, ...reduced] : [...reduced, ...kept];
  const shape = order.map((loop) => bounds[loop]);
  const traverse: Traversal = (operand, along) =>
    viewRows(
      b,
      operand,
      viewAlong(
        operand.type,
        order.map((loop) => along.indexOf(loop)),
        shape,
      ),
    );
  const [termAt, maskAt] = [terms(traverse), mask && traverse(mask, loops)];
  const steps = productOf(shape.slice(0, -1));

  if (acc.is(VectorType) && !isAlongRows) {
    const sums = tabulate(rowCount(acc.type), rowsOf(b, acc));
    for (let step = 0; step < steps; step++) {
      const row = step % sums.length;
      sums[row] = selectMasked(b, maskAt?.(step), combine(b, kind, termAt(step), sums[row]), sums[row]);
    }
    return fromRows(b, acc.type, (row) => sums[row]);
  }
  const sums = acc.is(VectorType) ? elementsOf(b, acc) : [acc];
  for (let step = 0; step < steps; step++) {
    const element = Math.floor(step / (steps / sums.length));
    const row = neutralizeMasked(b, kind, termAt(step), maskAt?.(step));
    sums[element] = b.value(vector.ReductionOp, { kind, vector: row, acc: sums[element] });
  }
  return acc.is(VectorType) ? b.value(vector.FromElementsOp, { elements: sums, dest: acc.type }) : sums[0];
}

/** Builds the result of a `vector.multi_reduction`. */
export function multiReduce(
  b: Builder,
  { op, kind, source, acc, reduction_dims }: ViewOf<typeof vector.MultiDimReductionOp>,
  mask?: Mask,
): Value {
  // Like MLIR's, the verifier of this op lets any kind pass.
  const fault = vector.checkCombines(kind, source.type.elementType);
  if (typeof fault === "string") throw new CompileError(opError(op, fault));
  const loops = [...source.type.shape.keys()];
  const kept = loops.filter((loop) => !reduction_dims.includes(loop));
  // MLIR reduces leading dimensions in their own order, and any others in the order in which they are listed.
  const listed = [...new Set(reduction_dims)];
  const reduced = listed.every((dim) => dim < listed.length) ? loops.slice(0, listed.length) : listed;
  const terms = (traverse: Traversal): RowSource => traverse(source, loops);
  return reduce(b, { kind, bounds: source.type.shape, kept, reduced, rowLoops: loops.slice(-1), mask, terms }, acc);
}

/** An operand of a contraction, with the element type of the accumulator. */
function promote(b: Builder, op: Operation, operand: Value<VectorType>, acc: Value): Value<VectorType> {
  const [from, to] = [operand.type.elementType, elementTypeOf(acc.type)];
  if (from === to) return operand;
  const isIndex = from === b.context.index || to === b.context.index;
  if (isIndex || holdsFloats(from) !== holdsFloats(to) || vector.rowBits(from) >= vector.rowBits(to))
    throw new CompileError(opError(op, `cannot widen its operands from ${from} to the ${to} of its accumulator`));
  const parts = { in: operand, out: withElementType(operand.type, to) };
  return asVector(holdsFloats(to) ? b.value(arith.ExtFOp, parts) : b.value(arith.ExtSIOp, parts));
}

/** MLIR sums the products of a (batched) matrix or matrix-vector product from zero, and adds the accumulator last. */
function addsAccumulatorLast(contract: ViewOf<typeof vector.ContractionOp>): boolean {
  const [left, right] = vector.contractionLoops(contract);
  const { iterator_types: iterators, kind, acc } = contract;
  const lastFree = [...left, ...right].findLast((loop) => left.includes(loop) !== right.includes(loop));
  const reduction = iterators.indexOf("reduction");
  const isProduct = lastFree !== undefined && lastFree < reduction && reduction === iterators.lastIndexOf("reduction");
  return isProduct && kind === "add" && holdsFloats(acc.type);
}

/** Builds the result of a `vector.contract`. */
export function contract(b: Builder, op: ViewOf<typeof vector.ContractionOp>, mask?: Mask): Value {
  const { kind, acc } = op;
  const [left, right, kept] = vector.contractionLoops(op);
  const terms = (traverse: Traversal): RowSource => {
    const [lhs, rhs] = [
      traverse(promote(b, op.op, op.lhs, acc), left),
      traverse(promote(b, op.op, op.rhs, acc), right),
    ];
    return (step) => combine(b, "mul", lhs(step), rhs(step));
  };
  const reduction = {
    kind,
    bounds: vector.contractionBounds(op),
    kept,
    reduced: [...op.iterator_types.keys()].filter((loop) => !kept.includes(loop)),
    rowLoops: [...left.slice(-1), ...right.slice(-1)],
    mask,
    terms,
  };
  if (mask || !addsAccumulatorLast(op)) return reduce(b, reduction, acc);
  return combine(b, kind, reduce(b, reduction, arith.constant(b, acc.type, 0)), acc);
}

/** Builds the result of a `vector.outerproduct`. */
export function outerProduct(b: Builder, op: ViewOf<typeof vector.OuterProductOp>, mask?: Mask): Value {
  const {
    kind,
    result: { type },
  } = op;
  const factors = viewRows(b, op.lhs, viewAlong(op.lhs.type, [...type.shape.keys()], type.shape));
  const rhs = op.rhs.is(VectorType) ? op.rhs : b.folded(vector.BroadcastOp, { source: op.rhs, vector: type });
  const [accAt, maskAt] = [op.acc && rowsOf(b, op.acc), mask && rowsOf(b, mask)];
  return fromRows(b, type, (row) => {
    const [lhs, acc] = [factors(row), accAt?.(row)];
    if (!acc) return combine(b, "mul", lhs, rhs);
    const isFused = kind === "add" && holdsFloats(type);
    const sum = isFused ? b.value(vector.FMAOp, { lhs, rhs, acc }) : combine(b, kind, combine(b, "mul", lhs, rhs), acc);
    return selectMasked(b, maskAt?.(row), sum, acc);
  });
}

const lowerScan = rewritePattern(vector.ScanOp, (scan, rewriter) => {
  const { kind, source, initial_value, reduction_dim: dim, inclusive } = scan;
  const order = [dim, ...[...source.type.shape.keys()].toSpliced(dim, 1)];
  const slices = transpose(rewriter, source, order);
  let running = inclusive ? extract(rewriter, slices, [0]) : extract(rewriter, initial_value, []);
  let result = insert(rewriter, running, slices, [0]);
  for (let at = 1; at < source.type.shape[dim]; at++) {
    running = combine(rewriter, kind, running, extract(rewriter, slices, [inclusive ? at : at - 1]));
    result = insert(rewriter, running, result, [at]);
  }
  rewriter.replace(scan, [
    transpose(
      rewriter,
      asVector(result),
      order.map((_, original) => order.indexOf(original)),
    ),
    rewriter.folded(vector.BroadcastOp, { source: running, vector: initial_value.type }),
  ]);
});

/** Lowers `vector.multi_reduction`. */
export const lowerMultiReduction: RewritePattern = rewritePattern(vector.MultiDimReductionOp, (op, rewriter) =>
  rewriter.replace(op, multiReduce(rewriter, op)),
);

/** Leaves `vector.reduction`, `vector.fma` and arithmetic. */
export const reductionPatterns: readonly RewritePattern[] = [
  lowerMultiReduction,
  rewritePattern(vector.ContractionOp, (op, rewriter) => rewriter.replace(op, contract(rewriter, op))),
  rewritePattern(vector.OuterProductOp, (op, rewriter) => rewriter.replace(op, outerProduct(rewriter, op))),
  lowerScan,
];
