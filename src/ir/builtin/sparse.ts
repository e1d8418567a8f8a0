import { count } from "../diagnostics.ts";
import { MAX_EXPANDED_BYTES } from "../limits.ts";
import { sameElements } from "../lists.ts";
import type { Formatter } from "../text/formatter.ts";
import { DenseElementsAttr, denseElementSize } from "./dense.ts";
import type { DenseStringsAttr } from "./dense-strings.ts";
import { ElementsAttr } from "./elements.ts";
import type { ShapedType } from "./shaped-types.ts";

/** The elements that a sparse constant lists. */
export type SparseValues = DenseElementsAttr | DenseStringsAttr;

/** The subscripts of listed element number `entry`. */
function subscriptsOf(indices: DenseElementsAttr, rank: number, entry: number): number[] {
  return Array.from({ length: rank }, (_, dim) => Number(indices.bitsAt(entry * rank + dim)));
}

/** How many entries can differ in place. A splat of indices names one place, however often. */
function placeCount(indices: DenseElementsAttr): number {
  return Math.min(indices.type.shape[0], indices.isSplat || indices.bytes.length === 0 ? 1 : Infinity);
}

/** `sparse<[[0, 1], [2, 3]], [1.5, 2.5]> : tensor<3x4xf32>`, whose other elements are zero. */
export class SparseElementsAttr extends ElementsAttr<[ShapedType, DenseElementsAttr, SparseValues]> {
  readonly kind = "builtin.sparse_elements";
  readonly indices: DenseElementsAttr = this.key[1];
  readonly values: SparseValues = this.key[2];

  /** The attribute, or what is wrong with these parts. */
  static checked(type: ShapedType, indices: DenseElementsAttr, values: SparseValues): SparseElementsAttr | string {
    const { shape, rank } = type;
    if (values.type.rank !== 1 || values.type.elementType !== type.elementType)
      return `the values of a sparse constant must be a flat list of ${type.elementType}`;
    const [length] = values.type.shape;
    const fits = sameElements(indices.type.shape, rank === 1 && indices.type.rank === 1 ? [length] : [length, rank]);
    if (!fits || indices.type.elementType !== type.context.i64)
      return `${count(length, "value")} of ${type} need indices of shape [${length}, ${rank}], not [${indices.type.shape.join(", ")}]`;
    for (let entry = 0; entry < placeCount(indices); entry++) {
      const subscripts = subscriptsOf(indices, rank, entry);
      if (subscripts.some((subscript, dim) => subscript >= shape[dim])) return `index #${entry} lies outside ${type}`;
    }
    return type.context.unique(SparseElementsAttr, [type, indices, values]);
  }

  toDense(): DenseElementsAttr | string {
    const { type, indices, values } = this;
    if (!(values instanceof DenseElementsAttr)) return values.toDense();
    const size = denseElementSize(type);
    if (size * type.elementCount > MAX_EXPANDED_BYTES)
      return `would take more than ${MAX_EXPANDED_BYTES / 2 ** 20} MiB once its zeros are filled in, which is the limit`;
    const bytes = new Uint8Array(size * type.elementCount);
    // Backwards, because the first value for a place is the one that counts.
    for (let entry = placeCount(indices) - 1; entry >= 0; entry--) {
      const place = subscriptsOf(indices, type.rank, entry).reduce((outer, i, dim) => outer * type.shape[dim] + i, 0);
      const start = values.isSplat ? 0 : entry * size;
      bytes.set(values.bytes.subarray(start, start + size), place * size);
    }
    return DenseElementsAttr.fromBytes(type, bytes);
  }

  get bulk(): number {
    return Math.max(this.indices.bulk, this.values.bulk);
  }

  protected formatValue(formatter: Formatter): string {
    const { indices, values } = this;
    if (indices.type.elementCount === 0) return "sparse<>";
    return `sparse<${indices.formatElements(Infinity)}, ${values.formatElements(formatter.hexElementsAbove)}>`;
  }
}
