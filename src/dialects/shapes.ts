// Rules about shapes that hold for memrefs and tensors alike.
import { count, DYNAMIC, type Shape, ShapedType, type Type, type Value, type Verdict } from "../ir/index.ts";

/** Whether two sizes, strides or offsets could be equal at run time. */
export function extentsAgree(a: number, b: number): boolean {
  return a === b || a === DYNAMIC || b === DYNAMIC;
}

/** Whether two shapes could be equal at run time. */
export function couldBeEqual(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((size, dim) => extentsAgree(size, b[dim]));
}

/** Whether values of two types could have one shape. An unranked type could have any. */
export function shapesAgree(a: Type, b: Type): boolean {
  return !(a instanceof ShapedType && b instanceof ShapedType) || couldBeEqual(a.shape, b.shape);
}

/** What is wrong, if an access does not have an index for each dimension. */
export function checkIndexCount(type: ShapedType, indices: readonly Value[]): Verdict {
  return indices.length === type.rank
    ? undefined
    : `needs ${count(type.rank, "index", "indices")} for ${type}, but has ${indices.length}`;
}

/** What is wrong, if there is not a size for each `?` in the shape. */
export function checkDynamicSizes(type: ShapedType, given: number): Verdict {
  return given === type.dynamicDimCount
    ? undefined
    : `needs ${count(type.dynamicDimCount, "dynamic size")} for ${type}, but has ${given}`;
}
