// What is left to do once every op is in the LLVM dialect.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Attribute,
  type Block,
  type Operation,
  Trait,
  UnrealizedConversionCastOp,
  type Value,
} from "../../ir/index.ts";
import { eraseDeadOps } from "../framework/rewrite/erase-dead.ts";
import { reconcileCasts } from "../simplify/reconcile-casts.ts";
import { refuseCast } from "./leftovers.ts";

/** Erases the `constants`, given in the order of the IR, that are unused or that repeat one in the entry block of their region. */
function mergeConstants(constants: readonly Operation[]): void {
  let entry: Block | undefined;
  const known = new Map<Attribute, Value>();
  for (const op of constants) {
    if (!op.block) continue;
    const { value, res } = llvm.ConstantOp.view(op);
    if (op.parentRegion?.first !== entry) known.clear();
    entry = op.parentRegion?.first;
    const twin = known.get(value);
    if (twin?.type === res.type) res.replaceAllUsesWith(twin);
    if (!res.hasUses) op.erase();
    else if (op.block === entry) known.set(value, res);
  }
}

/** Erases what nothing uses, such as a descriptor that every user looked through, and the casts of an earlier partial lowering. */
export function tidy(module: Operation): void {
  const unused: Operation[] = [];
  const casts: Operation[] = [];
  const constants: Operation[] = [];
  module.walk((op) => {
    if (op.info === UnrealizedConversionCastOp) casts.push(op);
    else if (op.info === llvm.ConstantOp) constants.push(op);
    else if (op.results.length > 0 && !op.hasUses) unused.push(op);
  });
  if (casts.length > 0) reconcileCasts(module);
  eraseDeadOps(unused, (op) => op.hasTrait(Trait.Pure));
  mergeConstants(constants);
  const cast = casts.find(({ block }) => block);
  if (cast) refuseCast(cast);
}
