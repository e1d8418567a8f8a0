import type { ElementType } from "./artefact.ts";

/** Any of JavaScript's typed arrays. */
export type TypedArray =
  | Int8Array
  | Uint8Array
  | Uint8ClampedArray
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

/** The class of a typed array. */
export interface ArrayClass<Data extends TypedArray = TypedArray> {
  new (buffer: ArrayBufferLike, byteOffset: number, length: number): Data;
  new (length: number): Data;
  readonly name: string;
  readonly BYTES_PER_ELEMENT: number;
}

/** The typed arrays that can hold a memref's elements. */
export interface ArrayKind {
  /** The class that results get. */
  readonly Array: ArrayClass;
  /** The names of the classes that arguments may have. Names also match arrays from another realm. */
  readonly names: readonly string[];
  /** Whether the elements are `index`es, which have 64 bits in JavaScript whatever they have in the code. */
  readonly holdsIndices: boolean;
}

const INTEGER_ARRAYS: Record<number, { signed: ArrayClass[]; unsigned: ArrayClass[] }> = {
  1: { signed: [], unsigned: [Uint8Array] },
  8: { signed: [Int8Array], unsigned: [Uint8Array, Uint8ClampedArray] },
  16: { signed: [Int16Array], unsigned: [Uint16Array] },
  32: { signed: [Int32Array], unsigned: [Uint32Array] },
  64: { signed: [BigInt64Array], unsigned: [BigUint64Array] },
};

/** The 16-bit floats are given as their bits. */
const OTHER_ARRAYS = {
  index: [BigInt64Array, BigUint64Array],
  f16: [Uint16Array],
  bf16: [Uint16Array],
  f32: [Float32Array],
  f64: [Float64Array],
};

function classesFor(element: ElementType): readonly ArrayClass[] {
  if (element.kind !== "integer") return OTHER_ARRAYS[element.kind];
  const { signed, unsigned } = INTEGER_ARRAYS[element.width];
  return { signed, unsigned, signless: [...signed, ...unsigned] }[element.signedness];
}

/** The arrays for elements of this type. */
export function arrayKindOf(element: ElementType): ArrayKind {
  const classes = classesFor(element);
  return { Array: classes[0], names: classes.map(({ name }) => name), holdsIndices: element.kind === "index" };
}

/** Whether `value` is a typed array, and not a `DataView`. */
export function isTypedArray(value: unknown): value is TypedArray {
  return ArrayBuffer.isView(value) && "length" in value;
}

/** Whether `value` is one of the kind's arrays. */
export function isArrayOf(kind: ArrayKind, value: unknown): value is TypedArray {
  return value instanceof kind.Array || (isTypedArray(value) && kind.names.includes(value[Symbol.toStringTag]));
}
