// Choosing the destinations of ops, before bufferization decides whether it can use them.
import * as arith from "../../dialects/arith/index.ts";
import * as linalg from "../../dialects/linalg/index.ts";
import * as tensor from "../../dialects/tensor/index.ts";
import {
  Builder,
  channelsOf,
  isEffectFree,
  type Operation,
  TensorType,
  tiedOperand,
  tiedResult,
  type Use,
  type Value,
} from "../../ir/index.ts";
import { filled } from "../expand/tensor/filling.ts";
import { eraseDeadOps } from "../framework/rewrite/erase-dead.ts";
import { anchorOf } from "./bufferizable.ts";
import { isTensor } from "./in-place/uses.ts";
import { bufferizationOf } from "./models/index.ts";

/** Whether this use of an empty tensor makes sense only if it shares the buffer with the others. */
function isOfAPart({ owner, index }: Use): boolean {
  return owner.info === tensor.ExtractSliceOp || (owner.info === tensor.InsertSliceOp && index === 1);
}

/** Builds `value` anew, if that is cheaper than to copy it: it is empty, or has the same element everywhere. */
function remake(b: Builder, value: Value, user: Operation): Value | undefined {
  const producer = value.definingOp;
  if (producer?.info === tensor.EmptyOp) return b.clone(producer).result(0);
  // A user's list of passes has one for linalg ops only if the program had some.
  if (!linalg.Structured.isImplementedBy(user.info) || !value.is(TensorType)) return undefined;
  const fill = linalg.FillOp.match(producer);
  const splat = producer?.info === arith.ConstantOp ? arith.splatOf(value) : undefined;
  const element = splat ? arith.materialize(b, splat) : fill?.inputs[0];
  if (element?.type !== value.type.elementType) return undefined;
  return tensor.castTo(b, filled(b, tensor.mixedSizes(b, value), element), value.type);
}

/**
 * Gives each op its own empty or filled destination, made just before it. Front ends share them, and would otherwise get
 * copies, and buffers that live long. Erases dead ops on tensors too, whose reads would cost copies.
 */
export function separateDestinations(root: Operation): void {
  const producers: Operation[] = [];
  root.walk((op) => op.results.some(isTensor) && producers.push(op));
  eraseDeadOps([...producers], (op) => op.results.some(isTensor));
  for (const { block, info, firstResult: value } of producers) {
    if (!block || !value) continue;
    const { uses } = value;
    const isEmpty = info === tensor.EmptyOp;
    if (!isEmpty && info !== arith.ConstantOp && info !== linalg.FillOp) continue;
    const isSliced = uses.some(({ owner }) => owner.info === tensor.ExtractSliceOp);
    for (const use of uses) {
      const isDestination = isEmpty
        ? use.owner.info !== tensor.DimOp && !(isSliced && isOfAPart(use))
        : tiedResult(use);
      const isOnlyUse = info === linalg.FillOp && value.hasOneUse && use.owner.block === block;
      const own = isDestination && !isOnlyUse && remake(Builder.before(anchorOf(use.owner)), value, use.owner);
      if (own) use.set(own);
    }
  }
  eraseDeadOps(producers, (op) => op.results.some(isTensor));
}

/** At most so many ops are moved to make one destination available. */
const MOST_MOVED = 32;

/** Moves ops up their blocks. It keeps its own numbers, because a block would renumber all its ops after each move. */
class Hoister {
  private readonly positions = new Map<Operation | undefined, number>();

  constructor(root: Operation) {
    root.walk((op) => this.positions.set(op, this.positions.size));
  }

  private positionOf(op: Operation | undefined): number {
    return this.positions.get(op) ?? -1;
  }

  /** Puts `ops` just before `anchor`, unless the numbers between it and its neighbour have run out. */
  place(ops: readonly Operation[], anchor: Operation): void {
    const [low, high] = [this.positionOf(anchor.previous), this.positionOf(anchor)];
    for (const [i, op] of ops.entries()) {
      op.moveBefore(anchor);
      this.positions.set(op, low + ((high - low) * (i + 1)) / (ops.length + 1));
    }
  }

  /** Makes `values`, which some op after `anchor` in its block uses, available to `anchor`, if that can be done. */
  hoist(values: readonly Value[], anchor: Operation): boolean {
    const start = this.positionOf(anchor);
    if (start - this.positionOf(anchor.previous) < 1e-6) return false;
    const late = new Set<Operation>();
    const need = ({ definingOp: op }: Value): unknown =>
      op && op.block === anchor.block && this.positionOf(op) >= start && late.add(op);
    values.forEach(need);
    for (const op of late) {
      if (op === anchor || late.size > MOST_MOVED || !isEffectFree(op)) return false;
      op.walk((inner) => inner.operands.forEach(need));
    }
    this.place(
      [...late].sort((a, b) => this.positionOf(a) - this.positionOf(b)),
      anchor,
    );
    return true;
  }
}

/** The operand in whose buffer `result` is expected to be: a destination, or what a loop starts with. */
function predecessorOf(result: Value): Use | undefined {
  const op = result.definingOp;
  const initial = op && channelsOf(op).find(({ receivers }) => receivers.includes(result));
  return tiedOperand(result) ?? initial?.sources.find(({ owner }) => owner === op);
}

/** The `tensor.empty` in which `source` is computed, if nothing else looks at any step on the way. */
function emptyBehind(source: Use, isOurs: (op: Operation) => boolean): Operation | undefined {
  for (let use: Use | undefined = source; use; use = predecessorOf(use.value)) {
    const [step, { definingOp, uses }] = [use, use.value];
    const isHarmless = (other: Use): boolean =>
      other === step || other.owner.info === tensor.DimOp || isOurs(other.owner);
    if (!uses.every(isHarmless)) return undefined;
    if (definingOp?.info === tensor.EmptyOp) return definingOp;
  }
  return undefined;
}

/**
 * Computes a tensor that is only copied into another right there:
 *
 *     %e = tensor.empty()                            %e = tensor.extract_slice %t[1] [4] [1]
 *     %r = linalg.exp ins(%x) outs(%e)        ->     %r = linalg.exp ins(%x) outs(%e)
 *     tensor.insert_slice %r into %t[1] [4] [1]      tensor.insert_slice %r into %t[1] [4] [1]
 */
export function eliminateEmptyTensors(root: Operation): void {
  const writes: Use[] = [];
  root.walk((op) => {
    const dest = op.firstOperand?.nextOperand;
    if (dest && isTensor(dest.value) && bufferizationOf(op)?.access?.(dest).source) writes.push(dest);
  });
  const hoister = writes.length > 0 ? new Hoister(root) : undefined;
  const made = new Set<Operation | undefined>();
  for (const dest of writes) {
    const { source, slice } = bufferizationOf(dest.owner)?.access?.(dest) ?? {};
    const empty = tensor.EmptyOp.match(source && emptyBehind(source, (op) => made.has(op)));
    const whole = dest.value;
    if (!hoister || !empty || empty.op.block !== anchorOf(dest.owner).block || !whole.is(TensorType)) continue;
    const needed = dest.owner.operands.filter((_, i) => i !== source?.index);
    if ((!slice && whole.type !== empty.result.type) || !hoister.hoist(needed, empty.op)) continue;
    const result = empty.result.type;
    const part =
      slice &&
      tensor.ExtractSliceOp.build(root.context, empty.op.loc, { source: whole, result, ...tensor.sliceParts(slice) });
    if (part) hoister.place([part.op], empty.op);
    made.add(part?.op);
    empty.result.replaceAllUsesWith(part?.result ?? whole);
    empty.op.erase();
  }
}
