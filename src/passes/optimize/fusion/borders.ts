// Padding fills a whole buffer, and then writes all but its border again. Only the border needs the fill.
import * as linalg from "../../../dialects/linalg/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { knownConstant } from "../../../dialects/mixed-values.ts";
import { Builder, IRMapping, type Operation, type Value } from "../../../ir/index.ts";
import { sizeOf, type Target } from "../../../target/index.ts";
import { stageOf } from "./stage.ts";

/** Whether `op` writes every element of `view`, and reads none. */
function overwrites(op: Operation, view: Value): boolean {
  const copy = memref.CopyOp.match(op);
  const uses = stageOf(op)?.operands.filter(({ buffer }) => buffer === view) ?? [];
  return copy ? copy.target === view : uses.length > 0 && uses.every(({ isRead }) => !isRead);
}

function firstOf(ops: readonly Operation[]): Operation | undefined {
  return ops.length > 0 ? ops.reduce((first, op) => (op.isBefore(first) ? op : first)) : undefined;
}

/** If `op` fills a large new buffer whose interior is overwritten before anything else sees it, fills only the rest. */
export function fillOnlyBorder(op: Operation, { dataLayout, l2Size }: Target): void {
  const stage = stageOf(op);
  const isUniform =
    stage?.operands.length === 1 &&
    !stage.operands[0].isRead &&
    stage.model.body.ops.every(({ info }) => info !== linalg.IndexOp);
  if (!stage || !isUniform) return;
  const [{ buffer }] = stage.operands;
  const { shape, rank, hasStaticShape, elementCount, elementType } = buffer.type;
  if (!hasStaticShape || elementCount * sizeOf(elementType, dataLayout) < l2Size / 2) return;
  const [subview, ...others] = buffer.users.flatMap((user) => memref.SubViewOp.match(user) ?? []);
  if (buffer.definingOp?.info !== memref.AllocOp || !subview || others.length > 0) return;
  const touching = [...buffer.users.filter((user) => user !== op && user !== subview.op), ...subview.result.users];
  const isInSight = (user: Operation): boolean =>
    user.block === op.block && op.isBefore(user) && user.resultCount === 0;
  const next = touching.every(isInSight) ? firstOf(touching) : undefined;
  const { offsets, sizes, strides } = memref.sliceOf(subview);
  const [starts, lengths] = [offsets, sizes].map((list) => list.flatMap((entry) => knownConstant(entry) ?? []));
  const isBox = starts.length === rank && lengths.length === rank && strides.every((stride) => stride === 1);
  if (!next || !isBox || next.operands.includes(buffer) || !overwrites(next, subview.result)) return;

  const b = Builder.before(op);
  for (const dim of shape.keys()) {
    const end = starts[dim] + lengths[dim];
    for (const [start, length] of [
      [0, starts[dim]],
      [end, shape[dim] - end],
    ]) {
      if (length === 0) continue;
      const slab = memref.subView(b, buffer, {
        offsets: shape.map((_, d) => (d < dim ? starts[d] : d === dim ? start : 0)),
        sizes: shape.map((size, d) => (d < dim ? lengths[d] : d === dim ? length : size)),
        strides,
      });
      b.clone(op, new IRMapping([buffer], [slab]));
    }
  }
  op.erase();
}
