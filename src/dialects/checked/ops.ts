import {
  anyMemRef,
  count,
  defineEnumAttribute,
  defineOp,
  type EnumValue,
  enumeration,
  frees,
  i1,
  index,
  optional,
  reads,
  sameAs,
  stringAttr,
  variadic,
  writes,
} from "../../ir/index.ts";
import { FAULT_KINDS } from "./fault-kinds.ts";

/** Where a buffer lies. native/runtime/buffers.c has the same order. */
export const storages = enumeration("a kind of storage", ["heap", "stack", "global"]);

/**
 * Why a memref leaves checked code: for a function that only looks at it, for one that may keep or free it, for the
 * caller as a result, for the caller for good, or to be freed. native/runtime/buffers.c has the same order.
 */
export const handovers = enumeration("a kind of handover", ["lend", "share", "return", "forget", "free"]);
/** Why a memref leaves checked code. */
export type Handover = EnumValue<typeof handovers>;

export const FaultKindAttr = defineEnumAttribute("checked.fault", enumeration("a kind of fault", FAULT_KINDS));
export const StorageAttr = defineEnumAttribute("checked.storage", storages);
export const HandoverAttr = defineEnumAttribute("checked.handover", handovers);

export const AssertOp = defineOp("checked.assert", {
  summary:
    "Reports a fault unless a condition holds. Each %d in the message stands for a value, and %% for a percent sign. " +
    "A note says where the buffer was allocated: at the origin, or else where its record says.",
  operands: { condition: i1, values: variadic(index), buffer: optional(anyMemRef) },
  properties: { kind: FaultKindAttr, message: stringAttr, place: stringAttr, origin: optional(stringAttr) },
  effects: [writes()],
  format: "$condition `,` $kind $message `(` $values `)` (`in` $buffer^ `:` type($buffer))? attr-dict",
  verify({ message, values }) {
    const wanted = message.match(/%./gs)?.filter((escaped) => escaped === "%d").length ?? 0;
    return wanted === values.length ? undefined : `needs ${count(wanted, "value")}, but has ${values.length}`;
  },
});

export const TrackOp = defineOp("checked.track", {
  summary: "Gives a new buffer a record, and gives the memref with a handle to that as its allocated pointer.",
  operands: { source: anyMemRef, bytes: index },
  results: { result: sameAs("source", anyMemRef) },
  properties: { storage: StorageAttr, place: stringAttr },
  effects: [writes()],
  format: "$storage $source `,` $bytes attr-dict `:` type($source)",
});

export const UntrackOp = defineOp("checked.untrack", {
  summary: "Gives a memref with its true allocated pointer, for code that knows no handles. A freed one is a fault.",
  operands: { source: anyMemRef },
  results: { result: sameAs("source", anyMemRef) },
  properties: { handover: HandoverAttr, place: stringAttr },
  effects: [writes(), frees("source")],
  format: "$handover $source attr-dict `:` type($source)",
});

const query = { operands: { buffer: anyMemRef }, effects: [reads()], format: "$buffer attr-dict `:` type($buffer)" };

export const IsAliveOp = defineOp("checked.is_alive", {
  summary: "Tells whether the buffer behind a memref has not been freed. One without a record counts as alive.",
  ...query,
  results: { result: i1 },
});

export const CapacityOp = defineOp("checked.capacity", {
  summary: "Gives the bytes in the buffer behind a memref, or -1 if it has no record or has been freed.",
  ...query,
  results: { result: index },
});
