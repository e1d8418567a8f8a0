import { checkTypesMatch, defineOp, type Effect, i64Attr, MemRefType, typesOf } from "../../ir/index.ts";
import { couldBeEqual } from "../shapes.ts";
import { tensorResults } from "./common.ts";
import { container, resultTypesFor } from "./structured.ts";

export const SoftmaxOp = defineOp("linalg.softmax", {
  summary: "Turns each line along one dimension into positive numbers that add up to one.",
  operands: { input: container, output: container },
  results: { result: tensorResults },
  properties: { dimension: i64Attr },
  complete: (parts) => ({ ...parts, result: parts.result ?? resultTypesFor([parts.output]) }),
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
  verify({ input: { type: from }, output, result, dimension }) {
    const to = output.type;
    if (from.elementType !== to.elementType || !couldBeEqual(from.shape, to.shape))
      return `needs an input and an output of one shape and element type, but has ${from} and ${to}`;
    if (dimension < 0 || dimension >= from.rank) return `names dimension ${dimension}, which ${from} does not have`;
    return checkTypesMatch("has", "result", typesOf(result), "its tensor outputs need", resultTypesFor([output]));
  },
});
