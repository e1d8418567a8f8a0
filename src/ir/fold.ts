import type { Attribute } from "./attribute.ts";
import { IntegerAttr } from "./builtin/attributes.ts";
import type { Adaptor, Signature, View } from "./declare/declaration.ts";
import type { OpDefinition } from "./declare/define-op.ts";
import type { OpInfo } from "./declare/op-info.ts";
import { Trait } from "./declare/traits.ts";
import { isList, sameElements } from "./lists.ts";
import type { Operation } from "./operation.ts";
import { Value } from "./value.ts";

/** A value that exists already, or a constant. */
export type FoldResult = Value | Attribute;

/** Says that a fold changed its op's operands or properties, and that the op stays. */
export const IN_PLACE: unique symbol = Symbol("in place");

/** What stands for the op's result, or for each result; or `IN_PLACE`; or nothing if the fold does not apply. */
export type FoldOutcome = FoldResult | readonly FoldResult[] | typeof IN_PLACE | undefined;

/** Simplifies an op without making new ones. */
export type Folder = (op: Operation) => FoldOutcome;

/** An entry for a dialect's `folds`. */
export interface Fold {
  readonly root: OpInfo;
  readonly folder: Folder;
}

function constantOperands(op: Operation): (Attribute | undefined)[] {
  const constants = new Array<Attribute | undefined>(op.operandCount);
  for (let use = op.firstOperand; use; use = use.nextOperand)
    constants[use.index] = constantResult(use.value.definingOp);
  return constants;
}

function constantResult(op: Operation | undefined): Attribute | undefined {
  return op?.info.hooks.constant?.(op.info.view(op));
}

/** Declares the fold of an op. `constants` has the value of each operand that is a constant. */
export function defineFold<S extends Signature>(
  root: OpDefinition<S>,
  fold: (op: View<S>, constants: Adaptor<S, Attribute | undefined>) => FoldOutcome,
): Fold {
  return { root, folder: (op) => fold(root.view(op), root.adaptor(op, constantOperands(op))) };
}

/** Whether `op` does nothing but give a constant. */
export function isConstantOp(op: Operation): boolean {
  return op.info.hooks.constant !== undefined;
}

/** The constant that a value or fold result is known to be. */
export function constantOf(value: FoldResult): Attribute | undefined {
  return value instanceof Value ? constantResult(value.definingOp) : value;
}

/** The integer or index that a value or fold result is known to be. */
export function constantInteger(value: FoldResult): bigint | undefined {
  const constant = constantOf(value);
  return constant instanceof IntegerAttr ? constant.value : undefined;
}

function moveConstantsRight(op: Operation): boolean {
  let first = op.firstOperand;
  while (first?.nextOperand && !constantOf(first.value)) first = first.nextOperand;
  if (!first?.nextOperand) return false;
  const { operands } = op;
  const sorted = [...operands.filter((value) => !constantOf(value)), ...operands.filter(constantOf)];
  if (sameElements(sorted, operands)) return false;
  for (const use of op.operandUses) use.set(sorted[use.index]);
  return true;
}

/** Whether `foldOp` can do anything with an op of this kind. */
export function mayFold({ folder, traits }: OpInfo): boolean {
  return folder !== undefined || (traits & Trait.Commutative) !== 0;
}

/** Folds `op` once. Gives what stands for each of its results, or `IN_PLACE`, or nothing. */
export function foldOp(op: Operation): readonly FoldResult[] | typeof IN_PLACE | undefined {
  const outcome = op.info.folder?.(op);
  if (outcome !== undefined && outcome !== IN_PLACE && outcome !== op.firstResult)
    return isList(outcome) ? outcome : [outcome];
  const commuted = op.hasTrait(Trait.Commutative) && moveConstantsRight(op);
  return commuted || outcome === IN_PLACE ? IN_PLACE : undefined;
}

/** Turns what `op` folded to into values, with new ops (in no block) for the constants. Fails if its dialect has no such op. */
export function materializeFold(
  op: Operation,
  results: readonly FoldResult[],
): { values: Value[]; constants: Operation[] } | undefined {
  const values: Value[] = [];
  const constants: Operation[] = [];
  for (const [i, result] of results.entries()) {
    if (result instanceof Value) {
      values.push(result);
      continue;
    }
    const constant = op.info.dialect?.materializeConstant?.(result, op.results[i].type, op.context, op.loc);
    if (!constant) return undefined;
    constants.push(constant);
    values.push(constant.results[0]);
  }
  return { values, constants };
}
