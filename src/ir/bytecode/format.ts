// The numbers of MLIR's bytecode format. A file is the magic number, a version, the name of its producer, and sections.

/** `MLïR` */
export const MAGIC: readonly number[] = [0x4d, 0x4c, 0xef, 0x52];

/** Whether a file starts as MLIR bytecode does. */
export function isBytecode(bytes: Uint8Array): boolean {
  return MAGIC.every((byte, i) => bytes[i] === byte);
}

/** The version in which each feature arrived. */
export const Since = {
  dialectVersions: 1,
  regionSections: 2,
  useListOrders: 3,
  optionalArgumentLocations: 4,
  opNameCount: 4,
  properties: 5,
  packedSegmentSizes: 6,
} as const;

/** The version that we write, and the newest that we read. */
export const VERSION = 6;

/** How we sign our files. */
export const PRODUCER = "memref-llvm";

/** What each section holds. */
export const Section = {
  strings: 0,
  dialects: 1,
  entries: 2,
  entrySizes: 3,
  ops: 4,
  resources: 5,
  resourceSizes: 6,
  dialectVersion: 7,
  properties: 8,
} as const;

/** Set in a section's number if an alignment follows its length. */
export const ALIGNED_SECTION = 0x80;

/** Fills the gap before aligned data. */
export const PADDING = 0xcb;

/** The kind of a resource that is raw data. */
export const BLOB = 0;

/** The bits that say which parts an op has. */
export const Has = {
  attributes: 1,
  results: 2,
  operands: 4,
  successors: 8,
  regions: 16,
  useListOrders: 32,
  properties: 64,
} as const;

/** The builtin attributes that have an encoding, in the order of their codes. */
export const ATTRIBUTE_CODES = [
  "array",
  "dictionary",
  "string",
  "typedString",
  "flatSymbolRef",
  "symbolRef",
  "type",
  "unit",
  "integer",
  "float",
  "callSite",
  "position",
  "fused",
  "fusedWithMetadata",
  "name",
  "unknown",
  "denseResource",
  "denseArray",
  "denseElements",
  "denseStrings",
  "sparseElements",
  "distinct",
  "range",
] as const;

/** The builtin types that have an encoding, in the order of their codes. */
export const TYPE_CODES = [
  "integer",
  "index",
  "function",
  "bf16",
  "f16",
  "f32",
  "f64",
  "f80",
  "f128",
  "complex",
  "memref",
  "memrefInSpace",
  "none",
  "tensor",
  "encodedTensor",
  "tuple",
  "unrankedMemref",
  "unrankedMemrefInSpace",
  "unrankedTensor",
  "vector",
  "scalableVector",
] as const;

/** One encoding of a builtin attribute. */
export type AttributeCode = (typeof ATTRIBUTE_CODES)[number];
/** One encoding of a builtin type. */
export type TypeCode = (typeof TYPE_CODES)[number];

/** The low two bits of an integer type; the rest are its width. */
export const SIGNEDNESS = ["signless", "signed", "unsigned"] as const;
