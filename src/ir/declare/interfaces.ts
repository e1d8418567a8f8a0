import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { Value } from "../value.ts";
import type { Signature, View } from "./declaration.ts";
import type { OpDefinition } from "./define-op.ts";
import type { OpInfo } from "./op-info.ts";

/** A question that ops of many kinds can answer, each in its own way. `Model` is the shape of the answer. */
export class OpInterface<Model> {
  private readonly models = new Map<OpInfo, (op: Operation) => Model>();

  constructor(readonly name: string) {}

  /** Says how one kind of op answers. Anyone may do so for any op. */
  implement<S extends Signature>(definition: OpDefinition<S>, model: (op: View<S>) => Model): void {
    this.models.set(definition, (op) => model(definition.view(op)));
  }

  /** The answer for `op`, if its kind implements the interface. */
  of(op: Operation | undefined): Model | undefined {
    return op && this.models.get(op.info)?.(op);
  }

  isImplementedBy(info: OpInfo): boolean {
    return this.models.has(info);
  }
}

/** The values that a branch passes to each of its successors. */
export interface BranchModel {
  operandsFor(successor: number): readonly Value[];
  setOperandsFor(successor: number, values: readonly Value[]): void;
}

/** Terminators that pass values to their successors' arguments. The verifier checks that the two agree. */
export const BranchLike = new OpInterface<BranchModel>("BranchLike");

/** The parts of a loop that run once per iteration. */
export interface LoopModel {
  readonly bodies: readonly Region[];
}

/** Loops out of which invariant ops may be moved, to just before the loop. */
export const LoopLike = new OpInterface<LoopModel>("LoopLike");
