// How an op on tensors takes part in bufferization.

import * as scf from "../../dialects/scf/index.ts";
import type { Slice } from "../../dialects/slices.ts";
import { type Operation, OpInterface, Trait, tiedResult, type Use, type Value } from "../../ir/index.ts";
import type { BufferRewriter } from "./rewrite/buffer-rewriter.ts";

/** What an op will do with the buffer of one tensor operand. With nothing set, it asks only for the shape. */
export interface OperandAccess {
  /** Whether it needs the elements. So does a write that leaves some of them as they were; a view does not. */
  readonly reads?: boolean;
  /** Whether it changes elements. It is given a copy wherever the program could otherwise tell. */
  readonly writes?: boolean;
  /** The result that lies in this operand's buffer: its update, or a view of it. */
  readonly result?: Value;
  /** The part of the operand that a view shows, or that `source` is copied to. By default, all of it. */
  readonly slice?: Slice;
  /** Whether a view gives the elements other subscripts, in a way that is no slice. */
  readonly reshapes?: boolean;
  /** The operand that the write merely copies here. If it lies here already, the op has nothing to do. */
  readonly source?: Use;
  /** Whether the write is what the op is for, so that a copy is an error if the buffer is one that the user sees. */
  readonly insists?: boolean;
  /** The argument of the op's region that is this buffer, for the runs of the region to update side by side. */
  readonly argument?: Value;
  /** Whether the buffer stays within reach of code that bufferization cannot follow. Nothing later is written to it. */
  readonly escapes?: boolean;
  /** Whether each element is read only just before the same element of `written` is written, so that one buffer may be both. */
  isInStepWith?(written: Use): boolean;
}

/** Where the buffer of a result comes from, if not from an operand. */
export type ResultOrigin =
  /** A new allocation that the op fills. */
  | "allocated"
  /** A new allocation whose elements mean nothing yet. */
  | "uninitialized"
  /** Memory that is someone else's, and may be written. */
  | "borrowed"
  /** Memory that must not be written. */
  | "readOnly";

/** How one op bufferizes. */
export interface BufferizationModel {
  /** Asked of each tensor operand. */
  access?(operand: Use): OperandAccess;
  /** Of the tensor results that no `access` names. By default they are `allocated`. */
  readonly origin?: ResultOrigin;
  /**
   * Replaces the op with ops on buffers. Its operands are buffers by now, of any strided layout, and so is all that
   * is inside it. Without this, the op stays, and loses the results that lie in its operands.
   */
  rewrite?(rewriter: BufferRewriter): void;
}

/** Ops on tensors that can be turned into ops on buffers. Ops with `RegionFlow` or `BranchLike` need no more. */
export const Bufferizable = new OpInterface<BufferizationModel>("Bufferizable");

/** The access of an op that is `DestinationLike`, and may read any element of any operand. */
export function destinationAccess(operand: Use): OperandAccess {
  const result = tiedResult(operand);
  return { reads: true, writes: result !== undefined, result };
}

/** The op that stands for `op` among ordinary code: itself, or the `vector.mask` or terminator that encloses it. */
export function anchorOf(op: Operation): Operation {
  return op.parentOp?.hasTrait(Trait.Predicates) || op.parentOp?.info === scf.InParallelOp ? op.parentOp : op;
}
