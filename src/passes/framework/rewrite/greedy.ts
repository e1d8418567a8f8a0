import {
  foldOp,
  hasDominance,
  IN_PLACE,
  InsertionPoint,
  isConstantOp,
  isTriviallyDead,
  materializeFold,
  type Operation,
  type OpLike,
  operationOf,
  type Region,
  type RewritePattern,
  Rewriter,
  SKIP,
  type Value,
} from "../../../ir/index.ts";
import { ConstantPool } from "./constant-pool.ts";
import { PatternSet } from "./pattern-set.ts";
import { eraseUnreachableCode, type RegionSimplification, simplifyRegion } from "./simplify-regions.ts";

/** How to apply patterns. The defaults are MLIR's. */
export interface GreedyOptions {
  /** Starts with the first op, and not the last. */
  readonly topDown?: boolean;
  /** How many times to go over the region at most; 10 by default. */
  readonly maxIterations?: number;
  /** How many patterns to apply in one iteration at most. */
  readonly maxRewrites?: number;
  readonly regionSimplification?: RegionSimplification;
  /** Whether to fold ops, and to hoist and merge constants; both by default. */
  readonly fold?: boolean;
  readonly mergeConstants?: boolean;
}

/** A stack in which an op stands at most once. */
class Worklist {
  private readonly stack: (Operation | undefined)[] = [];

  has(op: Operation): boolean {
    return op.worklistPosition < this.stack.length && this.stack[op.worklistPosition] === op;
  }

  push(op: Operation): void {
    if (!this.has(op)) op.worklistPosition = this.stack.push(op) - 1;
  }

  remove(op: Operation): void {
    if (this.has(op)) this.stack[op.worklistPosition] = undefined;
  }

  reversed(): Worklist {
    const reversed = new Worklist();
    for (const op of this.stack.toReversed()) if (op) reversed.push(op);
    return reversed;
  }

  pop(): Operation | undefined {
    while (this.stack.length > 0) {
      const op = this.stack.pop();
      if (op) return op;
    }
    return undefined;
  }
}

/** Whether erasing `user` leaves `value` with at most one user, which may let a pattern match. */
function isNearlyUnused(value: Value, user: Operation): boolean {
  let other: Operation | undefined;
  for (let use = value.firstUse; use; use = use.next) {
    if (use.owner !== user && use.owner !== (other ??= use.owner)) return false;
  }
  return true;
}

/** Moving fewer uses than this costs too little to care about. */
const MANY_USES = 256;

function hasManyUses({ firstUse }: Value): boolean {
  for (let use = firstUse, count = 0; use; use = use.next) if (++count === MANY_USES) return true;
  return false;
}

/** In a graph region an op may use its own result. A pattern would replace that result with itself, for ever. */
function feedsItself(op: Operation): boolean {
  if (!op.firstResult || hasDominance(op.parentRegion)) return false;
  return op.results.some((result) => result.users.some((user) => op.contains(user)));
}

/** Revisits whatever a change may have affected. The order of visits is MLIR's, because it shows in the result. */
class GreedyDriver extends Rewriter {
  private worklist = new Worklist();
  private readonly promoted = new Set<Operation>();

  constructor(
    private readonly scope: Region,
    private readonly root: Operation,
    private readonly patterns: PatternSet<Rewriter>,
    private readonly options: GreedyOptions,
  ) {
    super(root.context);
  }

  protected override onModified(op: Operation): void {
    for (let next: Operation | undefined = op; next && next !== this.root; next = next.parentOp)
      this.worklist.push(next);
  }

  override insert(op: Operation): Operation {
    super.insert(op);
    this.onModified(op);
    if (op.regions.length > 0) op.walk((inner) => this.worklist.push(inner));
    return op;
  }

  override erase(target: OpLike): void {
    const op = operationOf(target);
    op.walkPostOrder((inner) => {
      for (let use = inner.firstOperand; use; use = use.nextOperand) {
        const { value } = use;
        const producer = value.definingOp;
        if (producer && this.root.contains(producer) && isNearlyUnused(value, inner)) this.onModified(producer);
      }
    });
    op.walk((inner) => this.worklist.remove(inner));
    super.erase(op);
  }

  /** Goes over the region until nothing changes; tells whether that happened in time. */
  run(): boolean {
    const { maxIterations = 10, regionSimplification = "aggressive" } = this.options;
    for (let iteration = 0; iteration < maxIterations; iteration++) {
      // An op that is never reached may use its own result, and patterns would rewrite it for ever.
      eraseUnreachableCode(this.scope, this);
      this.fillWorklist();
      const rewrote = this.drainWorklist();
      if (!simplifyRegion(this.scope, this, regionSimplification) && !rewrote) return true;
    }
    return false;
  }

  private fillWorklist(): void {
    const { topDown = false, mergeConstants = true } = this.options;
    const constants = new ConstantPool(this.scope, this);
    this.worklist = new Worklist();
    const visit = (op: Operation): unknown => {
      if (mergeConstants && isConstantOp(op) && !constants.adopt(op)) return SKIP;
      return this.onModified(op);
    };
    if (topDown) {
      this.scope.walk(visit);
      this.worklist = this.worklist.reversed();
    } else this.scope.walkPostOrder(visit);
  }

  private drainWorklist(): boolean {
    const { fold = true, maxRewrites = Infinity } = this.options;
    let changed = false;
    for (let rewrites = 0, op = this.worklist.pop(); op && rewrites < maxRewrites; op = this.worklist.pop()) {
      if (!op.block || feedsItself(op)) continue;
      if (isTriviallyDead(op)) {
        this.erase(op);
        changed = true;
        continue;
      }
      if (this.waitsForProducer(op)) continue;
      if (fold && this.fold(op)) changed = true;
      if (op.block && this.patterns.apply(op, this)) {
        changed = true;
        rewrites++;
      }
    }
    return changed;
  }

  /**
   * Going up a chain of ops that each fold to their operand would move the uses of all to every link in turn. So an op
   * with many uses lets a like producer go first.
   */
  private waitsForProducer(op: Operation): boolean {
    if (!op.firstResult || !op.firstOperand || !hasManyUses(op.firstResult)) return false;
    const producer = op.operands
      .map(({ definingOp }) => definingOp)
      .find((other) => other?.info === op.info && this.worklist.has(other) && !this.promoted.has(other));
    if (!producer) return false;
    this.promoted.add(producer);
    this.worklist.remove(producer);
    this.worklist.push(op);
    this.worklist.push(producer);
    return true;
  }

  private fold(op: Operation): boolean {
    const outcome = foldOp(op);
    if (outcome === IN_PLACE) {
      this.onModified(op);
      return true;
    }
    const folded = outcome && materializeFold(op, outcome);
    if (!folded) return false;
    this.point = InsertionPoint.before(op);
    for (const constant of folded.constants) this.insert(constant);
    this.replace(op, folded.values);
    return true;
  }
}

/** Folds, erases dead ops and applies `patterns` inside `root` until nothing changes. Tells whether it got that far. */
export function applyPatternsGreedily(
  root: Operation,
  patterns: readonly RewritePattern[],
  options: GreedyOptions = {},
): boolean {
  const set = new PatternSet(patterns);
  return root.regions.map((region) => new GreedyDriver(region, root, set, options).run()).every(Boolean);
}
