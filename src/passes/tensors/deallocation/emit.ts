// Carries out a plan: frees, the flags of holders that own their buffer only sometimes, and copies of results.
import * as bufferization from "../../../dialects/bufferization/index.ts";
import * as cf from "../../../dialects/cf/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  addChannel,
  Block,
  BranchLike,
  Builder,
  InsertionPoint,
  type Operation,
  type Use,
  usesOf,
  type Value,
} from "../../../ir/index.ts";
import { isBuffer } from "../../analysis/escape.ts";
import { type Condition, IndexArithmetic } from "../../expand/arith/indices.ts";
import type { Holder } from "./ownership.ts";
import type { Step } from "./plan.ts";

type StepOf<Kind> = Extract<Step, { kind: Kind }>;

/** Gives a branch's edge a block of its own, and gives the branch that ends it. */
function splitEdge(branch: Operation, successor: number): Operation {
  const [edge, model, block] = [branch.successorUses[successor], BranchLike.of(branch), new Block()];
  branch.parentRegion?.insert(block, branch.block?.next);
  const b = new Builder(branch.context, InsertionPoint.atEnd(block), branch.loc);
  const jump = b.create(cf.BranchOp, { dest: edge.value, destOperands: model?.operandsFor(successor) ?? [] });
  model?.setOperandsFor(successor, []);
  edge.set(block);
  return jump.op;
}

const mathBefore = (op: Operation): IndexArithmetic => new IndexArithmetic(Builder.before(op));

const needsFlag = ({ owns }: Holder): boolean => owns === "sometimes";

/** What each way into a flag passes until its own step is built. A way that never runs keeps it. */
type StandIns = Map<Operation | Use<Block>, Value>;

function addStandIn(standIns: StandIns, way: Operation | Use<Block>, user: Operation): Value {
  const standIn = mathBefore(user).truth(false);
  standIns.set(way, standIn);
  return standIn;
}

/** Builds the steps of one function, in order. */
export class StepEmitter {
  private readonly flags = new Map<Holder, Condition>();
  private readonly standIns = new Map<Holder, StandIns>();

  /** `gives` tells whether the caller must own a result. */
  constructor(private readonly gives: (position: number) => boolean) {}

  emit(step: Step): void {
    if (step.kind === "branch") this.branch(step);
    else if (step.kind === "flow") this.flow(step);
    else if (step.kind === "return") this.return(step);
    else this.settle(step, mathBefore(step.op));
  }

  /** Frees what has no heir, and gives for each value whether it now owns its buffer. */
  private settle({ bequests, shares, values }: Step, math: IndexArithmetic): Condition[] {
    const b = math.builder;
    const address = (source: Value): Value => b.value(memref.ExtractAlignedPointerAsIndexOp, { source });
    const owned = shares.map(({ owns }): Condition => owns === true);
    for (const { owner, heirs, isCertain } of bequests) {
      let isLeft = this.flags.get(owner) ?? true;
      for (const heir of heirs) {
        const differs = !isCertain && math.holds(address(owner.value), "ne", address(values[heir]));
        const isSame = typeof differs === "boolean" ? !differs : math.compare("eq", differs, 0);
        if (owned[heir] !== true) owned[heir] = math.any([owned[heir], math.all([isLeft, isSame])]);
        isLeft = math.all([isLeft, differs]);
      }
      const free = (): void => void b.create(memref.DeallocOp, { memref: owner.value });
      if (isLeft === true) free();
      else if (isLeft !== false) scf.buildIf(b, isLeft, free);
    }
    return owned;
  }

  /** Makes `flag` what `holders` get from `from`, in the place of the constant that stood in for it. */
  private feed(holders: readonly Holder[], from: Operation | Use<Block>, flag: Condition, math: IndexArithmetic): void {
    for (const standIn of new Set(holders.flatMap((holder) => this.standIns.get(holder)?.get(from) ?? []))) {
      standIn.replaceAllUsesWith(math.truth(flag));
      standIn.definingOp?.erase();
    }
  }

  private flow(step: StepOf<"flow">): void {
    const { op, owner, carried, ways } = step;
    const math = mathBefore(op);
    for (const [i, flag] of this.settle(step, math).entries()) {
      const flagged = ways
        .map(({ to, holders }) => ({ to, holder: holders[i] }))
        .filter(({ holder }) => needsFlag(holder));
      for (const { to, holder } of flagged) {
        if (i >= carried) this.flags.set(holder, flag);
        if (this.flags.has(holder)) continue;
        const standIns: StandIns = new Map();
        const receivers = addChannel(owner, to, op.context.i1, (from) => addStandIn(standIns, from, from));
        for (const other of flagged.filter((way) => !this.flags.has(way.holder))) {
          this.flags.set(other.holder, receivers.get(other.to) ?? false);
          this.standIns.set(other.holder, standIns);
        }
      }
      this.feed(
        flagged.map(({ holder }) => holder),
        op,
        flag,
        math,
      );
    }
  }

  private branch(step: StepOf<"branch">): void {
    const { op, successor, holders, bequests } = step;
    const edge = op.successorUses[successor];
    for (const holder of holders.filter((each) => needsFlag(each) && !this.flags.has(each))) {
      const standIns: StandIns = new Map();
      for (const incoming of usesOf(edge.value)) {
        const [{ owner, index }, model] = [incoming, BranchLike.of(incoming.owner)];
        model?.setOperandsFor(index, [...model.operandsFor(index), addStandIn(standIns, incoming, owner)]);
      }
      this.flags.set(holder, edge.value.addArgument(op.context.i1, op.loc));
      this.standIns.set(holder, standIns);
    }
    const mayFree = bequests.some(({ isCertain }) => !isCertain);
    const math = mathBefore(mayFree && op.successorUses.length > 1 ? splitEdge(op, successor) : op);
    for (const [i, flag] of this.settle(step, math).entries()) this.feed([holders[i]], edge, flag, math);
  }

  private return(step: StepOf<"return">): void {
    const math = mathBefore(step.op);
    const b = math.builder;
    const owned = this.settle(step, math);
    for (const [i, use] of step.op.operandUses.filter(({ value }) => isBuffer(value)).entries()) {
      const [isOwned, input] = [owned[i], use.value];
      if (isOwned === true || !this.gives(use.index)) continue;
      const copy = (): Value[] => [b.value(bufferization.CloneOp, { input, output: input.type })];
      use.set((isOwned === false ? copy() : scf.buildIf(b, isOwned, () => [input], copy).results)[0]);
    }
  }
}
