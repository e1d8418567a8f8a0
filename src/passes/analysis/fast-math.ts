import * as arith from "../../dialects/arith/index.ts";
import type { Operation } from "../../ir/index.ts";

/** The liberties that an op allows; none if it has no such flags. */
export function fastMathOf(op: Operation): arith.FastMathFlags {
  const attribute = op.getAttribute("fastmath");
  return (attribute && arith.FastMathAttr.decode(attribute)) ?? [];
}
