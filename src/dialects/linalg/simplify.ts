import {
  defineFold,
  type Fold,
  IntegerAttr,
  MemRefType,
  NO_MATCH,
  type OpInfo,
  type RewritePattern,
  rewritePattern,
  sameElements,
} from "../../ir/index.ts";
import * as memref from "../memref/index.ts";
import { CopyOp } from "./elementwise.ts";
import { GenericOp, IndexOp } from "./generic.ts";
import { loopExtents, Structured, shapeOf } from "./structured.ts";

/** Lets an op work on the sources of the casts that feed it. */
export function foldingCasts(root: OpInfo): Fold {
  return { root, folder: (op) => memref.foldMemRefCasts(op) };
}

/** The counter of a loop that runs once is zero. */
export const foldIndex: Fold = defineFold(IndexOp, ({ op, dim }) => {
  const model = Structured.of(op.parentOp);
  const extent = model && loopExtents(model).find(({ loop }) => loop === dim);
  return extent && shapeOf(extent.operand)[extent.dim] === 1 ? IntegerAttr.get(op.context.index, 0) : undefined;
});

/** An op with an empty buffer among its operands has no iterations. */
export function erasingWhenEmpty(root: OpInfo): RewritePattern {
  return {
    root,
    benefit: 1,
    apply: (op, rewriter) =>
      op.operands.some((operand) => operand.is(MemRefType) && operand.type.shape.includes(0))
        ? rewriter.erase(op)
        : NO_MATCH,
  };
}

const eraseSelfCopy = rewritePattern(CopyOp, (copy, rewriter) =>
  sameElements(copy.inputs, copy.outputs)
    ? rewriter.replace(copy, copy.inputs.slice(0, copy.result_tensors.length))
    : NO_MATCH,
);

const eraseGenericSelfCopy = rewritePattern(GenericOp, (generic, rewriter) => {
  const { inputs, outputs, indexing_maps: maps } = generic;
  const { first, last, arguments: elements } = generic.region.entry;
  const isSelfCopy = inputs.length === 1 && sameElements(inputs, outputs) && maps[0].equals(maps[1]);
  if (!isSelfCopy || !inputs[0].is(MemRefType) || first !== last || last?.operand(0) !== elements[0]) return NO_MATCH;
  rewriter.erase(generic);
});

/** Erases copies of a buffer to itself. */
export const selfCopyPatterns: readonly RewritePattern[] = [eraseSelfCopy, eraseGenericSelfCopy];
