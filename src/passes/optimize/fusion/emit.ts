// Writes a group as one nest. What its members hand each other stays in a register, or in a row on the stack:
//
//   fill t; t += a * b; out = max(t, 0)    =>    for i, j: { t = 0; for k: t += a[i, k] * b[k, j]; out[i, j] = max(t, 0) }
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { AffineMap, DYNAMIC, InsertionPoint, MemRefType, productOf, Rewriter, type Value } from "../../../ir/index.ts";
import { buildIteration } from "../../expand/linalg/to-loops.ts";
import { inScope, scratchMemory } from "../emit/memory.ts";
import { buildNest } from "../outline-nests.ts";
import { regroupableKind } from "../regrouping.ts";
import { type Group, type Member, ownLoops } from "./groups.ts";
import { type Extent, isCounter, movesWith, type Stage, strideAlong } from "./stage.ts";

/** The elements of a row that may go on the stack. */
const LONGEST_ROW = 8192;

/** Where the elements of a buffer are found: in `memory`, by these of its subscripts. */
interface Home {
  readonly memory: Value;
  readonly dims: readonly number[];
}

/** A buffer that the group writes, and touches only where the shared loops point. */
interface Handover {
  readonly buffer: Value<MemRefType>;
  /** The dimension that each shared loop subscripts. */
  readonly dims: readonly number[];
  /** Whether nothing outside the group sees it. */
  readonly isTemporary: boolean;
}

const largestFirst = <T>(items: readonly T[], size: (item: T) => number): T[] =>
  items.toSorted((a, b) => Number(size(b) > size(a)) - Number(size(b) < size(a)));

function handoversOf(members: readonly Member[]): Handover[] {
  const uses = members.flatMap(({ stage, loops }) => stage.operands.map((operand) => ({ operand, loops })));
  const written = new Set(uses.flatMap(({ operand }) => (operand.isWritten ? operand.buffer : [])));
  return [...written].flatMap((buffer) => {
    const own = uses.filter(({ operand }) => operand.buffer === buffer);
    const [{ operand: first, loops }] = own;
    const dims = loops.map((loop) => first.subscripts.findIndex((expr) => isCounter(expr, loop)));
    const isAligned = own.every((use) =>
      dims.every((dim, i) => dim >= 0 && isCounter(use.operand.subscripts[dim], use.loops[i])),
    );
    const isSeenOutside = buffer.users.some(
      (user) => user.info !== memref.DeallocOp && !members.some(({ stage }) => stage.op === user),
    );
    const isTemporary = buffer.definingOp?.info === memref.AllocOp && !first.isRead && !isSeenOutside;
    return isAligned ? { buffer, dims, isTemporary } : [];
  });
}

/** The reductions of a stage, outermost first. If their terms may be regrouped, they follow its largest input through memory. */
function orderOfReductions({ model, operands, reductions }: Stage): readonly number[] {
  const mayRegroup = model.outputs.every((_, i) => {
    const [total, next] = [model.body.arguments[model.inputs.length + i], model.body.last?.operand(i)];
    return total.hasOneUse && next?.hasOneUse && next.definingOp === total.users[0] && regroupableKind(total.users[0]);
  });
  const moved = operands.filter((operand) => reductions.every((loop) => movesWith(operand, loop)));
  const input = moved.find(({ subscripts }) => subscripts.some((expr) => expr.isBinary())) ?? moved.at(0);
  return mayRegroup && input ? largestFirst(reductions, (loop) => strideAlong(input, loop)) : reductions;
}

class GroupEmitter {
  private readonly homes = new Map<Value, Home>();
  /** The buffers of which an iteration touches one element, each with its value if that has been read or written yet. */
  private readonly cells = new Map<Value, Value | undefined>();

  constructor(
    private readonly b: Rewriter,
    private readonly members: readonly Member[],
  ) {}

  private rangeOf(extent: Extent): scf.LoopRange {
    const isDim = typeof extent === "object" && "dim" in extent;
    return scf.countTo(this.b, isDim ? memref.mixedSize(this.b, extent.buffer, extent.dim) : extent);
  }

  /** The loop optimiser takes the last dimension to be the one along which elements are neighbours. */
  private inMemoryOrder(buffer: Value<MemRefType>): Home {
    const { type } = buffer;
    const strides = type.strided?.strides ?? [];
    const natural = type.shape.map((_, dim) => dim);
    if (strides.includes(DYNAMIC) || strides.at(-1) === 1 || !strides.includes(1))
      return { memory: buffer, dims: natural };
    const dims = largestFirst(natural, (dim) =>
      strides[dim] === 1 ? Number(type.shape[dim] === 1) : Math.abs(strides[dim]) + 1,
    );
    const permutation = AffineMap.ofDims(dims.length, dims);
    const result = memref.inferTransposedType(type, permutation);
    return { memory: this.b.value(memref.TransposeOp, { in: buffer, permutation, result }), dims };
  }

  private place(buffer: Value, indices: readonly Value[]): { memref: Value; indices: readonly Value[] } {
    const home = this.homes.get(buffer);
    return home ? { memref: home.memory, indices: home.dims.map((dim) => indices[dim]) } : { memref: buffer, indices };
  }

  private readonly access = {
    load: (b: Rewriter, buffer: Value, indices: readonly Value[]): Value =>
      this.cells.get(buffer) ?? b.value(memref.LoadOp, this.place(buffer, indices)),
    store: (b: Rewriter, value: Value, buffer: Value, indices: readonly Value[]): void => {
      if (this.cells.has(buffer)) this.cells.set(buffer, value);
      else b.create(memref.StoreOp, { value, ...this.place(buffer, indices) });
    },
  };

  private member(member: Member, shared: readonly Value[], indicesOf: (buffer: Value) => readonly Value[]): void {
    const { b, cells } = this;
    const { stage, loops } = member;
    b.loc = stage.op.loc;
    const outputs = stage.operands.filter(({ isWritten }) => isWritten);
    const own = [
      ...largestFirst(ownLoops(member), (loop) => strideAlong(outputs[0], loop)),
      ...orderOfReductions(stage),
    ];
    const carried = own.length > 0 ? outputs.filter(({ buffer }) => cells.has(buffer)) : [];
    const values = (): Value[] => carried.map(({ buffer }) => this.access.load(b, buffer, indicesOf(buffer)));
    const assign = (next: readonly Value[]): void => {
      for (const [i, { buffer }] of carried.entries()) cells.set(buffer, next[i]);
    };
    const iteration = (inner: readonly Value[], current: readonly Value[]): Value[] => {
      assign(current);
      const counters = stage.extents.map((_, loop) => shared[loops.indexOf(loop)] ?? inner[own.indexOf(loop)]);
      buildIteration(b, stage.model, this.access, counters);
      return values();
    };
    assign(
      scf.buildLoopNest(
        b,
        own.map((loop) => this.rangeOf(stage.extents[loop])),
        iteration,
        values(),
      ),
    );
  }

  emit(): void {
    const { b, members, cells } = this;
    const { stage, loops } = members[members.length - 1];
    const handovers = members.length > 1 ? handoversOf(members) : [];
    const ownDims = ({ buffer, dims }: Handover): number[] =>
      buffer.type.shape.flatMap((_, dim) => (dims.includes(dim) ? [] : dim));
    const rowOf = (handover: Handover): number[] => ownDims(handover).map((dim) => handover.buffer.type.shape[dim]);
    const elements = handovers.filter((handover) => ownDims(handover).length === 0);
    const rows = handovers.filter((handover) => {
      const row = rowOf(handover);
      return handover.isTemporary && row.length > 0 && !row.includes(DYNAMIC) && productOf(row) <= LONGEST_ROW;
    });
    const buffers = new Set(members.flatMap((member) => member.stage.operands.map(({ buffer }) => buffer)));
    for (const buffer of buffers) this.homes.set(buffer, this.inMemoryOrder(buffer));

    const [output] = stage.operands.filter(({ isWritten }) => isWritten);
    const order = largestFirst(loops, (loop) => strideAlong(output, loop));
    const body = (counters: readonly Value[]): void => {
      const shared = loops.map((loop) => counters[order.indexOf(loop)]);
      const indicesOf = (buffer: Value): Value[] => {
        const dims = elements.find((element) => element.buffer === buffer)?.dims ?? [];
        return dims.map((_, dim) => shared[dims.indexOf(dim)]);
      };
      for (const { buffer } of elements) cells.set(buffer, undefined);
      for (const row of rows) {
        const memory = scratchMemory(b, MemRefType.get(rowOf(row), row.buffer.type.elementType));
        this.homes.set(row.buffer, { memory, dims: ownDims(row) });
      }
      for (const member of members) this.member(member, shared, indicesOf);
      for (const { buffer, isTemporary } of elements) {
        const value = cells.get(buffer);
        if (value && !isTemporary) b.create(memref.StoreOp, { value, ...this.place(buffer, indicesOf(buffer)) });
      }
    };
    const ranges = order.map((loop) => this.rangeOf(stage.extents[loop]));
    // With rows on the stack, the loop optimiser sees only the loops inside, so the nest is marked as one here.
    const overRows = (): void => void scf.buildParallel(b, ranges, (counters) => inScope(b, () => body(counters)));
    if (rows.length > 0 && ranges.length > 0) buildNest(b, overRows);
    else scf.buildLoopNest(b, ranges, body);
  }
}

/** Replaces the stages of a group with one nest. */
export function emitGroup({ members, frees }: Group): void {
  const { op } = members[members.length - 1].stage;
  const b = new Rewriter(op.context, InsertionPoint.before(op), op.loc);
  new GroupEmitter(b, members).emit();
  for (const free of frees) if (free.block && free.isBefore(op)) free.moveAfter(op);
  for (const { stage } of members) stage.op.erase();
}
