// Chooses which dimension of each temporary buffer lies innermost: the one along which its producer runs best on vectors.
// A producer follows its inputs, so a choice is carried from op to op. An image that a convolution makes has its channels last.
import * as linalg from "../../../dialects/linalg/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  AffineMap,
  Builder,
  MemRefType,
  type Operation,
  productOf,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { sizeOf, type Target } from "../../../target/index.ts";
import { areDisjoint, storageOf, ViewChains } from "../../analysis/alias.ts";
import { remark } from "../explain.ts";
import { fillOnlyBorder } from "./borders.ts";
import { iterationsOf, movesWith, type Operand, type Stage, stageOf, strideAlong } from "./stage.ts";

/** What an input adds to the time of a loop on vectors, as a share of it. */
const PENALTY = { streamed: 0.1, transposedOnce: 0.15, scattered: 4 };
/** An input that so many iterations share can be packed. */
const ENOUGH_REUSE = 12;
/** Another layout must be better by this factor. */
const MARGIN = 1.02;

/** A `memref.copy` whose elements may be moved in any order. */
function orderlessCopy(op: Operation): ViewOf<typeof memref.CopyOp> | undefined {
  const copy = memref.CopyOp.match(op);
  const isRanked = op.operands.every((side) => side.is(MemRefType));
  return copy && isRanked && areDisjoint(copy.source, copy.target) ? copy : undefined;
}

/** `buffer` and its subviews, sources first, if nothing that uses them minds their layout. */
function freeViewsOf(buffer: Value<MemRefType>): Value<MemRefType>[] | undefined {
  const views = [buffer];
  for (const view of views) {
    for (const user of view.users) {
      const part = memref.SubViewOp.match(user)?.result;
      if (part?.type.rank === buffer.type.rank && user.operandCount === 1) views.push(part);
      else if (user.info !== memref.DeallocOp && !orderlessCopy(user) && !linalg.Structured.of(user)) return undefined;
    }
  }
  return views;
}

/** Allocates the buffer with `innermost` last, and hands its users a transposed view of it. */
function relayOut([buffer, ...parts]: readonly Value<MemRefType>[], innermost: number): void {
  const allocation = memref.AllocOp.producerOf(buffer);
  if (!allocation) return;
  const { shape, rank } = buffer.type;
  const order = [...shape.keys()].filter((dim) => dim !== innermost).concat(innermost);
  const b = Builder.before(allocation.op);
  const type = buffer.type.with({ shape: order.map((dim) => shape[dim]) });
  const memory = b.value(memref.AllocOp, {
    memref: type,
    alignment: allocation.alignment,
    attributes: allocation.op.attributes,
  });
  const permutation = AffineMap.ofDims(
    rank,
    shape.map((_, dim) => order.indexOf(dim)),
  );
  const view = b.value(memref.TransposeOp, {
    in: memory,
    permutation,
    result: memref.inferTransposedType(type, permutation),
  });
  for (const use of buffer.uses) use.set(use.owner.info === memref.DeallocOp ? memory : view);
  allocation.op.erase();
  for (const part of parts) {
    const subview = memref.SubViewOp.producerOf(part);
    if (subview) part.type = memref.inferSubViewType(subview.source.type, memref.sliceOf(subview));
  }
}

class LayoutChooser {
  private readonly views = new ViewChains((view) => view.info !== memref.SubViewOp);
  private readonly settled = new Set<Value>();

  constructor(
    private readonly target: Target,
    private readonly explain: boolean,
  ) {}

  private penalty(stage: Stage, input: Operand, loop: number): number {
    const stride = strideAlong(input, loop);
    if (stride === 0) return 0;
    const sharers = stage.parallel.filter((other) => !movesWith(input, other));
    const isDeep = stage.reductions.some((other) => movesWith(input, other));
    if (isDeep && storageOf(memref.underlyingBuffer(input.buffer)) === "global") return 0;
    const isShared = iterationsOf(stage, sharers) >= ENOUGH_REUSE;
    if (stride === 1) return isShared && !isDeep ? 0 : PENALTY.streamed;
    return isShared && isDeep ? PENALTY.transposedOnce : PENALTY.scattered;
  }

  /** The time of a stage with `loop` across the lanes, in no unit. */
  private cost(stage: Stage, output: Operand, loop: number): number {
    const lanes = this.target.vectorSize / sizeOf(output.buffer.type.elementType, this.target.dataLayout);
    const extent = iterationsOf(stage, [loop]);
    const inputs = stage.operands.filter(({ isWritten }) => !isWritten);
    const penalty = inputs.reduce((sum, input) => sum + this.penalty(stage, input, loop), 1);
    return (penalty * Math.ceil(extent / lanes) * lanes) / extent;
  }

  /** Settles the layout of `written`, unless it has been. `choose` gives its innermost dimension. */
  private settle(writer: Operation, written: Value, choose: () => number): void {
    const buffer = this.views.startOf(written);
    if (this.settled.has(buffer) || storageOf(buffer) !== "heap" || !buffer.is(MemRefType)) return;
    this.settled.add(buffer);
    const { rank, layout, hasStaticShape, shape } = buffer.type;
    const views = rank > 2 && !layout && hasStaticShape && productOf(shape) > 0 ? freeViewsOf(buffer) : undefined;
    const innermost = views && choose();
    if (!views || innermost === undefined || innermost < 0 || innermost === rank - 1) return;
    relayOut(views, innermost);
    if (this.explain)
      writer.context.report(remark(writer, `its result is laid out with dimension ${innermost} innermost`));
  }

  visit(op: Operation): void {
    const copy = orderlessCopy(op);
    if (copy?.source.is(MemRefType)) {
      const { shape, strided } = copy.source.type;
      this.settle(op, copy.target, () => shape.findLastIndex((size, dim) => size > 1 && strided?.strides[dim] === 1));
    }
    const stage = stageOf(op);
    // A fill runs as well along any dimension, so the next writer chooses.
    if (!stage || stage.operands.every(({ isWritten }) => isWritten)) return;
    for (const output of stage.operands.filter(({ isWritten }) => isWritten)) {
      this.settle(op, output.buffer, () => {
        const costs = output.subscripts.map((expr) =>
          expr.isDim() ? this.cost(stage, output, expr.position) : Infinity,
        );
        const least = Math.min(...costs);
        return costs.findLastIndex((cost) => cost <= least * MARGIN);
      });
    }
  }
}

/** Whether a copy's sides have their neighbouring elements along the last dimension, as its lowering hopes. */
function runsAlongRows({ op }: ViewOf<typeof memref.CopyOp>): boolean {
  return op.operands.every(
    (side) =>
      !side.is(MemRefType) ||
      !side.type.strided?.strides.slice(0, -1).includes(1) ||
      side.type.strided.strides.at(-1) === 1,
  );
}

/** Lays out the temporary buffers of the structured ops inside `root`. */
export function chooseLayouts(root: Operation, target: Target, explain: boolean): void {
  root.walkPostOrder((op) => fillOnlyBorder(op, target));
  const users: Operation[] = [];
  root.walk((op) => void ((op.info === memref.CopyOp || linalg.Structured.isImplementedBy(op.info)) && users.push(op)));
  const chooser = new LayoutChooser(target, explain);
  for (const op of users) chooser.visit(op);
  for (const op of users) {
    const copy = orderlessCopy(op);
    if (!copy || runsAlongRows(copy)) continue;
    linalg.buildGeneric(Builder.before(op), { inputs: [copy.source], outputs: [copy.target] }, ([element]) => element);
    op.erase();
  }
}
