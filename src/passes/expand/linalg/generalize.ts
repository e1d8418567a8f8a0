import { takeBody } from "../../../dialects/bodies.ts";
import * as linalg from "../../../dialects/linalg/index.ts";
import { InsertionPoint, type Operation, Rewriter, typesOf, type ViewOf } from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";

/** Replaces a structured op with the `linalg.generic` that means the same. */
export function generalize(b: Rewriter, op: Operation, model: linalg.StructuredModel): ViewOf<typeof linalg.GenericOp> {
  const { inputs, outputs, maps, iterators, body } = model;
  return b.replaceWithNew(op, linalg.GenericOp, {
    inputs,
    outputs,
    indexing_maps: maps,
    iterator_types: iterators,
    result_tensors: typesOf(op.results),
    region: takeBody(b, body),
  });
}

export const linalgGeneralizeNamedOps = definePass("linalg-generalize-named-ops", {
  summary: "Turns named linalg ops, such as linalg.matmul, into linalg.generic.",
  ownText: true,
  run: (root) =>
    root.walkPostOrder((op) => {
      const model = op.info === linalg.GenericOp ? undefined : linalg.Structured.of(op);
      if (model) generalize(new Rewriter(op.context, InsertionPoint.before(op), op.loc), op, model);
    }),
});
