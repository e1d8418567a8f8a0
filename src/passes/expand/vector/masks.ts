// Lowers the ops that make masks, and `vector.mask`.
import * as arith from "../../../dialects/arith/index.ts";
import { knownConstant } from "../../../dialects/mixed-values.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  DenseElementsAttr,
  InsertionPoint,
  type Operation,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sameElements,
  tabulate,
  type Value,
  type VectorType,
} from "../../../ir/index.ts";
import { neutralizeMasked, selectMasked } from "./combining.ts";
import { laneNumbers } from "./elements.ts";
import { fromView, viewOfTile } from "./lanes.ts";
import { contract, multiReduce, outerProduct } from "./reductions.ts";
import { asVector, fromRows, leadingShape, rowType, rowWidth } from "./rows.ts";

function constantMask(b: Builder, type: VectorType, bounds: readonly number[]): Value {
  const shape = vector.maskExtents(type);
  const bytes = new Uint8Array(type.elementCount).map((_, index) =>
    Number(vector.positionAt(shape, index).every((entry, dim) => entry < bounds[dim])),
  );
  return b.value(arith.ConstantOp, { value: DenseElementsAttr.fromBytes(type, bytes) });
}

/** The lanes below `bound`. Comparing 32-bit lanes takes half the registers, and clamping first keeps it exact. */
function lanesBelow(b: Builder, type: VectorType, bound: Value): Value {
  const capped = b.folded(arith.MinSIOp, { lhs: bound, rhs: arith.constantIndex(b, rowWidth(type)) });
  const clamped = b.folded(arith.MaxSIOp, { lhs: capped, rhs: arith.constantIndex(b, 0) });
  const lanes = type.with({ elementType: b.context.i32 });
  const source = b.folded(arith.IndexCastOp, { in: clamped, out: lanes.elementType });
  return b.value(arith.CmpIOp, {
    predicate: "slt",
    lhs: b.value(arith.ConstantOp, { value: laneNumbers(lanes) }),
    rhs: b.folded(vector.BroadcastOp, { source, vector: lanes }),
  });
}

/** `row` if all of the conditions hold, and else a mask that is off. */
export function maskIf(b: Builder, conditions: readonly Value[], row: Value): Value {
  if (conditions.length === 0) return row;
  const condition = conditions.reduce((lhs, rhs) => b.folded(arith.AndIOp, { lhs, rhs }));
  return b.folded(arith.SelectOp, { condition, true_value: row, false_value: arith.constant(b, row.type, 0) });
}

const lowerCreateMask = rewritePattern(vector.CreateMaskOp, (op, rewriter) => {
  const {
    operands,
    result: { type },
  } = op;
  const constants = operands.map(knownConstant);
  if (constants.every((bound) => bound !== undefined))
    return rewriter.replace(op, constantMask(rewriter, type, constants));
  const row = lanesBelow(rewriter, rowType(type), operands[operands.length - 1]);
  const leading = leadingShape(type);
  const isBelow = leading.map((size, dim) =>
    tabulate(size, (at) =>
      rewriter.folded(arith.CmpIOp, { predicate: "sgt", lhs: operands[dim], rhs: arith.constantIndex(rewriter, at) }),
    ),
  );
  const rowAt = (index: number): Value =>
    maskIf(
      rewriter,
      vector.positionAt(leading, index).map((at, dim) => isBelow[dim][at]),
      row,
    );
  rewriter.replace(op, fromRows(rewriter, type, rowAt));
});

/** Leaves constants and comparisons. */
export const maskCreationPatterns: readonly RewritePattern[] = [
  lowerCreateMask,
  rewritePattern(vector.ConstantMaskOp, (op, rewriter) =>
    rewriter.replace(op, constantMask(rewriter, op.result.type, op.mask_dim_sizes)),
  ),
];

/** Builds what `op` gives under a mask, if it has no operand that could take the mask's place. */
function lowerMasked(b: Builder, op: Operation, mask: Value<VectorType>): Value | undefined {
  const multi = vector.MultiDimReductionOp.match(op);
  if (multi) return multiReduce(b, multi, mask);
  const contraction = vector.ContractionOp.match(op);
  if (contraction) return contract(b, contraction, mask);
  const outer = vector.OuterProductOp.match(op);
  return outer && outerProduct(b, outer, mask);
}

/** Makes `op`, which has left its `vector.mask`, obey the mask. */
function applyMask(rewriter: Rewriter, op: Operation, mask: Value<VectorType>): void {
  const access = vector.TransferReadOp.match(op) ?? vector.TransferWriteOp.match(op) ?? vector.GatherOp.match(op);
  if (access)
    access.mask = access.mask ? asVector(rewriter.value(arith.AndIOp, { lhs: mask, rhs: access.mask })) : mask;
  const reduction = vector.ReductionOp.match(op);
  if (reduction) reduction.vector = asVector(neutralizeMasked(rewriter, reduction.kind, reduction.vector, mask));
  const lowered = lowerMasked(rewriter, op, mask);
  if (lowered) rewriter.replace(op, lowered);
}

/** The mask in the shape of `result`. That of a read applies in memory, so it is rearranged as the elements are. */
function maskOfResult(
  b: Builder,
  mask: Value<VectorType>,
  result: Value,
  masked: Operation | undefined,
): Value | undefined {
  const read = vector.TransferReadOp.match(masked);
  if (read) return fromView(b, mask, viewOfTile(mask.type, read.permutation_map, read.vector.type));
  return sameElements(mask.type.shape, vector.shapeOf(result.type)) ? mask : undefined;
}

/** Lowers `vector.mask`, whose region has no room for the lowering of the op inside it. */
export const lowerMask: RewritePattern = rewritePattern(
  vector.MaskOp,
  ({ op, mask, passthru, maskRegion }, rewriter) => {
    const { ops } = maskRegion.entry;
    const masked = ops.at(-2);
    if (masked) {
      rewriter.move(masked, InsertionPoint.before(op));
      rewriter.at(InsertionPoint.before(masked), () => applyMask(rewriter, masked, mask));
    }
    const results = ops[ops.length - 1].operands;
    if (passthru && passthru.type === results[0]?.type)
      results[0] = selectMasked(rewriter, maskOfResult(rewriter, mask, results[0], masked), results[0], passthru);
    rewriter.replace(op, results);
  },
);
