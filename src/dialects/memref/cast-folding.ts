// Lets an op look through the `memref.cast`s that feed it.
import {
  DYNAMIC,
  IN_PLACE,
  MemRefType,
  type Operation,
  type OpLike,
  operationOf,
  type Rewriter,
  type Value,
} from "../../ir/index.ts";
import { castTo } from "./builders.ts";
import { CastOp } from "./ops/index.ts";

/**
 * Gives `op` the source of each cast from a ranked memref among its operands, apart from `except`.
 * It is the whole fold of an op that works on any type of memref with the right rank.
 */
export function foldMemRefCasts(op: Operation, except?: Value): typeof IN_PLACE | undefined {
  let outcome: typeof IN_PLACE | undefined;
  for (let use = op.firstOperand; use; use = use.nextOperand) {
    const source = CastOp.producerOf(use.value)?.source;
    if (use.value === except || !source?.is(MemRefType)) continue;
    use.set(source);
    outcome = IN_PLACE;
  }
  return outcome;
}

/** The source of the cast that gives `value`, if both are strided and the cast only forgets: no `?` becomes a number. */
export function sourceOfForgetfulCast(value: Value): Value<MemRefType> | undefined {
  const source = CastOp.producerOf(value)?.source;
  if (!source?.is(MemRefType) || !value.is(MemRefType)) return undefined;
  const [from, to] = [source.type, value.type].map(
    ({ shape, strided }) => strided && [...shape, ...strided.strides, strided.offset],
  );
  return from && to?.every((extent, i) => extent === DYNAMIC || from[i] !== DYNAMIC) ? source : undefined;
}

/** Replaces an op that gives a memref with one of a more precise type, and casts that back for the users. */
export function replaceWithCast(rewriter: Rewriter, target: OpLike, replacement: Value): void {
  rewriter.replace(target, castTo(rewriter, replacement, operationOf(target).results[0].type));
}
