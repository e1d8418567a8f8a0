// Finds the stages that can share their outer loops. A group grows backwards, from a consumer to its producers.
import * as memref from "../../../dialects/memref/index.ts";
import { allEffects, type Block, type Operation, type Value } from "../../../ir/index.ts";
import { areDisjoint, storageOf, ViewChains } from "../../analysis/alias.ts";
import {
  hasReuse,
  isCounter,
  iterationsOf,
  type Operand,
  type Stage,
  sameExtent,
  stageOf,
  strideAlong,
} from "./stage.ts";

const MOST_MEMBERS = 16;
/** A producer is looked for among so many ops. */
const FURTHEST = 96;
/** A longer reduction is better off cut into tiles, unless what it reads can be laid out for it. */
const DEEPEST = 1536;

/** A stage, and which of its loops stands for each loop that the group shares. */
export interface Member {
  readonly stage: Stage;
  readonly loops: readonly number[];
}

/** Stages that run together, in order, where the last one stood. */
export interface Group {
  readonly members: readonly Member[];
  /** What stood among them and must now wait for them. */
  readonly frees: readonly Operation[];
}

/** The parallel loops that a member runs by itself. */
export function ownLoops({ stage, loops }: Member): number[] {
  return stage.parallel.filter((loop) => !loops.includes(loop));
}

/** Whether a member only works out one element, in few enough steps that many such can stay in registers. */
function isPointwise(member: Member, views: ViewChains): boolean {
  const { stage } = member;
  const hasGlobal = stage.operands.some(({ buffer }) => storageOf(views.startOf(buffer)) === "global");
  const depth = iterationsOf(stage, stage.reductions);
  return iterationsOf(stage, ownLoops(member)) === 1 && (depth <= DEEPEST || (hasGlobal && depth < Infinity));
}

/** Whether the loops that a member runs by itself go along the rows of its operands. */
function isRowwise(member: Member): boolean {
  const { stage, loops } = member;
  const own = [...ownLoops(member), ...stage.reductions];
  const isAcrossRows = (operand: Operand): boolean =>
    own.some((loop) => strideAlong(operand, loop) > 0) &&
    loops.some((loop) => stage.extents[loop] !== 1 && strideAlong(operand, loop) === 1);
  return !hasReuse(stage) && !stage.operands.some(isAcrossRows);
}

class Grouping {
  private readonly views = new ViewChains();
  private readonly taken = new Set<Operation>();

  constructor(private readonly stages: ReadonlyMap<Operation, Stage | undefined>) {}

  private conflict(a: Pick<Operand, "buffer" | "isWritten">, b: { buffer: Value; isWritten: boolean }): boolean {
    return (a.isWritten || b.isWritten) && !areDisjoint(a.buffer, b.buffer, this.views);
  }

  /** Whether `stage` may run after `op` and not before it. */
  private mayPass(stage: Stage, op: Operation): boolean {
    return allEffects(op, ({ kind, value: buffer }) => {
      if (kind === "allocate" || op.info === memref.DeallocOp) return true;
      return (
        buffer !== undefined &&
        !stage.operands.some((own) => this.conflict(own, { buffer, isWritten: kind !== "read" }))
      );
    });
  }

  /** The members with `stage` in front, sharing the loops along which it gives or takes what they touch in the same iteration. */
  private joined(stage: Stage, members: readonly Member[]): Member[] | undefined {
    const pairs = members.flatMap((member) =>
      member.stage.operands.flatMap((theirs) =>
        stage.operands.filter((own) => this.conflict(own, theirs)).map((own) => ({ member, theirs, own })),
      ),
    );
    if (pairs.length === 0 || pairs.some(({ theirs, own }) => theirs.buffer !== own.buffer)) return undefined;
    const counterparts = members[0].loops.map((_, shared) =>
      stage.parallel.find((loop) =>
        pairs.every(
          ({ member, theirs, own }) =>
            sameExtent(stage.extents[loop], member.stage.extents[member.loops[shared]]) &&
            own.subscripts.some(
              (expr, dim) => isCounter(expr, loop) && isCounter(theirs.subscripts[dim], member.loops[shared]),
            ),
        ),
      ),
    );
    const isKept = (_: unknown, shared: number): boolean =>
      counterparts[shared] !== undefined && counterparts.indexOf(counterparts[shared]) === shared;
    const loops = counterparts.filter(isKept).filter((loop) => loop !== undefined);
    return [{ stage, loops }, ...members.map((member) => ({ ...member, loops: member.loops.filter(isKept) }))];
  }

  private isWorthwhile(members: readonly Member[]): boolean {
    const [{ stage, loops }, ...others] = members;
    // The registers around a contraction are full: nothing goes before it but what it starts from.
    const contraction = others.find((member) => hasReuse(member.stage));
    const feedsContraction = (operand: Operand): boolean =>
      contraction?.stage.operands.some(({ buffer, isWritten }) => isWritten && buffer === operand.buffer) ?? true;
    if (contraction && (stage.reductions.length > 0 || !stage.operands.some(feedsContraction))) return false;
    if (members.every((member) => isPointwise(member, this.views))) return true;
    return iterationsOf(stage, loops) > 1 && members.every(isRowwise);
  }

  /** The group that ends in `last`, unless it is in another. */
  endingIn(last: Stage): Group | undefined {
    if (this.taken.has(last.op)) return undefined;
    let members: Member[] = [{ stage: last, loops: last.parallel }];
    const passed: Operation[] = [];
    let among = 0;
    for (let op = last.op.previous; op && passed.length < FURTHEST && members.length < MOST_MEMBERS; op = op.previous) {
      const stage = this.taken.has(op) ? undefined : this.stages.get(op);
      const joined = stage && this.joined(stage, members);
      if (joined && this.isWorthwhile(joined) && passed.every((other) => this.mayPass(stage, other))) {
        [members, among] = [joined, passed.length];
        this.taken.add(op);
      } else passed.push(op);
    }
    const frees = passed.slice(0, among).filter(({ info }) => info === memref.DeallocOp);
    return { members, frees };
  }
}

/** Parts the stages of a block into groups, from its end backwards. A stage that joins no other is a group of one. */
export function groupsIn(block: Block): Group[] {
  const stages = new Map(block.ops.map((op) => [op, stageOf(op)]));
  const grouping = new Grouping(stages);
  return [...stages.values()].reverse().flatMap((stage) => (stage && grouping.endingIn(stage)) ?? []);
}
