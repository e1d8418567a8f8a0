import * as arith from "../../dialects/arith/index.ts";
import * as linalg from "../../dialects/linalg/index.ts";
import { InsertionPoint, type Operation, Rewriter } from "../../ir/index.ts";
import { fastMathOf } from "../analysis/fast-math.ts";
import { generalize } from "../expand/linalg/generalize.ts";
import { lowerSoftmax } from "../expand/linalg/softmax.ts";
import { definePass } from "../framework/pass.ts";

/** All but `nnan` and `ninf`, under which a maximum that starts from minus infinity would be poison. */
const LIBERTIES: arith.FastMathFlags = ["reassoc", "nsz", "arcp", "contract", "afn"];

const takesFlags = (op: Operation): boolean => op.info.propertySlot("fastmath") >= 0;

/** A linalg op that only names its arithmetic has no place for flags until that is written out. */
function spellOut(op: Operation): void {
  if (op.info.dialect !== linalg.dialect || op.info === linalg.GenericOp) return;
  const b = new Rewriter(op.context, InsertionPoint.before(op), op.loc);
  const [softmax, model] = [linalg.SoftmaxOp.match(op), linalg.Structured.of(op)];
  if (softmax) lowerSoftmax(softmax, b);
  else if (model?.body.ops.some(takesFlags)) generalize(b, op, model);
}

export const allowFastMath = definePass("allow-fast-math", {
  summary: "Lets every float op be reordered, fused and approximated. NaNs and infinities stay valid operands.",
  run(root) {
    root.walkPostOrder(spellOut);
    root.walk((op) => {
      if (takesFlags(op))
        op.setAttribute("fastmath", arith.FastMathAttr.encode([...fastMathOf(op), ...LIBERTIES], op.context));
    });
  },
});
