import { Formatter } from "./text/formatter.ts";
import type { Type } from "./type.ts";
import { type AbstractKind, type Key, Uniqued } from "./uniqued.ts";

/** A compile-time constant attached to an op or a type. */
export abstract class Attribute<K extends Key = Key> extends Uniqued<K> {
  /** The type written after the attribute's colon, for the kinds that have one. */
  readonly type: Type | undefined = undefined;
  private text: string | undefined = undefined;
  private list: readonly Attribute[] | undefined = undefined;

  /** Spells the attribute, asking `formatter` for the types and attributes inside it. */
  abstract format(formatter: Formatter): string;

  /** Spells the attribute where its type goes without saying. */
  formatWithoutType(formatter: Formatter): string {
    return formatter.attribute(this);
  }

  /** Spells the attribute in an array or a type, where `: i64` and `: f64` go without saying. */
  formatNested(formatter: Formatter): string {
    return formatter.attribute(this);
  }

  /** The stem of the `#name` under which a printed file defines this attribute once, if it should. */
  get aliasStem(): string | undefined {
    return undefined;
  }

  /** A list of just this attribute, which the ops that have it as their only property can share. */
  get alone(): readonly Attribute[] {
    return (this.list ??= [this]);
  }

  /** The dialect, name and interfaces of this kind of attribute. */
  getAbstractAttribute(): AbstractKind {
    return this.describeKind(this.type ? ["TypedAttr"] : []);
  }

  override toString(): string {
    return (this.text ??= this.format(Formatter.plain));
  }
}
