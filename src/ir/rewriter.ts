import type { Block } from "./block.ts";
import { Builder, InsertionPoint } from "./builder.ts";
import type { BuildArguments, Signature, View } from "./declare/declaration.ts";
import type { OpDefinition } from "./declare/define-op.ts";
import type { OpInfo } from "./declare/op-info.ts";
import { Operation } from "./operation.ts";
import { Value } from "./value.ts";

/** An op, or a typed view of one. */
export type OpLike = Operation | { readonly op: Operation };

/** The op behind a view. */
export function operationOf(op: OpLike): Operation {
  return op instanceof Operation ? op : op.op;
}

/** A builder that also changes existing IR. A driver subclasses it to learn of each change, so patterns must go through it. */
export class Rewriter extends Builder {
  /** Called after an op's operands, properties or place have changed. */
  protected onModified(_op: Operation): void {}

  /** Runs `change`, which alters the op's operands, properties or successors. */
  modify(op: OpLike, change: () => void): void {
    change();
    this.onModified(operationOf(op));
  }

  replaceAllUses(from: Value, to: Value): void {
    for (let use = from === to ? undefined : from.firstUse; use; use = from.firstUse) {
      use.set(to);
      this.onModified(use.owner);
    }
  }

  /** Erases an op whose results are no longer used. */
  erase(target: OpLike): void {
    const op = operationOf(target);
    this.stepOver(op);
    op.erase();
  }

  /** Keeps the insertion point in place when its anchor is about to go. */
  protected stepOver(op: Operation): void {
    if (this.point.anchor === op) this.point = InsertionPoint.after(op);
  }

  /** Puts other values in the place of an op's results, and erases it. */
  replace(target: OpLike, replacement: Value | readonly Value[]): void {
    const op = operationOf(target);
    const values = replacement instanceof Value ? [replacement] : replacement;
    if (values.length !== op.resultCount)
      throw new Error(`${values.length} values cannot replace the results of '${op.name}'`);
    for (let i = 0; i < values.length; i++) this.replaceAllUses(op.result(i), values[i]);
    this.erase(op);
  }

  /** Replaces an op with a new one that has as many results. */
  replaceWithNew<S extends Signature>(
    target: OpLike,
    definition: OpDefinition<S>,
    parts: NoInfer<BuildArguments<S>>,
  ): View<S> {
    const created = this.create(definition, parts);
    this.replace(target, created.op.results);
    return created;
  }

  /** Moves an existing op. */
  move(op: Operation, { block, anchor }: InsertionPoint): void {
    if (anchor === op) return;
    this.stepOver(op);
    (anchor?.block ?? block)?.insert(op, anchor);
    this.onModified(op);
  }

  /** Moves the ops of `source` to `point`, with `values` in the place of its arguments, and removes the block. */
  inlineBlock(source: Block, point: InsertionPoint, values: readonly Value[] = []): void {
    for (const argument of source.arguments) this.replaceAllUses(argument, values[argument.index]);
    while (source.first) this.move(source.first, point);
    source.erase();
  }

  /** Erases a block and its ops. */
  eraseBlock(block: Block): void {
    while (block.last) this.erase(block.last);
    block.erase();
  }
}

/** What a pattern returns to say that it does not apply. It must not have changed anything by then. */
export const NO_MATCH: unique symbol = Symbol("no match");

/** `NO_MATCH`, or nothing after a rewrite. */
// biome-ignore lint/suspicious/noConfusingVoidType: a pattern that rewrites just ends
export type MatchResult = typeof NO_MATCH | void;

/** A rewrite of one kind of op. `R` is the rewriter that it needs. */
export interface RewritePattern<R extends Rewriter = Rewriter> {
  readonly root: OpInfo;
  /** Patterns with a higher benefit are tried first, and equal ones in their order. */
  readonly benefit: number;
  /** The rewriter stands before `op`, and has its location. */
  readonly apply: (op: Operation, rewriter: R) => MatchResult;
}

/** Declares a rewrite of one kind of op. */
export function rewritePattern<S extends Signature>(
  root: OpDefinition<S>,
  rewrite: (op: View<S>, rewriter: Rewriter) => MatchResult,
  benefit = 1,
): RewritePattern {
  return { root, benefit, apply: (op, rewriter) => rewrite(root.view(op), rewriter) };
}
