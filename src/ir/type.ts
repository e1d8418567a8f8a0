import { Formatter } from "./text/formatter.ts";
import { type AbstractKind, type Key, Uniqued } from "./uniqued.ts";

/** The type of a value. */
export abstract class Type<K extends Key = Key> extends Uniqued<K> {
  private text: string | undefined = undefined;

  /** Spells the type, asking `formatter` for the types and attributes inside it. */
  abstract format(formatter: Formatter): string;

  /** The stem of the `!name` under which a printed file defines this type once, if it should. */
  get aliasStem(): string | undefined {
    return undefined;
  }

  /** The dialect and name of this kind of type. */
  getAbstractType(): AbstractKind {
    return this.describeKind();
  }

  override toString(): string {
    return (this.text ??= this.format(Formatter.plain));
  }
}
