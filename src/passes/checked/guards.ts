// The few checks that are cheap enough to run always, and without which a caller's slip would end its process.
import * as memref from "../../dialects/memref/index.ts";
import { InsertionPoint, MemRefType, type ViewOf } from "../../ir/index.ts";
import { reallocPattern } from "../expand/memref/expand-realloc.ts";
import { targetOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { expandOps } from "../framework/rewrite/expand.ts";
import { buildAssertion } from "./assertions.ts";
import { applyRules, type Checker, message, rule } from "./checker.ts";
import { bytesOf } from "./extent.ts";
import { linalgRules } from "./rules/linalg.ts";
import { mayFit } from "./rules/shapes.ts";

/** A copy goes by the shape of its source; between two memrefs without gaps, only by its count of elements. */
function guardCopy({ source, target }: ViewOf<typeof memref.CopyOp>, c: Checker): void {
  if (!source.is(MemRefType) || !target.is(MemRefType)) return;
  const [from, to] = [c.sizes(source), c.sizes(target)];
  const isFlat = memref.hasIdentityLayout(source.type) && memref.hasIdentityLayout(target.type);
  const fits = isFlat ? c.holds(c.product(from), "sle", c.product(to)) : c.fitsIn(from, to);
  c.require("shape_mismatch", fits, message`shape ${from} cannot be copied to shape ${to}`);
}

export const guardShapes = definePass("guard-shapes", {
  summary: "Tests before each linalg op and each copy that its accesses fit its operands, unless their types tell.",
  options: { target: targetOption },
  run(root, { target: { dataLayout } }) {
    applyRules(root, [...linalgRules("fit"), rule(memref.CopyOp, guardCopy)], { dataLayout, emit: buildAssertion });
  },
});

function guardAllocation({ op, memref: source }: ViewOf<typeof memref.AllocOp>, c: Checker): void {
  c.builder.point = InsertionPoint.after(op);
  const bytes = bytesOf(c, source);
  const isThere = c.holds(c.builder.value(memref.ExtractAlignedPointerAsIndexOp, { source }), "ne", 0);
  // A size that has overflowed may well be granted.
  const succeeded = c.any([c.holds(bytes, "eq", 0), c.all([isThere, mayFit(c, bytes, "heap")])]);
  c.require("out_of_memory", succeeded, message`there is no memory for ${source.type} of shape ${c.sizes(source)}`);
}

export const guardAllocations = definePass("guard-allocations", {
  summary: "Tests after each heap allocation that it succeeded.",
  options: { target: targetOption },
  run(root, { target: { dataLayout } }) {
    expandOps(root, [reallocPattern()]);
    applyRules(root, [rule(memref.AllocOp, guardAllocation)], { dataLayout, emit: buildAssertion });
  },
});
