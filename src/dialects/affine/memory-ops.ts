// The ops that reach into a memref at subscripts that a map gives.
import {
  type AffineMap,
  affineMapAttr,
  anyType,
  anyVector,
  boolAttr,
  confined,
  count,
  type DictionaryAttr,
  defineOp,
  elementOf,
  i32Attr,
  index,
  type MemRefType,
  type Operation,
  type OpParser,
  type OpPrinter,
  rankedMemRef,
  reads,
  type Value,
  type VectorType,
  variadic,
  where,
  writes,
} from "../../ir/index.ts";
import { formatPrefetchHints, parsePrefetchHints } from "../memref/index.ts";
import { checkOperandCount, InlineMapReader, spellInline } from "./applied-map.ts";
import { checkDimsAndSymbols } from "./validity.ts";

/** What the ops that access memory have in common. Assigning to a part changes the op. */
export interface AffineAccess {
  readonly op: Operation;
  memref: Value<MemRefType>;
  indices: readonly Value[];
  map: AffineMap;
}

function checkSubscripts({ memref, indices, map }: AffineAccess): string | undefined {
  return map.results.length === memref.type.rank
    ? checkOperandCount({ map, operands: indices })
    : `needs ${count(memref.type.rank, "subscript")} for ${memref.type}, but has ${map.results.length}`;
}

function checkAccess(access: AffineAccess): string | undefined {
  return checkSubscripts(access) ?? checkDimsAndSymbols(access.op, { map: access.map, operands: access.indices });
}

function checkVectorAccess(access: AffineAccess, vector: VectorType): string | undefined {
  const { type } = access.memref;
  return vector.elementType === type.elementType
    ? checkAccess(access)
    : `needs ${vector} and ${type} to have the same element type`;
}

/** Reads `%memref[%i + 1, symbol(%n)] ... {attributes} : memref<...>`, where `between` reads the gap. */
function parseAccess<T extends object>(
  parser: OpParser,
  between?: () => T,
): Omit<AffineAccess, "op" | "memref"> & { memref: Value; attributes: DictionaryAttr; type: MemRefType; gap?: T } {
  const name = parser.operand();
  const reader = new InlineMapReader(parser, true);
  const { map, operands } = reader.finish(parser.list("[]", reader.expr));
  const gap = between?.();
  const attributes = parser.attrDict();
  parser.expect(":");
  const type = parser.typeThatIs(rankedMemRef);
  return { memref: parser.resolve(name, type), indices: operands, map, attributes, type, gap };
}

function printAccess(printer: OpPrinter, { op, memref, indices, map }: AffineAccess, gap = ""): void {
  printer.print` ${memref}[${spellInline({ map, operands: indices })}]${gap}`;
  printer.entries(op.attributes.entries);
  printer.print` : ${memref.type}`;
}

const vectorWithRank = where(anyVector, "a vector of rank 1 or more", (type) => type.rank > 0);

function parseVectorType(parser: OpParser): VectorType {
  parser.expect(",");
  return parser.typeThatIs(anyVector);
}

const place = { memref: rankedMemRef, indices: variadic(index) };

export const AffineLoadOp = defineOp("affine.load", {
  summary: "Reads the element of a buffer at affine subscripts.",
  operands: place,
  results: { result: elementOf("memref") },
  properties: { map: affineMapAttr },
  effects: [reads("memref")],
  verify: checkAccess,
  parse: (parser) => parseAccess(parser),
  print: (load, printer) => printAccess(printer, load),
});

export const AffineStoreOp = defineOp("affine.store", {
  summary: "Writes the element of a buffer at affine subscripts.",
  operands: { value: anyType, ...place },
  properties: { map: affineMapAttr },
  effects: [writes("memref")],
  verify: (store) =>
    store.value.type === store.memref.type.elementType
      ? checkAccess(store)
      : `cannot put a value of type ${store.value.type} into ${store.memref.type}`,
  parse(parser) {
    const value = parser.operand();
    parser.expect(",");
    const access = parseAccess(parser);
    return { ...access, value: parser.resolve(value, access.type.elementType) };
  },
  print(store, printer) {
    printer.print` ${store.value},`;
    printAccess(printer, store);
  },
});

export const AffineVectorLoadOp = defineOp("affine.vector_load", {
  summary: "Reads a vector of neighbouring elements, the first of them at affine subscripts.",
  operands: place,
  results: { result: vectorWithRank },
  properties: { map: affineMapAttr },
  effects: [reads("memref")],
  verify: (load) => checkVectorAccess(load, load.result.type),
  parse: (parser) => ({ ...parseAccess(parser), result: parseVectorType(parser) }),
  print(load, printer) {
    printAccess(printer, load);
    printer.print`, ${load.result.type}`;
  },
});

export const AffineVectorStoreOp = defineOp("affine.vector_store", {
  summary: "Writes a vector to neighbouring elements, the first of them at affine subscripts.",
  operands: { value: vectorWithRank, ...place },
  properties: { map: affineMapAttr },
  effects: [writes("memref")],
  verify: (store) => checkVectorAccess(store, store.value.type),
  parse(parser) {
    const value = parser.operand();
    parser.expect(",");
    return { ...parseAccess(parser), value: parser.resolve(value, parseVectorType(parser)) };
  },
  print(store, printer) {
    printer.print` ${store.value},`;
    printAccess(printer, store);
    printer.print`, ${store.value.type}`;
  },
});

export const AffinePrefetchOp = defineOp("affine.prefetch", {
  summary: "Asks for the element at affine subscripts to be brought into a cache.",
  operands: place,
  properties: {
    isWrite: boolAttr,
    localityHint: confined(i32Attr, "an i32 from 0 to 3", (hint) => hint >= 0 && hint <= 3),
    isDataCache: boolAttr,
    map: affineMapAttr,
  },
  verify: checkAccess,
  parse(parser) {
    const access = parseAccess(parser, () => parsePrefetchHints(parser));
    return { ...access, ...access.gap };
  },
  print: (prefetch, printer) => printAccess(printer, prefetch, formatPrefetchHints(prefetch)),
});
