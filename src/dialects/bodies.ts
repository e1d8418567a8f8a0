import { type Block, type Region, type Rewriter, typesOf } from "../ir/index.ts";

/** Moves the ops of `body` into a new region with the same arguments, for the op that replaces its owner. */
export function takeBody(rewriter: Rewriter, body: Block): Region {
  return rewriter.region(typesOf(body.arguments), (values) => rewriter.inlineBlock(body, rewriter.point, values));
}
