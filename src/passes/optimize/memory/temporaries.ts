// Which allocations of a function can be given room in advance.
import * as memref from "../../../dialects/memref/index.ts";
import {
  ComplexType,
  isScalarType,
  type Operation,
  ownEffects,
  SKIP,
  type Type,
  type Value,
  VectorType,
  type ViewOf,
} from "../../../ir/index.ts";
import { alignmentOf, type DataLayout } from "../../../target/index.ts";
import type { Func } from "../../analysis/calls.ts";
import { type EscapeAnalysis, Fate } from "../../analysis/escape.ts";
import { type Interval, runsInTurn, Timeline } from "../../analysis/liveness.ts";
import { bufferBytes } from "../../analysis/views/extent.ts";

/** Room is taken even for a buffer in a branch that never runs, which must not be what exhausts the memory. */
const LARGEST = 2 ** 30;

/** A buffer of static size that ends within its function. */
export interface Temporary {
  readonly allocation: ViewOf<typeof memref.AllocOp>;
  readonly deallocations: readonly Operation[];
  readonly size: number;
  readonly alignment: number;
  readonly lifetime: Interval;
}

function isNumeric(type: Type): boolean {
  return isScalarType(type) || type instanceof ComplexType || type instanceof VectorType;
}

/** The ops that use `buffer` or a view of it. */
function usersOf(buffer: Value): Operation[] {
  const users: Operation[] = [];
  const views = [buffer];
  for (const view of views) {
    for (const { owner } of view.uses) {
      if (memref.ViewLike.of(owner)?.source === view) views.push(owner.result(0));
      users.push(owner);
    }
  }
  return users;
}

/** The temporaries of a function. Those of a parallel loop are left out, since each iteration needs its own. */
export function temporariesOf({ op: root, body }: Func, escapes: EscapeAnalysis, layout: DataLayout): Temporary[] {
  let timeline: Timeline | undefined;
  const temporaries: Temporary[] = [];
  body.walk((op) => {
    const allocation = memref.AllocOp.match(op);
    if (!allocation) return op.regions.length === 0 || runsInTurn(op) ? undefined : SKIP;
    const { type } = allocation.memref;
    const size = Number(bufferBytes(type, layout) ?? Infinity);
    if (size > LARGEST || type.layout || type.memorySpace || !isNumeric(type.elementType)) return undefined;

    const users = usersOf(allocation.memref);
    const deallocations = users.filter(({ info }) => info === memref.DeallocOp);
    const isReallocated = users.some((user) => user.info !== memref.DeallocOp && freesOperand(user));
    const isInSight = !isReallocated && !escapes.may(allocation.memref, ~(Fate.Freed | Fate.Passed));
    // Wherever a buffer has gone, nobody may use it after it is freed.
    const isBracketed = deallocations.length === 1 && deallocations[0].block === op.block && !isReallocated;
    if (!isInSight && !isBracketed) return undefined;

    timeline ??= new Timeline(root);
    const accesses = isInSight ? users.filter(({ info }) => info !== memref.DeallocOp) : [op, ...deallocations];
    const alignment = Math.max(
      layout.mallocAlignment,
      alignmentOf(type.elementType, layout),
      allocation.alignment ?? 1,
    );
    return temporaries.push({ allocation, deallocations, size, alignment, lifetime: timeline.lifetime(op, accesses) });
  });
  return temporaries;
}

function freesOperand(op: Operation): boolean {
  return ownEffects(op)?.some(({ kind }) => kind === "free") ?? false;
}
