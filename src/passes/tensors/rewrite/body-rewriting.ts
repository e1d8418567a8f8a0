// Carries out the decisions of the analysis. Each tensor is replaced by its buffer before the ops that use it are met.
import {
  type BaseMemRefType,
  type Block,
  InsertionPoint,
  type Operation,
  removeUnusedChannels,
  type Use,
  type Value,
} from "../../../ir/index.ts";
import type { BodyAnalysis } from "../in-place/body-analysis.ts";
import { isWindow } from "../in-place/places.ts";
import { traverse } from "../in-place/schedule.ts";
import { isTensor } from "../in-place/uses.ts";
import type { BufferRewriter } from "./buffer-rewriter.ts";
import { anyLayoutType, commonType, rowMajorType } from "./layouts.ts";

/** A type that is likely to fit an operand that has not been rewritten yet. */
export function expectedType({ occupancy }: BodyAnalysis, use: Use): BaseMemRefType {
  const isSliced = occupancy.placesOf(use).some(({ path }) => path.some(isWindow));
  return (isSliced ? anyLayoutType : rowMajorType)(use.value.type);
}

/** Takes results that are no longer used off an op. */
export function dropResults(op: Operation, isDropped: (result: Value) => boolean): void {
  op.results = op.results.filter((result) => !isDropped(result));
  for (const [i, result] of op.results.entries()) result.index = i;
}

/** Rewrites one function, or the ops outside all functions. */
export class BodyRewriting {
  /** The type that the operands of each channel must have, once one of its receivers has been met. */
  private readonly channelTypes = new Map<Use, BaseMemRefType>();
  /** For the operands that bring a buffer round a loop to where it started, that buffer. */
  private readonly invariants = new Map<Use, Value>();

  constructor(
    private readonly analysis: BodyAnalysis,
    private readonly b: BufferRewriter,
    /** Gives the users of a tensor that stays one a buffer to use. */
    private readonly adopt: (tensor: Value) => void,
  ) {}

  run(): void {
    traverse(this.analysis.body, {
      block: (block) => this.receiveArguments(block),
      enter: (op) => this.prepareOperands(op),
      leave: (op) => this.rewrite(op),
    });
  }

  private receiveArguments(block: Block): void {
    for (const argument of block.arguments.filter(isTensor)) {
      if (this.analysis.uses.sourcesOf(argument).length > 0) this.receive(argument);
      else if (argument.hasUses) {
        [this.b.point, this.b.loc] = [InsertionPoint.atStart(block), argument.loc];
        this.adopt(argument);
      }
    }
  }

  private prepareOperands(op: Operation): void {
    const { b, analysis } = this;
    for (const use of analysis.uses.ops.get(op)?.operands ?? []) {
      b.moveTo(op);
      const copy = analysis.occupancy.copies.get(use);
      if (copy?.keepsElements) b.explainCopy(use.value, copy);
      if (copy) use.set(copy.keepsElements ? b.copy(use.value, b.allocateLike(use.value)) : b.allocateLike(use.value));
      const type = this.channelTypes.get(use);
      if (type) use.set(this.invariants.get(use) ?? b.convert(use.value, type));
      analysis.uses.accessOf(use).argument?.replaceAllUsesWith(use.value);
    }
  }

  /** Gives a buffer's type to a block argument or result to which control flow passes tensors. */
  private receive(value: Value): void {
    const { b, analysis, channelTypes } = this;
    const sources = analysis.uses.sourcesOf(value);
    const isToCome = (use: Use): boolean => analysis.joins.leadsBack(use, value);
    const isStationary = analysis.joins.stationary.has(value);
    const types = (isStationary ? [sources[0]] : sources).map((use) =>
      isToCome(use) ? expectedType(analysis, use) : b.buffer(use.value).type,
    );
    const type =
      sources.map((use) => channelTypes.get(use)).find(Boolean) ??
      types.reduce(commonType, types[0] ?? rowMajorType(value.type));
    value.type = type;
    for (const use of sources) {
      channelTypes.set(use, type);
      b.moveTo(use.owner);
      if (!isToCome(use)) use.set(b.convert(use.value, type));
      else if (isStationary) this.invariants.set(use, sources[0].value);
    }
    const buffer = sources.at(0)?.value;
    const isInvariant = isStationary || sources.every((use) => use.value === buffer && !isToCome(use));
    if (isInvariant && buffer?.region?.contains(value.region)) value.replaceAllUsesWith(buffer);
  }

  private rewrite(op: Operation): void {
    const { uses, redundant } = this.analysis;
    const tensorOp = uses.ops.get(op);
    if (!tensorOp) return;
    const { model, operands } = tensorOp;
    this.b.moveTo(op);
    if (!model) this.receiveResults(op);
    else if (model.rewrite && !redundant.has(op)) model.rewrite(this.b);
    else {
      for (const use of operands) uses.accessOf(use).result?.replaceAllUsesWith(use.value);
      if (redundant.has(op)) this.b.erase(op);
      else dropResults(op, isTensor);
    }
  }

  private receiveResults(op: Operation): void {
    for (const result of op.results.filter(isTensor)) this.receive(result);
    if (op.regions.length > 0) removeUnusedChannels(op, this.b);
  }
}
