import {
  InsertionPoint,
  NO_MATCH,
  type Operation,
  ownEffects,
  type Region,
  type RewritePattern,
  rewritePattern,
  SKIP,
  Trait,
} from "../../../ir/index.ts";
import { AllocaOp, AllocaScopeOp } from "../ops/index.ts";

/** The ops whose stack allocations would last until the end of `body`. */
function opsInScope(body: Region): Operation[] {
  const found: Operation[] = [];
  body.walk((op) => {
    found.push(op);
    return op.hasTrait(Trait.AllocationScope) ? SKIP : undefined;
  });
  return found;
}

const isAlloca = (op: Operation): boolean => op.info === AllocaOp;

/** Whether nothing but a terminator runs after `op` in its region. */
function endsRegion(op: Operation): boolean {
  return op.next !== undefined && op.next === op.block?.terminator && op.parentRegion?.hasOneBlock === true;
}

/** A loop counts as an allocation scope, but its lowering keeps each iteration's slots until the function returns. */
function freesItsStack(scope: Operation): boolean {
  return scope.info === AllocaScopeOp || scope.hasTrait(Trait.IsolatedFromAbove);
}

const inlineScope = rewritePattern(AllocaScopeOp, ({ op, bodyRegion }, rewriter) => {
  const { parentOp } = op;
  const { entry } = bodyRegion;
  const terminator = entry.last;
  if (!parentOp || !terminator) return NO_MATCH;
  const inside = opsInScope(bodyRegion);
  const mayAllocate = inside.some((child) => isAlloca(child) || !ownEffects(child));
  if (mayAllocate && !(parentOp.hasTrait(Trait.AllocationScope) && endsRegion(op))) return NO_MATCH;
  if (inside.some(isAlloca) && !freesItsStack(parentOp)) return NO_MATCH;
  rewriter.inlineBlock(entry, InsertionPoint.before(op));
  rewriter.replace(op, terminator.operands);
  rewriter.erase(terminator);
});

/** Moves allocations up into the scope around this one, if the two end together. */
const hoistAllocas = rewritePattern(AllocaScopeOp, ({ op, bodyRegion }, rewriter) => {
  let outermost = op;
  while (endsRegion(outermost) && outermost.parentOp && !outermost.parentOp.hasTrait(Trait.AllocationScope))
    outermost = outermost.parentOp;
  const scope = outermost.parentOp;
  if (outermost === op || !endsRegion(outermost) || !scope || !freesItsStack(scope)) return NO_MATCH;
  const isMovable = (child: Operation): boolean =>
    isAlloca(child) && child.operands.every((size) => !outermost.contains(size.region?.parentOp));
  const allocas = opsInScope(bodyRegion).filter(isMovable);
  if (allocas.length === 0) return NO_MATCH;
  rewriter.point = InsertionPoint.before(outermost);
  for (const alloca of allocas) rewriter.replace(alloca, rewriter.clone(alloca).results);
});

/** The canonicalisations of alloca_scope. */
export const allocaScopePatterns: readonly RewritePattern[] = [inlineScope, hoistAllocas];
