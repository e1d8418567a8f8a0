// The ops of the bufferization dialect that work on buffers alone, in terms of memref ops.
import * as arith from "../../dialects/arith/index.ts";
import * as bufferization from "../../dialects/bufferization/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import type { Operation, Value, ViewOf } from "../../ir/index.ts";
import { BufferRewriter } from "./rewrite/buffer-rewriter.ts";

/** Two memrefs are in the same buffer if they have the same aligned pointer. */
function lowerDealloc(dealloc: ViewOf<typeof bufferization.DeallocOp>, b: BufferRewriter): void {
  const { memrefs, conditions, retained } = dealloc;
  const no = arith.constant(b, b.context.i1, 0);
  const [freed, kept] = [memrefs, retained].map((list) =>
    list.map((source) => b.value(memref.ExtractAlignedPointerAsIndexOp, { source })),
  );
  const same = (lhs: Value, rhs: Value): Value => b.value(arith.CmpIOp, { predicate: "eq", lhs, rhs });
  const any = (flags: readonly Value[]): Value => flags.reduce((lhs, rhs) => b.folded(arith.OrIOp, { lhs, rhs }), no);
  const isAmongFirst = (count: number, address: Value): Value =>
    any(
      freed
        .slice(0, count)
        .map((other, i) => b.folded(arith.AndIOp, { lhs: conditions[i], rhs: same(address, other) })),
    );

  for (const [i, address] of freed.entries()) {
    const isSpared = any([isAmongFirst(i, address), ...kept.map((other) => same(address, other))]);
    const condition = b.folded(arith.SelectOp, { condition: isSpared, true_value: no, false_value: conditions[i] });
    scf.buildIf(b, condition, () => void b.create(memref.DeallocOp, { memref: memrefs[i] }));
  }
  b.replace(
    dealloc,
    kept.map((address) => isAmongFirst(freed.length, address)),
  );
}

/** Lowers each `bufferization.clone` and `bufferization.dealloc`. */
export function lowerBufferOps(root: Operation, alignment: number): void {
  const b = new BufferRewriter(root.context, { alignment, explain: false });
  root.walkPostOrder((op) => {
    if (op.info.dialect !== bufferization.dialect) return;
    b.moveTo(op);
    const [clone, dealloc] = [bufferization.CloneOp.match(op), bufferization.DeallocOp.match(op)];
    if (clone) b.replace(clone, b.copyAs(clone.input, clone.output.type));
    if (dealloc) lowerDealloc(dealloc, b);
  });
  b.eraseUnused();
}
