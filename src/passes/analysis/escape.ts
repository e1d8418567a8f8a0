// What may become of a buffer, found by going back from each use through views, control flow and calls.
import * as memref from "../../dialects/memref/index.ts";
import {
  allEffects,
  CallLike,
  exitsOf,
  isMemRefType,
  isScalarType,
  type Operation,
  ownEffects,
  Trait,
  type Use,
  type Value,
  VectorType,
} from "../../ir/index.ts";
import { forwardingsOf } from "./alias.ts";
import type { CallGraph, Func } from "./calls.ts";

/** What may happen to a buffer besides being read and written. Combine them with `|`. */
export const Fate = {
  /** Its function frees it. */
  Freed: 1 << 0,
  /** Its function returns it. */
  Returned: 1 << 1,
  /** It becomes a value that may also be another buffer: by control flow, a select, or a call's result. */
  Merged: 1 << 2,
  /** Its address is taken as a number. */
  Located: 1 << 3,
  /** It is passed to a function that we cannot see. */
  Shown: 1 << 4,
  /** It goes where we cannot follow, such as into memory; or a callee frees it. */
  Lost: 1 << 5,
  /** It is passed to any function. */
  Passed: 1 << 6,
} as const;

/** A set of fates. */
export type Fate = number;

/** The runtime's own functions neither keep nor free what they are given. */
export function isBorrower(name: string): boolean {
  return /^(_mlir_ciface_)?((print|verify)Mem[rR]ef|memrefCopy$|stdSort|shuffle$)/.test(name);
}

/** Whether running `op` may free a buffer. A call may. */
export function mayFree(op: Operation): boolean {
  return !allEffects(op, ({ kind }) => kind !== "free");
}

/** Whether a value is a memref, of any rank. */
export const isBuffer = ({ type }: Value): boolean => isMemRefType(type);

/** What an op that is neither a view, a call nor control flow does with one of its memrefs. */
function fateAt({ owner, value }: Use): Fate {
  if (owner.info === memref.ExtractAlignedPointerAsIndexOp) return Fate.Located;
  const effects = ownEffects(owner);
  if (!effects || owner.hasTrait(Trait.Terminator)) return Fate.Lost;
  if (effects.some((effect) => effect.kind === "free" && effect.value === value)) return Fate.Freed;
  const isStored = owner.operands.some(({ type }) => isMemRefType(type) && type.elementType === value.type);
  const isUnrelated = (result: Value): boolean =>
    isScalarType(result.type) ||
    result.is(VectorType) ||
    (isMemRefType(value.type) && value.type.elementType === result.type) ||
    effects.some((effect) => effect.kind === "allocate" && effect.value === result);
  return isStored || !owner.results.every(isUnrelated) ? Fate.Lost : 0;
}

/** The fates of the memrefs in all functions of a call graph. */
export class EscapeAnalysis {
  private readonly fates = new Map<Value, Fate>();
  /** For each memref, those of its function whose buffer it may be. */
  private readonly sources = new Map<Value, Value[]>();
  /** For each parameter, what the calls pass. */
  private readonly passed = new Map<Value, Value[]>();
  private readonly forwarded = new Set<Use>();

  constructor(private readonly graph: CallGraph) {
    for (const function_ of graph.components.flat()) {
      function_.body.walk((op) => this.visit(op, function_));
      for (const exit of exitsOf(function_.body))
        for (const value of exit.operands.filter(isBuffer)) this.add(value, Fate.Returned);
    }
  }

  /** Whether any of `fates` may befall the buffer of `value`, by way of `value`. */
  may(value: Value, fates: Fate): boolean {
    return ((this.fates.get(value) ?? 0) & fates) !== 0;
  }

  /** Records a fate of `value`, and so of all that it may come from. Each fate passes each value once. */
  add(value: Value, fate: Fate): void {
    const pending: [Value, Fate][] = [[value, fate]];
    for (const [next, more] of pending) {
      const known = this.fates.get(next) ?? 0;
      if ((more & ~known) === 0) continue;
      this.fates.set(next, known | more);
      for (const source of this.sources.get(next) ?? []) pending.push([source, more]);
      for (const operand of this.passed.get(next) ?? []) pending.push([operand, seenByCaller(more)]);
    }
  }

  /** The operands of a call whose buffers may come back among its results. */
  returnedBy(call: Operation): Value[] {
    const callee = this.graph.calleeOf(call);
    const parameters = callee && !this.graph.isRecursive(callee) ? callee.body.first?.arguments : undefined;
    const operands = CallLike.of(call)?.arguments.map((use) => use.value) ?? [];
    return operands.filter((value, i) => isBuffer(value) && (!parameters || this.may(parameters[i], Fate.Returned)));
  }

  private link(links: Map<Value, Value[]>, source: Value, receiver: Value, fate: Fate): void {
    const known = links.get(receiver) ?? [];
    links.set(receiver, known);
    known.push(source);
    this.add(source, fate);
  }

  private flow(source: Value, receiver: Value, fate: Fate): void {
    this.link(this.sources, source, receiver, fate | (this.fates.get(receiver) ?? 0));
  }

  private visit(op: Operation, function_: Func): void {
    for (const [source, receiver] of forwardingsOf(op)) {
      if (isBuffer(receiver)) this.flow(source.value, receiver, Fate.Merged);
      this.forwarded.add(source);
    }
    const uses = op.operandUses.filter((use) => isBuffer(use.value) && !this.forwarded.has(use));
    if (uses.length === 0 || (op.hasTrait(Trait.ReturnLike) && op.parentOp === function_.op)) return;
    if (CallLike.isImplementedBy(op.info)) {
      this.visitCall(op);
      return;
    }
    const view = memref.ViewLike.of(op);
    if (view) this.flow(view.source, op.result(0), 0);
    else for (const use of uses) this.add(use.value, fateAt(use));
  }

  private visitCall(op: Operation): void {
    const { callee, arguments: uses = [] } = CallLike.of(op) ?? {};
    const parameters = this.graph.calleeOf(op)?.body.first?.arguments;
    for (const [i, { value }] of uses.entries()) {
      if (!isBuffer(value)) continue;
      this.add(value, Fate.Passed);
      if (parameters) this.link(this.passed, value, parameters[i], seenByCaller(this.fates.get(parameters[i]) ?? 0));
      else if (typeof callee !== "string" || !isBorrower(callee)) this.add(value, Fate.Shown);
    }
    const returned = this.returnedBy(op);
    for (const result of op.results.filter(isBuffer))
      for (const source of returned) this.flow(source, result, Fate.Merged);
  }
}

/** What a parameter's fates mean for the operand of a call. */
function seenByCaller(fates: Fate): Fate {
  return (fates & (Fate.Located | Fate.Shown | Fate.Lost)) | (fates & Fate.Freed ? Fate.Lost : 0);
}
