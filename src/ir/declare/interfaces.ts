import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { FunctionSignature } from "../text/function-syntax.ts";
import type { Type } from "../type.ts";
import type { Use, Value } from "../value.ts";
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
  /** Whether a rewrite may add a value of this type to an edge. By default, the rules of the op's operands decide. */
  carries?(type: Type): boolean;
}

/** Terminators that pass values to their successors' arguments. The verifier checks that the two agree. */
export const BranchLike = new OpInterface<BranchModel>("BranchLike");

/** The parts of a loop that run once per iteration. */
export interface LoopModel {
  readonly bodies: readonly Region[];
}

/** Loops out of which invariant ops may be moved, to just before the loop. */
export const LoopLike = new OpInterface<LoopModel>("LoopLike");

/** The operands that an op updates: a buffer in place, a tensor by giving the updated value as a result. */
export interface DestinationModel {
  /** If the op has results, result `i` is the update of destination `i`, and has its type and shape. */
  readonly destinations: readonly Use[];
}

/** Ops in destination-passing style, whose results can take the place of their destinations in memory. */
export const DestinationLike = new OpInterface<DestinationModel>("DestinationLike");

/** The result that is the update of `operand`, if that is a destination. */
export function tiedResult(operand: Use): Value | undefined {
  const position = DestinationLike.of(operand.owner)?.destinations.indexOf(operand) ?? -1;
  return position < 0 ? undefined : operand.owner.results.at(position);
}

/** The destination of which `result` is the update, if it is one. */
export function tiedOperand(result: Value): Use | undefined {
  return DestinationLike.of(result.definingOp)?.destinations.at(result.index);
}

/** One step that control may take into, between or out of the regions of an op, and the values that go along. */
export interface FlowEdge {
  /** The op itself as it starts, or a terminator of one of its regions. */
  readonly from: Operation;
  /** One of its regions, or the op itself as it ends. */
  readonly to: Region | Operation;
  /** Operands of `from`. Each becomes the receiver at the same position. */
  readonly sources: readonly Use[];
  /** Arguments of the region's entry block, or results of the op. */
  readonly receivers: readonly Value[];
}

/** How control and values pass through the regions of an op. */
export interface RegionFlowModel {
  /** Every step, even one that passes no values. A loop that may run no trip has an edge from itself to itself. */
  readonly edges: readonly FlowEdge[];
  /** Whether a region may run more than once. */
  readonly repeats?: boolean;
  /** Whether the runs may overlap, or come in any order. Such an op cannot be given more values to carry. */
  readonly isConcurrent?: boolean;
}

/** Ops that run their regions as ordinary code: loops, branches and scopes. */
export const RegionFlow = new OpInterface<RegionFlowModel>("RegionFlow");

/** What a call calls, and with what. The call's results are those of its callee. */
export interface CallModel {
  /** The name of a symbol, or a function value. */
  readonly callee: string | Value;
  readonly arguments: readonly Use[];
  readonly noInline?: boolean;
}

/** Ops that call a function. */
export const CallLike = new OpInterface<CallModel>("CallLike");

/** A function. It returns the operands of the `ReturnLike` terminators of its body, which `exitsOf` lists. */
export interface CallableModel {
  /** Empty for a declaration. */
  readonly body: Region;
  readonly signature: FunctionSignature;
  /** Changes the declared signature only, not the body or the calls. */
  setSignature(signature: FunctionSignature): void;
  readonly noInline?: boolean;
}

/** Symbols that can be called. */
export const Callable = new OpInterface<CallableModel>("Callable");
