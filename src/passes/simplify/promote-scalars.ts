// Front ends such as Polygeist keep each local variable in a `memref.alloca` of rank 0. As memory, it ties all iterations
// of a loop together; as a value, only those that really hand it on.
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import { type Block, Builder, type Operation, Region, typesOf, type Value } from "../../ir/index.ts";
import { definePass } from "../framework/pass.ts";

/** Turns the loads and stores of one variable into values that flow through `scf.for` and `scf.if`. */
class Promotion {
  /** The accesses, and the ops around them. */
  private readonly involved = new Set<Operation>();
  private readonly writers = new Set<Operation>();

  constructor(private readonly variable: Value) {}

  /** Whether the variable is only loaded and stored, and only inside structured control flow. */
  collect(): boolean {
    return this.variable.uses.every(({ owner, index }) => {
      const isStore = owner.info === memref.StoreOp && index === 1;
      for (let op: Operation | undefined = owner; op; op = op.parentOp) {
        if (op === owner ? !isStore && op.info !== memref.LoadOp : op.info !== scf.ForOp && op.info !== scf.IfOp)
          return false;
        this.involved.add(op);
        if (isStore) this.writers.add(op);
        if (op.block === this.variable.block) return true;
      }
      return false;
    });
  }

  private opsIn(block: Block | undefined): Operation[] {
    return block?.ops.filter((op) => this.involved.has(op)) ?? [];
  }

  /** Whether the value before `op` may be read, given whether the one after it may. */
  private isLiveBefore(op: Operation, isLiveAfter: boolean): boolean {
    if (op.regions.length === 0) return op.info === memref.LoadOp;
    const atStart = (region: Region): boolean =>
      this.opsIn(region.first).reduceRight((live, inner) => this.isLiveBefore(inner, live), isLiveAfter);
    return op.regions.some(atStart) || (op.info === scf.ForOp && isLiveAfter);
  }

  /** Rewrites a block that starts with the variable at `value`, and gives its value at the end. */
  rewrite(block: Block, value: Value, isLiveAtEnd: boolean): Value {
    const ops = this.opsIn(block);
    const isLiveAfter = ops.map(() => isLiveAtEnd);
    for (let i = ops.length - 1; i > 0; i--) isLiveAfter[i - 1] = this.isLiveBefore(ops[i], isLiveAfter[i]);
    for (const [i, op] of ops.entries()) {
      if (op.regions.length > 0) {
        value = this.rewriteStructured(op, value, isLiveAfter[i]);
        continue;
      }
      if (op.info === memref.StoreOp) value = op.operand(0);
      else op.results[0].replaceAllUsesWith(value);
      op.erase();
    }
    return value;
  }

  private rewriteStructured(op: Operation, value: Value, isLiveAfter: boolean): Value {
    const loop = scf.ForOp.match(op);
    const flowsOut = this.writers.has(op) && (loop ? this.isLiveBefore(op, isLiveAfter) : isLiveAfter);
    const b = Builder.before(op);
    const regions = op.regions.map((region) => {
      const moved = new Region();
      moved.takeBlocks(region.isEmpty && flowsOut ? b.region([], () => b.create(scf.YieldOp, {})) : region);
      const { first: block } = moved;
      const last =
        block && this.rewrite(block, loop && flowsOut ? block.addArgument(value.type, op.loc) : value, flowsOut);
      if (last && flowsOut) block.last?.setOperands([...block.last.operands, last]);
      return moved;
    });
    const extra = flowsOut ? [value] : [];
    const shared = { results: typesOf([...op.results, ...extra]), attributes: op.attributes };
    const { results } = loop
      ? b.create(scf.ForOp, {
          ...shared,
          lowerBound: loop.lowerBound,
          upperBound: loop.upperBound,
          step: loop.step,
          unsignedCmp: loop.unsignedCmp,
          initArgs: [...loop.initArgs, ...extra],
          region: regions[0],
        })
      : b.create(scf.IfOp, { ...shared, condition: op.operand(0), thenRegion: regions[0], elseRegion: regions[1] });
    for (const result of op.results) result.replaceAllUsesWith(results[result.index]);
    op.erase();
    return flowsOut ? results[op.results.length] : value;
  }
}

export const promoteScalars = definePass("promote-scalars", {
  summary: "Turns each rank-0 memref.alloca that is only loaded and stored into values.",
  run(root) {
    const variables: Operation[] = [];
    root.walk((op) => memref.AllocaOp.match(op)?.memref.type.rank === 0 && variables.push(op));
    for (const op of variables) {
      const variable = memref.AllocaOp.view(op).memref;
      const promotion = new Promotion(variable);
      if (!op.block || !promotion.collect()) continue;
      const unset = Builder.before(op).value(ub.PoisonOp, { result: variable.type.elementType });
      promotion.rewrite(op.block, unset, false);
      op.erase();
    }
  },
});
