// Some lowerings need room on the stack, such as a cast to an unranked memref. An `alloca` in a loop takes new room on
// every trip, so once the conversion is over, each such slot moves to the top of its function.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Block,
  Builder,
  InsertionPoint,
  type Operation,
  Trait,
  type Type,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import { unrealizedCast } from "../framework/conversion/index.ts";
import { knownInteger, type LLVMBuilder } from "./folder.ts";
import { alloca, binary, compare, indexConstant, select } from "./instructions.ts";
import { SlotLifetimes } from "./slot-lifetimes.ts";
import type { LLVMLoweringOptions } from "./type-converter.ts";
import { UnrankedMemRefDescriptor } from "./unranked-descriptor.ts";

/** No field of a descriptor is larger, on any target. */
const FIELD_BYTES = 8;
/** The bytes kept for a descriptor whose rank is not known: enough for rank 32. */
const RESERVED_BYTES = FIELD_BYTES * (3 + 2 * 32);

/** Room that is counted in bytes holds pointers all the same, though MLIR does not align it for them. */
function allocaForDescriptor(builder: Builder, elem_type: Type, arraySize: Value, aligns = true): Value {
  return alloca(builder, elem_type, arraySize, aligns && elem_type === builder.context.i8 ? FIELD_BYTES : undefined);
}

/** Room for `count` values of `type`, which a loop reuses. A count that is not a constant must be one of bytes. */
export function stackSlot(
  builder: LLVMBuilder,
  type: Type,
  count: Value,
  { imitateUpstream }: LLVMLoweringOptions = {},
): Value {
  const slot = allocaForDescriptor(builder, type, count, !imitateUpstream);
  if (slot.definingOp) builder.slots?.push(slot.definingOp);
  return slot;
}

/** The first of `copies` to which none of the unranked memrefs in `holders` points. There is one more copy than holders. */
function freeCopy(builder: Builder, copies: readonly Value[], holders: readonly Value[]): Value {
  // A holder may be poison on the first trip.
  const taken = holders.map((holder) =>
    builder.value(llvm.FreezeOp, { val: new UnrankedMemRefDescriptor(holder).memRefDescPtr(builder) }),
  );
  return copies.reduce((candidate, next) => {
    const condition = taken
      .map((pointer) => compare(builder, "eq", candidate, pointer))
      .reduce((lhs, rhs) => binary(builder, llvm.OrOp, lhs, rhs));
    return select(builder, condition, next, candidate);
  });
}

function hoist(slot: ViewOf<typeof llvm.AllocaOp>, entry: Block, holders: readonly Value[], unranked: Type): void {
  const { arraySize, elem_type, res } = slot;
  const builder = Builder.before(slot.op);
  const count = knownInteger(arraySize);
  const copies = builder.at(InsertionPoint.atStart(entry), () => {
    const size = indexConstant(builder, arraySize.type, Number(count ?? RESERVED_BYTES));
    return Array.from({ length: holders.length + 1 }, () => allocaForDescriptor(builder, elem_type, size));
  });

  let address = freeCopy(
    builder,
    copies,
    holders.map((holder) => (holder.type === unranked ? holder : unrealizedCast(builder, unranked, [holder]))),
  );
  if (count === undefined) {
    // What does not fit still gets room of its own; otherwise this takes none.
    const [zero, reserved] = [0, RESERVED_BYTES].map((bytes) => indexConstant(builder, arraySize.type, bytes));
    const fits = compare(builder, "ule", arraySize, reserved);
    const overflow = allocaForDescriptor(builder, elem_type, select(builder, fits, zero, arraySize));
    address = select(builder, fits, address, overflow);
  }
  res.replaceAllUsesWith(address);
  slot.op.erase();
}

/** Keeps the `slots` that a conversion made from piling up. With `all`, those outside loops move too. */
export function hoistSlots(slots: readonly Operation[], indexType: Type, all: boolean): void {
  const unranked = UnrankedMemRefDescriptor.typeFor(indexType);
  const lifetimes = new SlotLifetimes(unranked);
  for (const op of slots) {
    const entry = op.findAncestor((ancestor) => ancestor.hasTrait(Trait.IsolatedFromAbove))?.regions[0].first;
    if (!entry || op.block === entry) continue;
    const repeats = lifetimes.mayRepeat(op);
    // Outside a loop MLIR's way is right, but LLVM keeps a slot in registers only if it is in the entry block.
    if (!repeats && !all) continue;
    const holders = repeats ? lifetimes.holdersBefore(op) : [];
    if (holders) hoist(llvm.AllocaOp.view(op), entry, holders, unranked);
  }
}
