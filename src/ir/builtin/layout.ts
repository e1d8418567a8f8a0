import type { AffineExpr } from "../affine/expr.ts";
import { Attribute } from "../attribute.ts";
import type { Context } from "../context.ts";
import type { AffineMapAttr } from "./attributes.ts";

/** A size, stride or offset that is known only at run time. It is MLIR's marker, the smallest 64-bit integer. */
export const DYNAMIC: number = -(2 ** 63);

/** `4` or `?` */
export function formatExtent(extent: number): string {
  return extent === DYNAMIC ? "?" : String(extent);
}

function dynamicIfInexact(value: number): number {
  // Adding zero turns -0 into 0.
  return Number.isSafeInteger(value) ? value + 0 : DYNAMIC;
}

/** Adds two numbers that may be `DYNAMIC`. */
export function addExtents(a: number, b: number): number {
  return a === DYNAMIC || b === DYNAMIC ? DYNAMIC : dynamicIfInexact(a + b);
}

/** Multiplies two numbers that may be `DYNAMIC`; zero times anything is zero. */
export function multiplyExtents(a: number, b: number): number {
  return dynamicIfInexact(a * b);
}

/** Element `[i, j, ...]` lives at `offset + i * strides[0] + j * strides[1] + ...`. */
export interface Strides {
  readonly strides: readonly number[];
  readonly offset: number;
}

/** `strided<[?, 1], offset: 4>` */
export class StridedLayoutAttr extends Attribute<[readonly number[], number]> implements Strides {
  readonly kind = "builtin.strided_layout";
  readonly strides: readonly number[] = this.key[0];
  readonly offset: number = this.key[1];

  static get(context: Context, strides: readonly number[], offset = 0): StridedLayoutAttr {
    return context.unique(StridedLayoutAttr, [strides, offset]);
  }

  format(): string {
    const offset = this.offset === 0 ? "" : `, offset: ${formatExtent(this.offset)}`;
    return `strided<[${this.strides.map(formatExtent).join(", ")}]${offset}>`;
  }
}

/** How a memref maps subscripts to addresses. */
export type Layout = StridedLayoutAttr | AffineMapAttr;

/** The strides of a row-major buffer. As in MLIR, those outside an empty dimension count as dynamic. */
export function rowMajorStrides(shape: readonly number[]): number[] {
  const strides = shape.map(() => 1);
  for (let dim = shape.length - 1; dim > 0; dim--) {
    strides[dim - 1] = shape[dim] > 0 ? multiplyExtents(strides[dim], shape[dim]) : DYNAMIC;
  }
  return strides;
}

function linearStrides(address: AffineExpr, rank: number): Strides | undefined {
  const strides = new Array<number>(rank).fill(0);
  let offset = 0;
  const extentOf = (expr: AffineExpr): number => (expr.isConstant() ? dynamicIfInexact(Number(expr.value)) : DYNAMIC);
  const addTerms = (expr: AffineExpr, factor: number): boolean => {
    if (expr.isDim()) strides[expr.position] = addExtents(strides[expr.position], factor);
    else if (!expr.isBinary()) offset = addExtents(offset, multiplyExtents(extentOf(expr), factor));
    else if (expr.kind === "add") return addTerms(expr.lhs, factor) && addTerms(expr.rhs, factor);
    else if (expr.kind !== "mul" || !expr.rhs.isSymbolic) return false;
    else return addTerms(expr.lhs, multiplyExtents(extentOf(expr.rhs), factor));
    return true;
  };
  return addTerms(address, 1) ? { strides, offset } : undefined;
}

/** The strides and offset that a layout amounts to, if it is linear. */
export function stridesOf(shape: readonly number[], layout: Layout | undefined): Strides | undefined {
  if (!layout) return { strides: rowMajorStrides(shape), offset: 0 };
  if (layout instanceof StridedLayoutAttr) return layout;
  const { results } = layout.value;
  return results.length === 1 ? linearStrides(results[0], shape.length) : undefined;
}
