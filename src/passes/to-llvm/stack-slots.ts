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
import { indexConstant } from "./instructions.ts";
import { isLean, knownInteger } from "./lean.ts";
import { SlotLifetimes } from "./slot-lifetimes.ts";
import type { LLVMTypeConverter } from "./type-converter.ts";
import { POINTER_SIZE, UnrankedMemRefDescriptor } from "./unranked-descriptor.ts";

/** The bytes kept for a descriptor whose rank is not known: enough for rank 32. */
const RESERVED_BYTES = 8 * (3 + 2 * 32);

const slotsByConverter = new WeakMap<object, Operation[]>();

/** Room that is counted in bytes holds pointers all the same, though MLIR does not align it for them. */
function allocaForDescriptor(builder: Builder, elem_type: Type, arraySize: Value, aligns = true): Value {
  const alignment = aligns && elem_type === builder.context.i8 ? POINTER_SIZE : undefined;
  return builder.value(llvm.AllocaOp, {
    elem_type,
    arraySize,
    alignment,
    res: llvm.LLVMPointerType.get(builder.context),
  });
}

/** Room for `count` values of `type`, which a loop reuses. A count that is not a constant must be one of bytes. */
export function stackSlot(builder: Builder & { readonly converter?: object }, type: Type, count: Value): Value {
  const slot = allocaForDescriptor(builder, type, count, isLean(builder));
  if (builder.converter && slot.definingOp) slotsByConverter.get(builder.converter)?.push(slot.definingOp);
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
      .map((rhs): Value => builder.value(llvm.ICmpOp, { predicate: "eq", lhs: candidate, rhs }))
      .reduce((lhs, rhs) => builder.value(llvm.OrOp, { lhs, rhs }));
    return builder.value(llvm.SelectOp, { condition, trueValue: next, falseValue: candidate });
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
    const condition = builder.value(llvm.ICmpOp, { predicate: "ule", lhs: arraySize, rhs: reserved });
    const overflow = allocaForDescriptor(
      builder,
      elem_type,
      builder.value(llvm.SelectOp, { condition, trueValue: zero, falseValue: arraySize }),
    );
    address = builder.value(llvm.SelectOp, { condition, trueValue: address, falseValue: overflow });
  }
  res.replaceAllUsesWith(address);
  slot.op.erase();
}

/** Runs a conversion, and then keeps the slots that it made from piling up. */
export function withBoundedStack(converter: LLVMTypeConverter, convert: () => void): void {
  const slots: Operation[] = [];
  slotsByConverter.set(converter, slots);
  convert();
  const unranked = UnrankedMemRefDescriptor.typeFor(converter.indexType);
  const lifetimes = new SlotLifetimes(unranked);
  for (const op of slots) {
    const entry = op.findAncestor((ancestor) => ancestor.hasTrait(Trait.IsolatedFromAbove))?.regions[0].first;
    if (!entry || op.block === entry) continue;
    const repeats = lifetimes.mayRepeat(op);
    // Outside a loop MLIR's way is right, but LLVM keeps a slot in registers only if it is in the entry block.
    if (!repeats && !converter.options.lean) continue;
    const holders = repeats ? lifetimes.holdersBefore(op) : [];
    if (holders) hoist(llvm.AllocaOp.view(op), entry, holders, unranked);
  }
}
