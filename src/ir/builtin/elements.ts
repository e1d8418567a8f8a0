import { Attribute } from "../attribute.ts";
import type { Formatter } from "../text/formatter.ts";
import type { Key } from "../uniqued.ts";
import type { DenseElementsAttr } from "./dense.ts";
import type { Shape, ShapedType } from "./shaped-types.ts";

/** A constant with a value for each element of a shaped type, however those are stored. */
export abstract class ElementsAttr<
  K extends readonly [ShapedType, ...Key] = readonly [ShapedType, ...Key],
> extends Attribute<K> {
  override readonly type: ShapedType = this.key[0];

  /** The elements as numbers in row-major order, or the reason why there are none: it completes "a value that ...". */
  abstract toDense(): DenseElementsAttr | string;

  /** What stands before the type. */
  protected abstract formatValue(formatter: Formatter): string;

  /** How many elements the text spells out, beyond a splat's one. A printer may leave them out. */
  abstract get bulk(): number;

  override formatWithoutType(formatter: Formatter): string {
    const isElided = this.bulk > formatter.elideElementsAbove;
    return isElided ? "dense_resource<__elided__>" : this.formatValue(formatter);
  }

  format(formatter: Formatter): string {
    return `${this.formatWithoutType(formatter)} : ${formatter.type(this.type)}`;
  }
}

/** `[[a, b], [c, d]]`, from the text of each element in row-major order. */
export function formatNest(shape: Shape, element: (position: number) => string): string {
  if (shape.includes(0)) return "";
  let next = 0;
  const list = (dim: number): string =>
    dim === shape.length ? element(next++) : `[${Array.from({ length: shape[dim] }, () => list(dim + 1)).join(", ")}]`;
  return list(0);
}
