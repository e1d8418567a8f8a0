// The lowering copies a row at a time where the types say that rows are contiguous, and else an element at a time.
//
//   memref.copy %a, %b : strided<[?, ?]>      scf.if (both innermost strides are 1, and %a and %b do not overlap)
//                                               memref.copy : strided<[?, 1]>
//                                             else the copy as it was
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import { Builder, DYNAMIC, MemRefType, type ViewOf } from "../../ir/index.ts";
import type { DataLayout } from "../../target/index.ts";
import { targetOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { buildGuard, hasKnownExtent, withUnitStride } from "./emit/guard.ts";

/** Shorter rows do not repay the test. */
const SHORTEST_ROW = 8;

function specialize({ op, source, target }: ViewOf<typeof memref.CopyOp>, dataLayout: DataLayout): void {
  if (source === target || !source.is(MemRefType) || !target.is(MemRefType)) return;
  const sides = [source, target];
  const strides = sides.map(({ type }) => type.strided?.strides.at(-1));
  if (!strides.includes(DYNAMIC) || !strides.every((stride) => stride === 1 || stride === DYNAMIC)) return;
  const lengths = sides.map(({ type }) => type.shape[type.rank - 1]);
  if (!sides.every(hasKnownExtent) || lengths.some((length) => length !== DYNAMIC && length < SHORTEST_ROW)) return;

  const b = Builder.before(op);
  const condition = buildGuard(
    b,
    [
      { kind: "load", memref: source },
      { kind: "store", memref: target },
    ],
    dataLayout,
  );
  if (!condition) return;
  scf.buildIf(
    b,
    condition,
    () => void b.create(memref.CopyOp, { source: withUnitStride(b, source), target: withUnitStride(b, target) }),
    () => void b.clone(op),
  );
  op.erase();
}

export const specializeCopies = definePass("specialize-copies", {
  summary: "Makes a memref.copy move whole rows when its dynamic innermost strides turn out to be 1.",
  options: { target: targetOption },
  run(root, { target }) {
    root.walkPostOrder((op) => {
      const copy = memref.CopyOp.match(op);
      if (copy) specialize(copy, target.dataLayout);
    });
  },
});
