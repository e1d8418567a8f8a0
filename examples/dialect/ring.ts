// Buffers whose subscripts never go out of bounds.
import {
  anyFloat,
  defineDialect,
  defineEnumAttribute,
  defineOp,
  defineType,
  derivedFrom,
  enumeration,
  index,
  instanceOf,
  integerParameter,
  reads,
  typeParameter,
  withDefault,
  writes,
} from "memref-llvm/core";

export const BufferType = defineType("ring.buffer", {
  parameters: { size: integerParameter, element: typeParameter(anyFloat) },
  format: "`<` $size `of` $element `>`",
  verify: ({ size }) => (size > 0 ? undefined : "needs at least one element"),
});

export const EdgeAttr = defineEnumAttribute("ring.edge", enumeration("an edge", ["wrap", "clamp"]));

const buffer = instanceOf("a ring buffer", BufferType);
const element = derivedFrom("ring", "the element type of", (type) => (buffer.test(type) ? type.element : undefined));

export const GetOp = defineOp("ring.get", {
  summary: "Reads an element.",
  operands: { ring: buffer, at: index },
  results: { result: element },
  properties: { edge: withDefault(EdgeAttr, "wrap") },
  effects: [reads("ring")],
  format: "$ring `[` $at `]` (`edge` `` $edge^)? attr-dict `:` type($ring)",
});

export const SetOp = defineOp("ring.set", {
  summary: "Writes an element.",
  operands: { value: element, ring: buffer, at: index },
  effects: [writes("ring")],
  format: "$value `,` $ring `[` $at `]` attr-dict `:` type($ring)",
});

export const ring = defineDialect("ring", { ops: [GetOp, SetOp], types: [BufferType], attributes: [EdgeAttr] });
