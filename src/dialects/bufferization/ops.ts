import {
  allocates,
  anyAttr,
  anyMemRef,
  count,
  defineOp,
  derivedFrom,
  type Effect,
  either,
  i1,
  index,
  isTensorType,
  optional,
  reads,
  SEGMENT_SIZES,
  ShapedType,
  Trait,
  unitAttr,
  type Value,
  variadic,
  writes,
} from "../../ir/index.ts";
import { checkDynamicSizes } from "../shapes.ts";
import { anyTensor, checkSameElements, checkShapesAgree, rankedTensor } from "../tensor/index.ts";

export const AllocTensorOp = defineOp("bufferization.alloc_tensor", {
  summary: "Gives a tensor that gets a buffer of its own, with the elements of `copy` if there is one.",
  operands: { dynamic_sizes: variadic(index), copy: optional(anyTensor), size_hint: optional(index) },
  results: { result: rankedTensor },
  properties: { memory_space: optional(anyAttr) },
  effects: [allocates("result")],
  verifySignature({ dynamic_sizes, copy, result: { type } }) {
    if (!copy) return checkDynamicSizes(type, dynamic_sizes.length);
    if (dynamic_sizes.length > 0) return "takes its sizes from 'copy', and cannot be given any";
    return copy.type === type ? undefined : `gives ${type}, so it cannot copy ${copy.type}`;
  },
  parse(parser) {
    const { index: indexType } = parser.context;
    const dynamic_sizes = parser.list("()", () => parser.value(indexType));
    const copy = parser.accept("copy") ? parser.enclosed("()", () => parser.operand()) : undefined;
    const hasHint = parser.accept("size_hint");
    if (hasHint) parser.expect("=");
    const size_hint = hasHint ? parser.value(indexType) : undefined;
    const [attributes, result] = [parser.attrDict(), parser.colonType()];
    return { dynamic_sizes, copy: copy && parser.resolve(copy, result), size_hint, attributes, result };
  },
  print({ op, dynamic_sizes, copy, size_hint, result }, printer) {
    printer.print`(${dynamic_sizes})`;
    if (copy) printer.print` copy(${copy})`;
    if (size_hint) printer.print` size_hint=${size_hint}`;
    printer.attrDict(op, [SEGMENT_SIZES]);
    printer.print` : ${result.type}`;
  },
});

export const DeallocTensorOp = defineOp("bufferization.dealloc_tensor", {
  summary: "Says that a tensor's buffer is no longer needed.",
  operands: { tensor: anyTensor },
  format: "$tensor attr-dict `:` type($tensor)",
});

export const MaterializeInDestinationOp = defineOp("bufferization.materialize_in_destination", {
  summary: "Puts the elements of a tensor in a given memref, or in the buffer of a given tensor.",
  operands: { source: anyTensor, dest: either(anyTensor, anyMemRef) },
  results: { result: optional(anyTensor) },
  properties: { restrict: unitAttr, writable: unitAttr },
  effects: ({ dest }): Effect[] => (isTensorType(dest.type) ? [] : [{ kind: "write", value: dest }]),
  format:
    "$source `in` (`restrict` $restrict^)? (`writable` $writable^)? $dest attr-dict `:` functional-type(operands, results)",
  verifySignature({ source, dest, result, restrict, writable }) {
    if (isTensorType(dest.type)) {
      if (result?.type !== dest.type) return `needs a result of the type of its destination, ${dest.type}`;
      if (restrict || writable)
        return `can be '${restrict ? "restrict" : "writable"}' only with a memref as its destination`;
    } else {
      if (result) return "has no result when its destination is a memref";
      if (!writable) return "needs 'writable' when its destination is a memref";
    }
    if (isRanked(source) !== isRanked(dest))
      return `needs both or neither of ${source.type} and ${dest.type} to have a rank`;
    return checkSameElements(source.type, dest.type) ?? checkShapesAgree(source.type, dest.type);
  },
});

function isRanked({ type }: Value): boolean {
  return type instanceof ShapedType;
}

export const ToTensorOp = defineOp("bufferization.to_tensor", {
  summary: "Gives the elements of a memref as a tensor.",
  operands: { buffer: anyMemRef },
  results: { result: anyTensor },
  properties: { restrict: unitAttr, writable: unitAttr },
  effects: [reads("buffer")],
  format: "$buffer (`restrict` $restrict^)? (`writable` $writable^)? attr-dict `:` type($buffer) `to` type($result)",
  verifySignature: ({ buffer, result }) =>
    checkSameElements(buffer.type, result.type) ?? checkShapesAgree(buffer.type, result.type),
});

export const ToBufferOp = defineOp("bufferization.to_buffer", {
  summary: "Gives the buffer of a tensor.",
  operands: { tensor: anyTensor },
  results: { buffer: anyMemRef },
  properties: { read_only: unitAttr },
  traits: Trait.Pure,
  format: "$tensor (`read_only` $read_only^)? attr-dict `:` type($tensor) `to` type($buffer)",
  verifySignature: ({ tensor, buffer }) =>
    checkSameElements(tensor.type, buffer.type) ?? checkShapesAgree(tensor.type, buffer.type),
});

export const CloneOp = defineOp("bufferization.clone", {
  summary: "Copies a memref into a new buffer.",
  operands: { input: anyMemRef },
  results: { output: anyMemRef },
  effects: [reads("input"), allocates("output"), writes("output")],
  format: "$input attr-dict `:` type($input) `to` type($output)",
});

export const DeallocOp = defineOp("bufferization.dealloc", {
  summary: "Frees each buffer whose condition holds, once, unless a retained memref is in it.",
  operands: { memrefs: variadic(anyMemRef), conditions: variadic(i1), retained: variadic(anyMemRef) },
  results: { updatedConditions: variadic(derivedFrom("retained", "an i1 for each of", (type) => type.context.i1)) },
  format:
    "(` ` `(` $memrefs^ `:` type($memrefs) `)` `if` ` ` `(` $conditions `)`)? " +
    "(`retain` ` ` `(` $retained^ `:` type($retained) `)`)? attr-dict",
  verifySignature: ({ memrefs, conditions }) =>
    memrefs.length === conditions.length
      ? undefined
      : `has ${count(memrefs.length, "memref")}, but ${count(conditions.length, "condition")}`,
});
