import type { Attribute } from "../attribute.ts";
import type { Type } from "../type.ts";

/** Spells types and attributes in full. A printer uses a subclass that knows about aliases. */
export class Formatter {
  static readonly plain: Formatter = new Formatter();

  type(type: Type): string {
    return type.toString();
  }

  attribute(attribute: Attribute): string {
    return attribute.toString();
  }

  /** What to call a distinct attribute. */
  distinctNumber(attribute: Attribute): number {
    return attribute.id;
  }

  /** `i32, f32` */
  types(types: readonly Type[]): string {
    return types.map((type) => this.type(type)).join(", ");
  }

  /** What follows an arrow: `i32`, `()` or `(i32, f32)`. */
  resultTypes(types: readonly Type[]): string {
    const isBare = types.length === 1 && types[0].kind !== "builtin.function";
    return isBare ? this.type(types[0]) : `(${this.types(types)})`;
  }

  /** `(i32, i32) -> f32` */
  functionalType(inputs: readonly Type[], results: readonly Type[]): string {
    return `(${this.types(inputs)}) -> ${this.resultTypes(results)}`;
  }
}
