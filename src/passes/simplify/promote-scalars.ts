// Front ends such as Polygeist keep each local variable in a `memref.alloca` of rank 0. As memory, it ties all iterations
// of a loop together; as a value, only those that really hand it on.
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import * as ub from "../../dialects/ub/index.ts";
import { type Block, Builder, type Operation, Region, typesOf, type Use, type Value } from "../../ir/index.ts";
import { definePass } from "../framework/pass.ts";

/** Whether a use is a load or a store, with only `scf.for` and `scf.if` between it and the variable. */
function isPlainAccess({ owner, index, value }: Use): boolean {
  if (owner.info !== memref.LoadOp && !(owner.info === memref.StoreOp && index === 1)) return false;
  let op: Operation | undefined = owner;
  while (op && op.block !== value.block) {
    op = op.parentOp;
    if (op?.info !== scf.ForOp && op?.info !== scf.IfOp) return false;
  }
  return true;
}

/** Where one variable is accessed. */
class Variable {
  /** The accesses and the ops around them, in order. */
  private readonly involved = new Map<Block | undefined, Operation[]>();
  private readonly writers = new Set<Operation>();

  /** `value` is what the variable holds at the op that is being rewritten. */
  constructor(
    readonly home: Block,
    public value: Value,
  ) {}

  /** Must be told of the accesses in the order of the text. */
  addAccess(access: Operation): void {
    for (let op: Operation | undefined = access; op; op = op.block === this.home ? undefined : op.parentOp) {
      const ops: Operation[] = this.involved.get(op.block) ?? [];
      if (ops.at(-1) !== op) ops.push(op);
      this.involved.set(op.block, ops);
      if (access.info === memref.StoreOp) this.writers.add(op);
    }
  }

  /** Whether the value before `op` may be read, given whether the one after it may. */
  private isLiveBefore(op: Operation, isLiveAfter: boolean): boolean {
    if (op.regions.length === 0) return op.info === memref.LoadOp;
    const atStart = ({ first }: Region): boolean =>
      (this.involved.get(first) ?? []).reduceRight((live, inner) => this.isLiveBefore(inner, live), isLiveAfter);
    return op.regions.some(atStart) || (op.info === scf.ForOp && isLiveAfter);
  }

  /** Calls `visit` with each loop and branch that stores to the variable, and whether it must hand the value on. */
  forEachWriter(visit: (op: Operation, flowsOut: boolean) => void, block = this.home, isLiveAtEnd = false): void {
    let isLive = isLiveAtEnd;
    for (const op of this.involved.get(block)?.toReversed() ?? []) {
      const isLiveAfter = isLive;
      isLive = this.isLiveBefore(op, isLiveAfter);
      if (op.regions.length === 0 || !this.writers.has(op)) continue;
      const flowsOut = op.info === scf.ForOp ? isLive : isLiveAfter;
      visit(op, flowsOut);
      for (const { first } of op.regions) if (first) this.forEachWriter(visit, first, flowsOut);
    }
  }
}

/** The variables that a loop or a branch stores to, and those of them that it hands on. */
interface Stores {
  readonly written: Variable[];
  readonly carried: Variable[];
}

/** Replaces `op` with one that also gives the values of `carried`, which its regions yield already. */
function addResults(op: Operation, carried: readonly Variable[]): void {
  const b = Builder.before(op);
  const [first, second] = op.regions.map((region) => new Region(...region.blocks));
  const before = carried.map(({ value }) => value);
  const shared = { results: typesOf([...op.results, ...before]), attributes: op.attributes };
  const loop = scf.ForOp.match(op);
  const { results } = loop
    ? b.create(scf.ForOp, {
        ...shared,
        lowerBound: loop.lowerBound,
        upperBound: loop.upperBound,
        step: loop.step,
        unsignedCmp: loop.unsignedCmp,
        initArgs: [...loop.initArgs, ...before],
        region: first,
      })
    : b.create(scf.IfOp, { ...shared, condition: op.operand(0), thenRegion: first, elseRegion: second });
  for (const result of op.results) result.replaceAllUsesWith(results[result.index]);
  for (const [i, variable] of carried.entries()) variable.value = results[op.resultCount + i];
  op.erase();
}

/** Turns the loads and stores of all variables into values, in one walk. */
class Promotion {
  private readonly variables = new Map<Value | undefined, Variable>();
  private readonly stores = new Map<Operation, Stores>();

  constructor(root: Operation) {
    root.walk((op) => {
      const slot = memref.AllocaOp.match(op)?.memref;
      if (op.block && slot?.type.rank === 0 && slot.uses.every(isPlainAccess)) {
        const unset = Builder.before(op).value(ub.PoisonOp, { result: slot.type.elementType });
        this.variables.set(slot, new Variable(op.block, unset));
      }
      this.accessedBy(op)?.addAccess(op);
    });
    for (const variable of this.variables.values()) {
      variable.forEachWriter((op, flowsOut) => {
        const stores = this.stores.get(op) ?? { written: [], carried: [] };
        this.stores.set(op, stores);
        stores.written.push(variable);
        if (flowsOut) stores.carried.push(variable);
      });
    }
  }

  private accessedBy(op: Operation): Variable | undefined {
    const position = op.info === memref.LoadOp ? 0 : op.info === memref.StoreOp ? 1 : undefined;
    return position === undefined ? undefined : this.variables.get(op.operand(position));
  }

  run(root: Operation): void {
    if (this.variables.size > 0) this.rewrite(root);
    for (const slot of this.variables.keys()) slot?.definingOp?.erase();
  }

  private rewrite(op: Operation): void {
    const variable = this.accessedBy(op);
    if (!variable) {
      if (op.regions.length > 0) this.rewriteRegions(op);
      return;
    }
    if (op.info === memref.StoreOp) variable.value = op.operand(0);
    else op.result(0).replaceAllUsesWith(variable.value);
    op.erase();
  }

  private rewriteRegions(op: Operation): void {
    const { written = [], carried = [] } = this.stores.get(op) ?? {};
    const before = written.map(({ value }) => value);
    const b = Builder.before(op);
    for (const region of op.regions) {
      if (region.isEmpty && carried.length > 0) region.takeBlocks(b.region([], () => b.create(scf.YieldOp, {})));
      if (op.info === scf.ForOp)
        for (const variable of carried) variable.value = region.entry.addArgument(variable.value.type, op.loc);
      region.forEachOp((inner) => this.rewrite(inner));
      const end = carried.length > 0 ? region.entry.last : undefined;
      end?.setOperands([...end.operands, ...carried.map(({ value }) => value)]);
      for (const [i, variable] of written.entries()) variable.value = before[i];
    }
    if (carried.length > 0) addResults(op, carried);
  }
}

export const promoteScalars = definePass("promote-scalars", {
  summary: "Turns each rank-0 memref.alloca that is only loaded and stored into values.",
  run: (root) => new Promotion(root).run(root),
});
