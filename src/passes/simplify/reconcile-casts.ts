import { type Operation, UnrealizedConversionCastOp } from "../../ir/index.ts";
import { definePass } from "../framework/pass.ts";

function isCast(op: Operation | undefined): op is Operation {
  return op?.info === UnrealizedConversionCastOp;
}

/** Whether the operands of `op` have the types of the results of `cast`. */
function takesWhatIsGiven(op: Operation, cast: Operation): boolean {
  if (op.operandCount !== cast.resultCount) return false;
  for (let use = op.firstOperand; use; use = use.nextOperand)
    if (use.value.type !== cast.result(use.index).type) return false;
  return true;
}

/** The cast whose results are just the operands of `op`, if there is one. */
function castBefore(op: Operation): Operation | undefined {
  const producer = op.firstOperand?.value.definingOp;
  if (!isCast(producer) || producer.resultCount !== op.operandCount) return undefined;
  for (let use = op.firstOperand; use; use = use.nextOperand)
    if (use.value !== producer.result(use.index)) return undefined;
  return producer;
}

/** Each conversion adds one type to a chain of casts. A longer chain is a circle in a graph region, or would take quadratic time. */
const LONGEST_CHAIN = 100;

/** Gives the users of `cast` the values of the same types from which a chain of casts leads to it, if there are any. */
function bypass(cast: Operation): void {
  let link: Operation | undefined = cast;
  for (let steps = 0; !takesWhatIsGiven(link, cast); steps++) {
    link = castBefore(link);
    if (!link || steps === LONGEST_CHAIN) return;
  }
  const { operands } = link;
  for (let i = 0; i < operands.length; i++) if (operands[i].definingOp === cast) return;
  for (let i = 0; i < operands.length; i++) cast.result(i).replaceAllUsesWith(operands[i]);
}

function isUsedForReal(cast: Operation): boolean {
  for (let i = 0; i < cast.resultCount; i++)
    for (let use = cast.result(i).firstUse; use; use = use.next) if (!isCast(use.owner)) return true;
  return false;
}

/** Erases the casts inside `root` that undo each other, or that only other such casts use. */
export function reconcileCasts(root: Operation): void {
  const casts: Operation[] = [];
  root.walk((op) => isCast(op) && casts.push(op));
  casts.forEach(bypass);
  const live = new Set(casts.filter(isUsedForReal));
  for (const cast of live) {
    for (const { definingOp } of cast.operands) if (isCast(definingOp)) live.add(definingOp);
  }
  for (const cast of casts) if (!live.has(cast)) cast.erase();
}

export const reconcileUnrealizedCasts = definePass("reconcile-unrealized-casts", {
  summary: "Erases the casts between finished conversions, which undo each other.",
  isSeparable: true,
  run: reconcileCasts,
});
