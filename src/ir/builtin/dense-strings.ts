import { quote } from "../text/strings.ts";
import { ElementsAttr, formatNest } from "./elements.ts";
import type { ShapedType } from "./shaped-types.ts";

/** `dense<["a", "b"]> : tensor<2x!my.string>` */
export class DenseStringsAttr extends ElementsAttr<[ShapedType, readonly string[]]> {
  readonly kind = "builtin.dense_strings";
  /** A splat holds one string. */
  readonly strings: readonly string[] = this.key[1];
  readonly isSplat: boolean = this.strings.length === 1;

  /** From every string in row-major order, or from a single one. */
  static get(type: ShapedType, strings: readonly string[]): DenseStringsAttr {
    const isSplat = strings.every((string) => string === strings[0]);
    return type.context.unique(DenseStringsAttr, [type, isSplat ? strings.slice(0, 1) : strings]);
  }

  toDense(): string {
    return "holds strings, not numbers";
  }

  get bulk(): number {
    return this.isSplat ? 0 : this.strings.length;
  }

  /** What stands between the angle brackets. */
  formatElements(): string {
    return formatNest(this.isSplat ? [] : this.type.shape, (position) => quote(this.strings[position]));
  }

  protected formatValue(): string {
    return `dense<${this.formatElements()}>`;
  }
}
