// Ops that make a buffer of given sizes: constant sizes move into the type, and a buffer that nobody reads goes away.
import {
  type MatchResult,
  type MemRefType,
  NO_MATCH,
  type Operation,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  type Value,
} from "../../../ir/index.ts";
import { foldMixedList, mergeMixed, splitMixed } from "../../mixed-values.ts";
import { replaceWithCast } from "../cast-folding.ts";
import { AllocaOp, AllocOp, CastOp, DeallocOp, ReallocOp, StoreOp, ViewOp } from "../ops/index.ts";
import { hasIdentityLayout } from "../types/layouts.ts";

/** Has `rebuild` make the buffer anew, with the sizes that are constants in its type, if there are any. */
function absorbConstantSizes(
  rewriter: Rewriter,
  op: Operation,
  type: MemRefType,
  sizes: readonly Value[],
  rebuild: (type: MemRefType, sizes: readonly Value[]) => Value,
): MatchResult {
  const { statics, dynamics } = splitMixed(foldMixedList(mergeMixed(type.shape, sizes), (size) => size >= 0));
  if (dynamics.length === sizes.length) return NO_MATCH;
  replaceWithCast(rewriter, op, rebuild(type.with({ shape: statics }), dynamics));
}

function eraseUnread({ op }: { op: Operation }, rewriter: Rewriter): MatchResult {
  const [buffer] = op.results;
  for (let use = buffer.firstUse; use; use = use.next) {
    const store = StoreOp.match(use.owner);
    if (store ? store.value === buffer : use.owner.info !== DeallocOp) return NO_MATCH;
  }
  for (const user of buffer.users) rewriter.erase(user);
  rewriter.erase(op);
}

const viewConstantSizes = rewritePattern(ViewOp, ({ op, source, byte_shift, sizes, result }, rewriter) =>
  absorbConstantSizes(rewriter, op, result.type, sizes, (type, rest) =>
    rewriter.value(ViewOp, { source, byte_shift, sizes: rest, result: type }),
  ),
);

const viewOfCastAlloc = rewritePattern(ViewOp, ({ op, source, byte_shift, sizes, result }, rewriter) => {
  const original = CastOp.producerOf(source)?.source;
  const buffer = original && AllocOp.producerOf(original)?.memref;
  if (!buffer || !hasIdentityLayout(buffer.type)) return NO_MATCH;
  rewriter.replaceWithNew(op, ViewOp, { source: buffer, byte_shift, sizes, result: result.type });
});

/** The canonicalisations of alloc, alloca, realloc and view. */
export const allocationPatterns: readonly RewritePattern[] = [
  ...[AllocOp, AllocaOp].flatMap((kind) => [
    rewritePattern(kind, ({ op, memref, dynamicSizes, symbolOperands, alignment }, rewriter) =>
      absorbConstantSizes(rewriter, op, memref.type, dynamicSizes, (type, rest) =>
        rewriter.value(kind, { memref: type, dynamicSizes: rest, symbolOperands, alignment }),
      ),
    ),
    rewritePattern(kind, eraseUnread),
  ]),
  rewritePattern(ReallocOp, eraseUnread),
  viewConstantSizes,
  viewOfCastAlloc,
];
