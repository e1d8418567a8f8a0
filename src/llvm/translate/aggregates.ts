// A lowered function packs each memref into a descriptor only to unpack it again, which is over half of its ops.
// Every instruction costs a call into LLVM, so members are read straight from where they were inserted:
//
//     %d = llvm.insertvalue %pointer, %e[1]     (not built, unless something uses the whole of %d)
//     %p = llvm.extractvalue %d[1]              (is %pointer)
import * as llvm from "../../dialects/llvm/index.ts";
import type { Block, Operation, Value } from "../../ir/index.ts";

/** How far to look up a chain of insertions, which keeps the search linear. A descriptor of rank 30 fits. */
const LONGEST_SEARCH = 64;

/** What the instructions of a function can do without. */
export interface AggregatePlan {
  /** The extractions whose result is another value. */
  readonly forwarded: ReadonlyMap<Operation, Value>;
  /** The insertions whose result is needed. */
  readonly built: ReadonlySet<Operation>;
}

/** Finds the insertions and extractions that need no instruction. */
export function planAggregates(blocks: readonly Block[]): AggregatePlan {
  const forwarded = new Map<Operation, Value>();
  const built = new Set<Operation>();
  const pending: Value[] = [];
  const need = (value: Value): void => {
    if (value.definingOp?.info === llvm.InsertValueOp || value.definingOp?.info === llvm.ExtractValueOp)
      pending.push(value);
  };
  const needOperands = (op: Operation): void => {
    for (let use = op.firstOperand; use; use = use.nextOperand) need(use.value);
  };
  for (const block of blocks) {
    for (let op = block.first; op; op = op.next) {
      if (op.info === llvm.InsertValueOp) continue;
      const extract = llvm.ExtractValueOp.match(op);
      const member = extract && llvm.insertedMember(extract.container, extract.position, LONGEST_SEARCH);
      if (member) forwarded.set(op, member);
      else needOperands(op);
    }
  }
  for (let op = pending.pop()?.definingOp; op; op = pending.pop()?.definingOp) {
    const source = forwarded.get(op);
    if (source) need(source);
    else if (op.info === llvm.InsertValueOp && !built.has(op)) {
      built.add(op);
      needOperands(op);
    }
  }
  return { forwarded, built };
}
