// Which buffers are ours to free, and who owns what a function returns.
import * as bufferization from "../../../dialects/bufferization/index.ts";
import * as func from "../../../dialects/func/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  BranchLike,
  CompileError,
  type DictionaryAttr,
  type FlowEdge,
  isMemRefType,
  type Operation,
  opError,
  RegionFlow,
  type RegionFlowModel,
  Trait,
  type Type,
  type Value,
} from "../../../ir/index.ts";
import { forwardingsOf } from "../../analysis/alias.ts";
import { CallGraph, type Func } from "../../analysis/calls.ts";
import { EscapeAnalysis, Fate, isBuffer } from "../../analysis/escape.ts";

const MANUAL = bufferization.MANUAL_DEALLOCATION;

function allocatesOnHeap({ info }: Operation): boolean {
  return info === memref.AllocOp || info === memref.ReallocOp || info === bufferization.CloneOp;
}

/** Puts `bufferization.manual_deallocation` on each allocation and each memref result inside `root`, or takes it off. */
export function markBuffersManual(root: Operation, isManual: boolean): void {
  const { unit, emptyDictionary } = root.context;
  const mark = isManual ? unit : undefined;
  const markResults = (owner: { res_attrs?: readonly DictionaryAttr[] }, types: readonly Type[]): void => {
    if (!types.some(isMemRefType)) return;
    const all = types.map((type, i) =>
      (owner.res_attrs?.[i] ?? emptyDictionary).with(MANUAL, isMemRefType(type) ? mark : undefined),
    );
    owner.res_attrs = all.some(({ entries }) => entries.length > 0) ? all : undefined;
  };
  root.walk((op) => {
    const [function_, call] = [func.FuncOp.match(op), func.CallIndirectOp.match(op)];
    if (function_) markResults(function_, function_.function_type.results);
    if (call) markResults(call, call.callee.type.results);
    if (allocatesOnHeap(op)) op.setAttribute(MANUAL, mark);
  });
}

/** The flow of `op`, if ownership can follow it: its runs do not overlap, and each exit passes one list wherever it goes. */
export function ownershipFlow(op: Operation): RegionFlowModel | undefined {
  const flow = op.regions.length > 0 ? RegionFlow.of(op) : undefined;
  const counts = new Map(flow?.edges.map(({ from, sources }) => [from, sources.length]));
  const isUniform = ({ from, sources }: FlowEdge): boolean => counts.get(from) === sources.length;
  return flow && !flow.isConcurrent && flow.edges.every(isUniform) ? flow : undefined;
}

/** What holds across the functions of a module. A function only borrows its arguments. */
export class Conventions {
  readonly graph: CallGraph;
  readonly escapes: EscapeAnalysis;
  /** For a function that only lends some of its results, the positions of the others. */
  private readonly given = new Map<Operation, ReadonlySet<number>>();

  constructor(root: Operation) {
    this.graph = new CallGraph(root);
    this.escapes = new EscapeAnalysis(this.graph);
    for (const { body } of this.graph.components.flat()) {
      body.walk((op) => {
        for (const value of this.untraceableAt(op).filter(isBuffer)) this.escapes.add(value, Fate.Lost);
      });
    }
  }

  /** The values that we must leave alone because of `op`, although escape analysis can follow them. */
  private untraceableAt(op: Operation): Value[] {
    const values: Value[] = [];
    // A view moves the aligned pointer, by which we tell buffers apart.
    if (op.info === memref.ViewOp && this.escapes.may(op.result(0), Fate.Merged)) values.push(op.result(0));
    if (op.regions.length > 0 && !ownershipFlow(op)) values.push(...forwardingsOf(op).map(([use]) => use.value));
    // There is no room after it for a free.
    if (!op.next && (op.regions.length > 0 || !op.hasTrait(Trait.Terminator)))
      op.walk(({ operands }) => values.push(...operands.filter((value) => value.block === op.block)));
    if (op.successorUses.length > 0 && !BranchLike.isImplementedBy(op.info))
      throw new CompileError(opError(op, "does not say what it passes to its successors, so no buffer can be freed"));
    return values;
  }

  /** Spares a function copies of the results that it never owns, if all its callers are yet to be planned. */
  lendAllBut(function_: Func, owned: ReadonlySet<number>): void {
    if (!this.graph.hasUnknownCallers(function_) && !this.graph.isRecursive(function_))
      this.given.set(function_.op, owned);
  }

  /** Whether a result is a buffer of its own, which the caller must free. */
  gives({ op, res_attrs }: Pick<Func, "op" | "res_attrs">, position: number): boolean {
    return !res_attrs?.[position].get(MANUAL) && (this.given.get(op)?.has(position) ?? true);
  }

  /** Whether `result` is a new buffer that nobody else will free or keep. */
  isOurs(result: Value, op: Operation): boolean {
    const callee = this.graph.calleeOf(op) ?? func.CallIndirectOp.match(op);
    const isNew = callee ? this.gives(callee, result.index) : allocatesOnHeap(op) && !op.getAttribute(MANUAL);
    return isNew && !this.escapes.may(result, Fate.Freed | Fate.Lost);
  }
}
