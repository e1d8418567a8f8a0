import {
  AffineMap,
  affineMapAttr,
  anyType,
  anyVector,
  arrayAttr,
  boolAttr,
  count,
  type DictionaryAttr,
  defineOp,
  index,
  type Operation,
  type OpParser,
  type OpPrinter,
  optional,
  type Value,
  type ValueName,
  VectorType,
  type Verdict,
  variadic,
} from "../../ir/index.ts";
import {
  type BaseType,
  bufferOrTensor,
  checkIndexCount,
  checkUpdate,
  effectOnBase,
  updatedBase,
  updateOf,
} from "./base.ts";
import { rowBits } from "./shape-ops.ts";
import { checkType, rankedMask, shapeOf } from "./type-rules.ts";

/** What `vector.transfer_read` and `vector.transfer_write` have in common. */
export interface Transfer {
  readonly op: Operation;
  readonly base: Value<BaseType>;
  readonly indices: readonly Value[];
  readonly mask: Value<VectorType> | undefined;
  readonly permutation_map: AffineMap;
  readonly in_bounds: readonly boolean[];
}

/** For each dimension of a transfer's vector, the dimension of the memref that it runs along; none for a broadcast. */
export function transferDims(map: AffineMap): (number | undefined)[] {
  return map.results.map((expr) => (expr.isDim() ? expr.position : undefined));
}

/** The dimensions of a transfer's vector that are not broadcast, in the order of the memref's dimensions. */
export function dimsInMemoryOrder(map: AffineMap): number[] {
  const dims = transferDims(map);
  return Array.from({ length: map.dimCount }, (_, dim) => dims.indexOf(dim)).filter((position) => position >= 0);
}

/** The type of a transfer's mask, which applies in memory: before any broadcast or transposition of a read. */
export function transferMaskType(vector: VectorType, map: AffineMap): VectorType {
  const shape = dimsInMemoryOrder(map).map((dim) => vector.shape[dim]);
  return VectorType.get(shape.length > 0 ? shape : [1], vector.context.i1);
}

/** The number of dimensions of the vector that are not those of the memref's elements. */
function transferRank(base: BaseType, vector: VectorType): number {
  return vector.rank - shapeOf(base.elementType).length;
}

/** The map of a transfer that does not give one, if the ranks allow for that. */
function defaultTransferMap(base: BaseType, vector: VectorType): AffineMap | undefined {
  const rank = transferRank(base, vector);
  return rank >= 0 && rank <= base.rank ? AffineMap.minorIdentity(base.rank, rank) : undefined;
}

function checkMap(map: AffineMap, base: BaseType, vector: VectorType): Verdict {
  const rank = transferRank(base, vector);
  if (rank < 0) return `needs ${vector} to have at least the rank of the elements of ${base}`;
  if (map.symbolCount > 0 || map.dimCount !== base.rank || map.results.length !== rank)
    return `needs a permutation map with ${count(base.rank, "dimension")}, no symbols and ${count(rank, "result")}, but has ${map}`;
  const broadcasts = map.results.filter((expr) => expr.isConstant() && expr.value === 0n);
  return broadcasts.length + dimsInMemoryOrder(map).length === rank
    ? undefined
    : `needs each result of its permutation map to be 0 or a dimension of its own, but has ${map}`;
}

function checkTransfer(
  { op, base: { type: base }, indices, mask, permutation_map: map, in_bounds }: Transfer,
  vector: VectorType,
): Verdict {
  if (op.attributes.get("masked")) return "no longer has the attribute 'masked'; use 'in_bounds'";
  const fault = checkIndexCount(base, indices) ?? checkMap(map, base, vector);
  if (fault) return fault;
  if (rowBits(vector) % rowBits(base.elementType) !== 0)
    return `needs each row of ${vector} to be a whole number of ${base.elementType}`;
  if (in_bounds.length !== map.results.length)
    return `needs ${count(map.results.length, "entry", "entries")} in 'in_bounds', but has ${in_bounds.length}`;
  if (mask && base.elementType instanceof VectorType) return "cannot have a mask on a memref of vectors";
  return mask && checkType("mask", mask.type, transferMaskType(vector, map));
}

/** `%base[%i, %j]` */
function parseAddress(parser: OpParser): { base: ValueName; indices: Value[] } {
  return { base: parser.operand(), indices: parser.list("[]", () => parser.value(parser.context.index)) };
}

/** `, %mask {attributes} :` */
function parseOptions(parser: OpParser): { mask: ValueName | undefined; attributes: DictionaryAttr } {
  const mask = parser.accept(",") ? parser.operand() : undefined;
  const attributes = parser.attrDict();
  parser.expect(":");
  return { mask, attributes };
}

/** Fills in what the text may leave out. */
function completeOptions(
  parser: OpParser,
  { mask, attributes }: ReturnType<typeof parseOptions>,
  base: BaseType,
  vector: VectorType,
): { mask: Value | undefined; attributes: DictionaryAttr; permutation_map: AffineMap; in_bounds: boolean[] } {
  const written = attributes.get("permutation_map");
  const map =
    (written ? affineMapAttr.decode(written) : defaultTransferMap(base, vector)) ??
    parser.failOp(`needs an affine map as 'permutation_map', to say how ${vector} lies in ${base}`);
  const fault = mask && checkMap(map, base, vector);
  if (typeof fault === "string") parser.failOp(fault);
  return {
    mask: mask && parser.resolve(mask, transferMaskType(vector, map)),
    attributes,
    permutation_map: map,
    in_bounds: map.results.map(() => false),
  };
}

/** Whether a transfer's vector runs along the last dimensions of the memref, in their order. */
function isMinorIdentity(map: AffineMap): boolean {
  return map.dimCount >= map.results.length && map.equals(AffineMap.minorIdentity(map.dimCount, map.results.length));
}

function printOptions({ op, mask, permutation_map, in_bounds }: Transfer, printer: OpPrinter): void {
  if (mask) printer.print`, ${mask}`;
  printer.attrDict(op, [
    ...(isMinorIdentity(permutation_map) ? ["permutation_map"] : []),
    ...(in_bounds.includes(true) ? [] : ["in_bounds"]),
  ]);
}

const properties = { permutation_map: affineMapAttr, in_bounds: arrayAttr(boolAttr) };

export const TransferReadOp = defineOp("vector.transfer_read", {
  summary:
    "Reads a vector along any dimensions of a buffer or tensor, with padding for what is masked off or out of bounds.",
  operands: { base: bufferOrTensor, indices: variadic(index), padding: anyType, mask: optional(rankedMask) },
  properties,
  results: { vector: anyVector },
  effects: effectOnBase("read"),
  verify: (read) =>
    checkTransfer(read, read.vector.type) ?? checkType("padding", read.padding.type, read.base.type.elementType),
  parse(parser) {
    const { base, indices } = parseAddress(parser);
    parser.expect(",");
    const padding = parser.operand();
    const options = parseOptions(parser);
    const baseType = parser.typeThatIs(bufferOrTensor);
    parser.expect(",");
    const vector = parser.typeThatIs(anyVector);
    return {
      base: parser.resolve(base, baseType),
      indices,
      padding: parser.resolve(padding, baseType.elementType),
      vector,
      ...completeOptions(parser, options, baseType, vector),
    };
  },
  print(read, printer) {
    printer.print` ${read.base}[${read.indices}], ${read.padding}`;
    printOptions(read, printer);
    printer.print` : ${read.base.type}, ${read.vector.type}`;
  },
});

export const TransferWriteOp = defineOp("vector.transfer_write", {
  summary:
    "Writes a vector along any dimensions of a buffer or tensor, except for what is masked off or out of bounds.",
  operands: { valueToStore: anyVector, base: bufferOrTensor, indices: variadic(index), mask: optional(rankedMask) },
  properties,
  results: updatedBase,
  complete: (parts) => ({ ...parts, result: parts.result ?? updateOf(parts.base.type) }),
  effects: effectOnBase("write"),
  verify: (write) =>
    checkTransfer(write, write.valueToStore.type) ??
    checkUpdate(write) ??
    (transferDims(write.permutation_map).includes(undefined)
      ? "cannot broadcast: every dimension of the vector must run along one of the memref"
      : undefined),
  parse(parser) {
    const value = parser.operand();
    parser.expect(",");
    const { base, indices } = parseAddress(parser);
    const options = parseOptions(parser);
    const vector = parser.typeThatIs(anyVector);
    parser.expect(",");
    const baseType = parser.typeThatIs(bufferOrTensor);
    return {
      valueToStore: parser.resolve(value, vector),
      base: parser.resolve(base, baseType),
      indices,
      ...completeOptions(parser, options, baseType, vector),
    };
  },
  print(write, printer) {
    printer.print` ${write.valueToStore}, ${write.base}[${write.indices}]`;
    printOptions(write, printer);
    printer.print` : ${write.valueToStore.type}, ${write.base.type}`;
  },
});
