// Puts a copy of a function's body in the place of one call.
import * as affine from "../../dialects/affine/index.ts";
import * as func from "../../dialects/func/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import * as scf from "../../dialects/scf/index.ts";
import {
  Builder,
  CallLike,
  CallSiteLocation,
  IRMapping,
  type Operation,
  type Region,
  typesOf,
} from "../../ir/index.ts";
import type { Func } from "../analysis/calls.ts";
import { frameOf } from "../analysis/liveness.ts";

/** A stack buffer of up to this many elements may stay until the caller returns. */
const FEW_ELEMENTS = 64;

function isSmallSlot(op: Operation): boolean {
  const type = memref.AllocaOp.match(op)?.memref.type;
  return type !== undefined && op.operandCount === 0 && !type.layout && type.elementCount <= FEW_ELEMENTS;
}

/** The ops with which a function takes room on the stack. */
export function stackAllocationsOf({ body }: Func): Operation[] {
  const found: Operation[] = [];
  body.walk((op) => (op.info === memref.AllocaOp || op.info === llvm.AllocaOp) && found.push(op));
  return found;
}

/** Whether a callee's stack buffers can be made once, on entry to the caller, and serve each time that the call runs. */
export function canShareFrame(call: Operation, allocations: readonly Operation[]): boolean {
  const isOnce = (op: Operation): boolean => op.parentOp?.info === func.FuncOp && op.block?.isEntry === true;
  if (allocations.length === 0) return true;
  return frameOf(call)?.parentOp?.info === func.FuncOp && allocations.every((op) => isSmallSlot(op) && isOnce(op));
}

function copyBody(call: Operation, { body }: Func, mapping: IRMapping): Region {
  const copy = mapping.cloneRegion(body);
  const passed = CallLike.of(call)?.arguments ?? [];
  for (const parameter of copy.entry.arguments) parameter.replaceAllUsesWith(passed[parameter.index].value);
  copy.entry.eraseArguments(() => true);
  copy.walk((op) => {
    op.loc = new CallSiteLocation(op.loc, call.loc);
  });
  return copy;
}

function yieldInsteadOfReturn(body: Region): void {
  for (const { last } of body.blocks) {
    if (last?.info !== func.ReturnOp) continue;
    Builder.before(last).create(scf.YieldOp, { results: last.operands });
    last.erase();
  }
}

/** A function's arguments are affine symbols, which a call's operands need not be. */
function keepsAffineRules(ops: readonly Operation[]): boolean {
  let isValid = true;
  for (const root of ops) {
    root.walk((op) => {
      if (op.info.dialect === affine.dialect && op.info.declaration.verify?.(op.info.view(op))) isValid = false;
    });
  }
  return isValid;
}

/** Replaces `call` with the body of `callee`, unless its affine ops would be invalid there. Says whether it did. */
export function inlineCall(call: Operation, callee: Func): boolean {
  const [b, mapping, results] = [Builder.before(call), new IRMapping(), typesOf(call.results)];
  const allocations = stackAllocationsOf(callee);
  const sharesFrame = canShareFrame(call, allocations);
  const body = copyBody(call, callee, mapping);

  let ops = body.entry.ops.slice(0, -1);
  let values = body.entry.last?.operands ?? [];
  if (!body.hasOneBlock || body.entry.last?.info !== func.ReturnOp) {
    yieldInsteadOfReturn(body);
    const { op } = b.create(scf.ExecuteRegionOp, { results, region: body });
    [ops, values] = [[op], [...op.results]];
  } else body.entry.last.erase();

  if (sharesFrame) for (const op of ops) b.insert(op);
  else {
    const bodyRegion = b.region([], () => {
      for (const op of ops) b.insert(op);
      b.create(memref.AllocaScopeReturnOp, { results: values });
    });
    const { op } = b.create(memref.AllocaScopeOp, { results, bodyRegion });
    [ops, values] = [[op], [...op.results]];
  }
  if (!keepsAffineRules(ops)) {
    for (const op of ops) op.erase();
    return false;
  }

  const entry = sharesFrame ? frameOf(call)?.entry : undefined;
  for (const allocation of allocations) {
    const slot = mapping.lookup(allocation.result(0)).definingOp;
    if (slot && slot !== entry?.first) entry?.insert(slot, entry.first);
  }
  for (const result of call.results) result.replaceAllUsesWith(values[result.index]);
  call.erase();
  return true;
}
