// Walks a function, and notes where each buffer is freed or changes hands. It changes no IR.
//
// What a loop's arguments own is known only after its body, so the walk takes the first edge into a block for all of
// them, and starts again if a later one differs.
import * as memref from "../../../dialects/memref/index.ts";
import {
  type Block,
  BranchLike,
  CallLike,
  type FlowEdge,
  type Operation,
  postOrder,
  Region,
  type RegionFlowModel,
  Trait,
  type Value,
} from "../../../ir/index.ts";
import { forwardingsOf } from "../../analysis/alias.ts";
import type { Func } from "../../analysis/calls.ts";
import { Fate, isBuffer } from "../../analysis/escape.ts";
import { Liveness } from "../../analysis/liveness.ts";
import { type Conventions, ownershipFlow } from "./conventions.ts";
import { LastUses } from "./last-uses.ts";
import { type Handover, Holder, handOver } from "./ownership.ts";
import { Scope } from "./scope.ts";

/** The holders that take over on one way out of an op: one for each value that is passed. */
export interface Destination {
  readonly to: Region | Operation;
  readonly holders: readonly Holder[];
}

/** Where a handover happens. */
export type Site =
  | { readonly kind: "between" }
  | { readonly kind: "return" }
  | { readonly kind: "branch"; readonly successor: number; readonly holders: readonly Holder[] }
  /** The first `carried` values are operands. The others are used by the regions, and stay what they are. */
  | { readonly kind: "flow"; readonly owner: Operation; readonly carried: number; readonly ways: Destination[] };

/** A handover of `values`, just before `op` runs or as it is left. */
export type Step = Site & Handover & { readonly op: Operation; readonly values: readonly Value[] };

const buffersOf = ({ sources }: FlowEdge): Value[] => sources.map((use) => use.value).filter(isBuffer);

class Planner {
  steps: Step[] = [];
  private readonly holders = new Map<Block | undefined, Map<Value, Holder>>();
  private readonly started = new Set<Holder>();
  private isStale = false;

  constructor(
    private readonly function_: Func,
    private readonly conventions: Conventions,
  ) {
    do {
      [this.steps, this.isStale] = [[], false];
      this.started.clear();
      this.walkRegion(function_.body, undefined, undefined, []);
    } while (this.isStale);
  }

  private holderIn(block: Block | undefined, value: Value): Holder {
    const holders = this.holders.get(block) ?? new Map<Value, Holder>();
    const holder = holders.get(value) ?? new Holder(value);
    this.holders.set(block, holders.set(value, holder));
    return holder;
  }

  private start(scope: Scope, holders: readonly Holder[]): void {
    for (const holder of holders) this.started.add(holder);
    scope.add(holders);
  }

  private teach(holders: readonly Holder[], { shares }: Handover): void {
    for (const [i, { owns, lenders }] of shares.entries()) {
      const named = [...lenders].map((lender) => (typeof lender === "number" ? holders[lender] : lender));
      if (holders[i].learn({ owns, lenders: named }) && this.started.has(holders[i])) this.isStale = true;
    }
  }

  private pass(site: Site, op: Operation, scope: Scope, ending: ReadonlySet<Holder>, values: readonly Value[]): Step {
    const passed = values.map((value) => scope.lookup(value));
    const step = { ...site, ...handOver(ending, passed), op, values };
    if (step.bequests.length + values.length > 0) this.steps.push(step);
    return step;
  }

  /** Passes the operands of `edges`, which leave one op, and the values that the regions take over. */
  private follow(owner: Operation, edges: FlowEdge[], scope: Scope, ending: ReadonlySet<Holder>, taken: Value[]): void {
    const ways = edges.map(({ to, receivers }) => {
      const block = to instanceof Region ? to.entry : to.block;
      return { to, holders: [...receivers.filter(isBuffer), ...taken].map((value) => this.holderIn(block, value)) };
    });
    const operands = buffersOf(edges[0]);
    const site = { kind: "flow", owner, carried: operands.length, ways } as const;
    const step = this.pass(site, edges[0].from, scope, ending, [...operands, ...taken]);
    for (const { holders } of ways) this.teach(holders, step);
  }

  private walkRegion(
    region: Region,
    outer: Scope | undefined,
    flow: RegionFlowModel | undefined,
    taken: Value[],
  ): void {
    if (region.isEmpty) return;
    const liveness = new Liveness(region, isBuffer);
    for (const block of postOrder(region.entry).reverse()) {
      const scope = new Scope(outer);
      const parameters = block.isEntry && !flow ? [] : block.arguments.filter(isBuffer);
      const entering = [...(block.isEntry ? taken : liveness.liveIn(block)), ...parameters];
      this.walkBlock(block, scope, entering, liveness.liveOut(block));
      if (block.last)
        this.leave(block.last, scope, liveness, flow?.edges.filter(({ from }) => from === block.last) ?? []);
    }
  }

  private walkBlock(block: Block, scope: Scope, entering: readonly Value[], liveOut: ReadonlySet<Value>): void {
    // Whoever has a buffer's address may use that for as long as the block runs.
    const uses = new LastUses(
      block,
      (value) => liveOut.has(value) || this.conventions.escapes.may(value, Fate.Located),
    );
    this.start(
      scope,
      entering.map((value) => this.holderIn(block, value)),
    );
    let finished = entering.filter((value) => uses.isUnused(value));
    for (let op = block.first; op; op = op.next) {
      if (finished.length > 0) this.pass({ kind: "between" }, op, scope, scope.release(finished), []);
      if (!op.next) break;
      const moved = op.regions.length > 0 ? this.enter(op, scope, uses) : undefined;
      const results = op.results.filter(isBuffer);
      if (results.length > 0) this.start(scope, this.holdersOf(op, results, scope));
      finished = [...uses.at(op).filter((value) => !moved?.has(value)), ...results.filter((v) => uses.isUnused(v))];
    }
  }

  /** Walks the regions of `op`. A buffer that it is the last to use moves in, so that its result may take that over. */
  private enter(op: Operation, scope: Scope, uses: LastUses): ReadonlySet<Value> {
    const flow = ownershipFlow(op);
    const entries = flow?.edges.filter(({ from }) => from === op) ?? [];
    const last = uses.at(op).filter((value) => scope.has(value));
    const runsOneBlock =
      !flow?.repeats &&
      flow?.edges.every(({ from, to }) => (from === op ? to instanceof Region && to.hasOneBlock : to === op));
    const taken = runsOneBlock && op.results.some(isBuffer) ? last.filter((value) => uses.isCaptured(value)) : [];
    const operands = new Set(entries.slice(0, 1).flatMap(buffersOf));
    const moved = [...taken, ...last.filter((value) => operands.has(value) && !uses.isCaptured(value))];
    if (entries.length > 0) this.follow(op, entries, scope, scope.release(moved), taken);
    for (const region of op.regions) this.walkRegion(region, scope, flow, taken);
    return new Set(moved);
  }

  private holdersOf(op: Operation, results: readonly Value[], scope: Scope): Holder[] {
    const holders = results.map((result) => this.holderIn(op.block, result));
    if (op.regions.length > 0) return ownershipFlow(op) ? holders : [];
    const owners = holders.filter(({ value }) => this.conventions.isOurs(value, op));
    const view = memref.ViewLike.of(op);
    const isCall = CallLike.isImplementedBy(op.info);
    const direct = view ? [view.source] : forwardingsOf(op).map(([source]) => source.value);
    const sources = (isCall ? this.conventions.escapes.returnedBy(op) : direct).map((value) => scope.lookup(value));
    const lenders = direct.length > 0 ? sources : [...sources, ...owners, undefined];
    for (const holder of holders)
      holder.learn(owners.includes(holder) ? { owns: true, lenders: [] } : { owns: false, lenders });
    return holders;
  }

  private leave(end: Operation, scope: Scope, liveness: Liveness, edges: FlowEdge[]): void {
    const { remaining } = scope;
    if (edges.length > 0 && end.parentOp) this.follow(end.parentOp, edges, scope, remaining, []);
    else if (end.parentOp === this.function_.op && end.hasTrait(Trait.ReturnLike))
      this.pass({ kind: "return" }, end, scope, remaining, end.operands.filter(isBuffer));
    else if (end.successorUses.length === 0) this.pass({ kind: "between" }, end, scope, remaining, []);
    const branch = BranchLike.of(end);
    for (const [successor, block] of end.successors.entries()) {
      const live = [...liveness.liveIn(block)];
      const holders = [...live, ...block.arguments.filter(isBuffer)].map((value) => this.holderIn(block, value));
      const values = [...live, ...(branch?.operandsFor(successor).filter(isBuffer) ?? [])];
      this.teach(holders, this.pass({ kind: "branch", successor, holders }, end, scope, remaining, values));
    }
  }
}

/** The steps that free each buffer of a function once, in the order in which their flags depend on each other. */
export function planDeallocation(function_: Func, conventions: Conventions): readonly Step[] {
  return new Planner(function_, conventions).steps;
}
