import * as arith from "../../dialects/arith/index.ts";
import type { Operation } from "../../ir/index.ts";
import { definePass } from "../framework/pass.ts";

/** The liberties that an op allows; none if it has no such flags. */
export function fastMathOf(op: Operation): arith.FastMathFlags {
  const attribute = op.getAttribute("fastmath");
  return (attribute && arith.FastMathAttr.decode(attribute)) ?? [];
}

/** All but `nnan` and `ninf`, under which a maximum that starts from minus infinity would be poison. */
const LIBERTIES: arith.FastMathFlags = ["reassoc", "nsz", "arcp", "contract", "afn"];

export const allowFastMath = definePass("allow-fast-math", {
  summary: "Lets every float op be reordered, fused and approximated. NaNs and infinities stay valid operands.",
  run(root) {
    root.walk((op) => {
      if (op.info.propertySlot("fastmath") >= 0)
        op.setAttribute("fastmath", arith.FastMathAttr.encode([...fastMathOf(op), ...LIBERTIES], op.context));
    });
  },
});
