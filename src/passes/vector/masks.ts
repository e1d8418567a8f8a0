// Lowers the ops that make masks, and `vector.mask`.
import * as arith from "../../dialects/arith/index.ts";
import { knownConstant } from "../../dialects/mixed-values.ts";
import * as vector from "../../dialects/vector/index.ts";
import {
  type Builder,
  DenseElementsAttr,
  InsertionPoint,
  type Operation,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Value,
  type VectorType,
} from "../../ir/index.ts";
import { neutralizeMasked, selectMasked } from "./combining.ts";
import { laneNumbers } from "./elements.ts";
import { contract, multiReduce, outerProduct } from "./reductions.ts";
import { fromRows, leadingShape, rowType, rowWidth } from "./rows.ts";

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
    vector.tabulate(size, (at) =>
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

function bothMasks(b: Builder, lhs: Value<VectorType>, rhs: Value | undefined): Value {
  return rhs ? b.value(arith.AndIOp, { lhs, rhs }) : lhs;
}

/** Makes `op` itself obey the mask: through an operand where it has one for that, and else by lowering it. */
function applyMask(rewriter: Rewriter, op: Operation, mask: Value<VectorType>, passthru: Value | undefined): void {
  const access = vector.TransferReadOp.match(op) ?? vector.TransferWriteOp.match(op) ?? vector.GatherOp.match(op);
  if (access) Object.assign(access, { mask: bothMasks(rewriter, mask, access.mask) });

  const gather = vector.GatherOp.match(op);
  if (gather && passthru)
    Object.assign(gather, { pass_thru: selectMasked(rewriter, mask, gather.pass_thru, passthru) });

  const reduction = vector.ReductionOp.match(op);
  if (reduction)
    Object.assign(reduction, { vector: neutralizeMasked(rewriter, reduction.kind, reduction.vector, mask) });

  const [multi, contraction, outer] = [
    vector.MultiDimReductionOp.match(op),
    vector.ContractionOp.match(op),
    vector.OuterProductOp.match(op),
  ];
  if (multi) rewriter.replace(op, multiReduce(rewriter, multi, mask));
  if (contraction) rewriter.replace(op, contract(rewriter, contraction, mask));
  if (outer) rewriter.replace(op, outerProduct(rewriter, outer, mask));
}

/** Lowers `vector.mask`, whose region has no room for the lowering of the op inside it. */
export const lowerMask: RewritePattern = rewritePattern(
  vector.MaskOp,
  ({ op, mask, passthru, maskRegion }, rewriter) => {
    const { ops } = maskRegion.entry;
    if (ops.length > 1) {
      rewriter.move(ops[0], InsertionPoint.before(op));
      rewriter.at(InsertionPoint.before(ops[0]), () => applyMask(rewriter, ops[0], mask, passthru));
    }
    const yielded = ops[ops.length - 1].operands;
    const isPassedThrough = ops.length === 1 && passthru?.type === yielded[0]?.type && passthru !== undefined;
    rewriter.replace(
      op,
      isPassedThrough ? yielded.with(0, selectMasked(rewriter, mask, yielded[0], passthru)) : yielded,
    );
  },
);
