// Checks what JavaScript gives for a memref, so that native code never sees a descriptor that its type or its buffer
// contradicts.

import { type ArrayKind, isArrayOf, isTypedArray, type TypedArray } from "./array-kinds.ts";
import type { Extent, MemRefType } from "./artefact.ts";
import { count, Mismatch, mustBe, withArticle } from "./codec.ts";

/** A memref as the `ndarray` package has it: `[i, j]` is `data[offset + i * stride[0] + j * stride[1]]`. */
export interface MemRefView<Data extends TypedArray = TypedArray> {
  data: Data;
  shape: number[];
  stride: number[];
  offset: number;
}

/** A view as an argument, which is row-major and starts at its data's first element unless it says otherwise. */
export interface MemRefArgument<Data extends TypedArray = TypedArray> {
  readonly data: Data;
  readonly shape: readonly number[];
  readonly stride?: readonly number[];
  /** Another spelling of `stride`. */
  readonly strides?: readonly number[];
  readonly offset?: number;
}

/** Where a view's elements are in its data. */
export type Geometry = Omit<MemRefView, "data">;

/** The strides of elements that lie one after another. */
export function rowMajor(shape: readonly number[]): number[] {
  const stride = shape.slice();
  for (let dim = shape.length - 1, step = 1; dim >= 0; step *= shape[dim--]) stride[dim] = step;
  return stride;
}

function spell(numbers: readonly unknown[]): string {
  return `[${numbers.join(", ")}]`;
}

/** The positions of the lowest and highest elements of a view that is not empty. */
export function boundsOf({ shape, stride, offset }: Geometry): [lowest: number, highest: number] {
  let lowest = offset;
  let highest = offset;
  for (let dim = 0; dim < shape.length; dim++) {
    const reach = (shape[dim] - 1) * stride[dim];
    if (reach < 0) lowest += reach;
    else highest += reach;
  }
  return [lowest, highest];
}

function isStatic(shape: readonly Extent[]): shape is readonly number[] {
  return !shape.includes(null);
}

/** The number of elements, if the type tells it. */
export function elementCountOf({ shape }: MemRefType): Extent {
  return isStatic(shape) ? shape.reduce((product, size) => product * size, 1) : null;
}

function wholeArray(data: TypedArray, type: MemRefType | undefined): MemRefView {
  if (!type || type.shape.length === 1) return { data, shape: [data.length], stride: [1], offset: 0 };
  if (!isStatic(type.shape)) throw mustBe("{ data, shape, stride, offset }, which tells its shape", data);
  const length = elementCountOf(type) ?? 0;
  if (data.length !== length) throw new Mismatch(`must have ${count(length, "element")}, but has ${data.length}`);
  return { data, shape: type.shape.slice(), stride: rowMajor(type.shape), offset: 0 };
}

function allows(declared: Extent, actual: number): boolean {
  return declared === null || declared === actual;
}

/** The geometry of a bare typed array, if that always suits the type. A dynamic size is left for the caller to set. */
export function bareArrayGeometry(type: MemRefType): Geometry | undefined {
  if (type.shape.length !== 1 && !isStatic(type.shape)) return undefined;
  const shape = type.shape.map((size) => size ?? 0);
  const stride = rowMajor(shape);
  const suits = allows(type.offset, 0) && (type.strides ?? []).every((step, dim) => allows(step, stride[dim]));
  return suits ? { shape, stride, offset: 0 } : undefined;
}

function isIntegerList(value: unknown): value is number[] {
  if (!Array.isArray(value)) return false;
  // Unlike `every`, a loop also looks at holes.
  for (let i = 0; i < value.length; i++) if (!Number.isSafeInteger(value[i])) return false;
  return true;
}

/** Whether `value` is a list of sizes. */
export function isShape(value: unknown): value is number[] {
  return isIntegerList(value) && value.every((size) => size >= 0);
}

/** Whether `value` is `{ data, shape }` and no more, with data of this kind. */
export function isPlainView(kind: ArrayKind, value: unknown): value is MemRefArgument {
  if (typeof value !== "object" || value === null) return false;
  const { data, shape, stride, strides, offset }: Partial<Record<keyof MemRefArgument, unknown>> = value;
  return (stride ?? strides ?? offset) === undefined && Array.isArray(shape) && isArrayOf(kind, data);
}

/** Whether such a view suits a type without a layout. If so, `geometry` is now the view's. */
export function fillsRowMajor({ data, shape }: MemRefArgument, type: MemRefType, geometry: Geometry): boolean {
  let length = 1;
  for (let dim = type.shape.length - 1; dim >= 0; dim--) {
    const size = shape[dim];
    if (!Number.isSafeInteger(size) || size <= 0 || !allows(type.shape[dim], size)) return false;
    geometry.shape[dim] = size;
    geometry.stride[dim] = length;
    length *= size;
  }
  return shape.length === type.shape.length && length <= data.length;
}

function describedView(kind: ArrayKind, fields: Partial<Record<keyof MemRefArgument, unknown>>): MemRefView {
  const { data, shape, offset = 0 } = fields;
  if (!isArrayOf(kind, data)) throw new Mismatch(`has data that ${mustBe(arrayNames(kind), data).message}`);
  if (!isShape(shape)) throw new Mismatch("must have a shape that is an array of integers, none of them negative");
  const stride = fields.stride ?? fields.strides ?? rowMajor(shape);
  if (!isIntegerList(stride) || stride.length !== shape.length)
    throw new Mismatch(`must have a stride that is an array of ${count(shape.length, "integer")}, as its shape is`);
  if (Array.isArray(fields.strides) && fields.strides !== stride && spell(fields.strides) !== spell(stride))
    throw new Mismatch(`has the stride ${spell(stride)}, but the strides ${spell(fields.strides)}`);
  if (typeof offset !== "number" || !Number.isSafeInteger(offset))
    throw new Mismatch(`has an offset that ${mustBe("an integer", offset).message}`);

  const view = { data, shape, stride, offset };
  if (shape.includes(0)) return view;
  const [lowest, highest] = boundsOf(view);
  if (lowest >= 0 && highest < data.length) return view;
  throw new Mismatch(
    `reaches element ${lowest < 0 ? lowest : highest}, outside its data of ${count(data.length, "element")}`,
  );
}

function arrayNames(kind: ArrayKind): string {
  return kind.names.map(withArticle).join(" or ");
}

/** The view that `value` stands for, which lies inside its data. `type` is absent for an unranked memref. */
export function toView(value: unknown, kind: ArrayKind, type: MemRefType | undefined): MemRefView {
  if (isArrayOf(kind, value)) return wholeArray(value, type);
  if (isTypedArray(value)) throw mustBe(arrayNames(kind), value);
  if (typeof value === "object" && value !== null && "data" in value) return describedView(kind, value);
  throw mustBe(`${arrayNames(kind)}, or { data, shape, stride, offset }`, value);
}

/** Checks a view against its type, and gives the strides for its descriptor. */
export function checkLayout({ shape, stride, offset }: MemRefView, type: MemRefType): number[] {
  const rank = type.shape.length;
  if (shape.length !== rank) throw new Mismatch(`must have rank ${rank}, but has the shape ${spell(shape)}`);
  const strides = type.strides?.map((step, dim) => step ?? stride[dim]) ?? rowMajor(shape);
  const isEmpty = shape.includes(0);
  for (let dim = 0; dim < shape.length; dim++) {
    if (!allows(type.shape[dim], shape[dim]))
      throw new Mismatch(
        `must have the size ${type.shape[dim]} in dimension ${dim}, but has the shape ${spell(shape)}`,
      );
  }
  // A stride that no subscript is ever multiplied by may be anything.
  if (!isEmpty && strides.some((step, dim) => step !== stride[dim] && shape[dim] > 1))
    throw new Mismatch(`must have the stride ${spell(strides)}, but has ${spell(stride)}`);
  // Any view has the offset 0 from its own first element.
  if (type.offset !== 0 && !allows(type.offset, offset))
    throw new Mismatch(`must have the offset ${type.offset}, but has ${offset}`);
  return strides;
}
