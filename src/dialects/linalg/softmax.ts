import { DYNAMIC, defineOp, type Effect, i64Attr, MemRefType } from "../../ir/index.ts";
import { tensorResults } from "./common.ts";
import { container } from "./structured.ts";

export const SoftmaxOp = defineOp("linalg.softmax", {
  summary: "Turns each line along one dimension into positive numbers that add up to one.",
  operands: { input: container, output: container },
  results: { result: tensorResults },
  properties: { dimension: i64Attr },
  effects: ({ input, output }): Effect[] =>
    output.is(MemRefType)
      ? [
          { kind: "read", value: input },
          { kind: "read", value: output },
          { kind: "write", value: output },
        ]
      : [],
  format:
    "attr-dict `dimension` `(` $dimension `)` `ins` `(` $input `:` type($input) `)` `outs` `(` $output `:` type($output) `)` (`->` type($result)^)?",
  verify({ input: { type: from }, output: { type: to }, dimension }) {
    const agrees = (extent: number, dim: number): boolean =>
      extent === to.shape[dim] || extent === DYNAMIC || to.isDynamicDim(dim);
    if (from.elementType !== to.elementType || from.rank !== to.rank || !from.shape.every(agrees))
      return `needs an input and an output of one shape and element type, but has ${from} and ${to}`;
    return dimension >= 0 && dimension < from.rank
      ? undefined
      : `names dimension ${dimension}, which ${from} does not have`;
  },
});
