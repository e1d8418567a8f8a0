// Tensors whose every element comes from one value, or from a function of its indices.
import * as linalg from "../../../dialects/linalg/index.ts";
import { type Mixed, mergeMixed } from "../../../dialects/mixed-values.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  type Block,
  type Builder,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type TensorType,
  tabulate,
  type Value,
} from "../../../ir/index.ts";

/** A new tensor with `value` everywhere. */
export function filled(b: Builder, sizes: readonly Mixed[], value: Value): Value<TensorType> {
  return b.value(linalg.FillOp, { inputs: [value], outputs: [tensor.empty(b, sizes, value.type)] });
}

/** `output`, with each element replaced by a function of its indices. */
export function tabulated(b: Builder, output: Value<TensorType>, element: (indices: readonly Value[]) => Value): Value {
  const indices = (): Value[] => tabulate(output.type.rank, (dim) => b.value(linalg.IndexOp, { dim }));
  return linalg.buildGeneric(b, { inputs: [], outputs: [output] }, () => element(indices()))[0];
}

/** Moves the body of a generate or pad to the insertion point, and gives the element that it yields. */
export function inlineElement(b: Rewriter, body: Block, indices: readonly Value[]): Value {
  const terminator = tensor.yieldOf(body);
  b.inlineBlock(body, b.point, indices);
  const { value } = terminator;
  b.erase(terminator);
  return value;
}

const expandSplat = rewritePattern(tensor.SplatOp, ({ op, input, dynamicSizes, aggregate: { type } }, b) =>
  tensor.replaceWithCast(b, op, filled(b, mergeMixed(type.shape, dynamicSizes), input)),
);

const expandGenerate = rewritePattern(tensor.GenerateOp, ({ op, dynamicExtents, body, result }, b) => {
  const output = b.value(tensor.EmptyOp, { dynamicSizes: dynamicExtents, result: result.type });
  b.replace(
    op,
    tabulated(b, output, (indices) => inlineElement(b, body.entry, indices)),
  );
});

/** Rewrites `tensor.splat` and `tensor.generate`. */
export const fillingPatterns: readonly RewritePattern[] = [expandSplat, expandGenerate];
