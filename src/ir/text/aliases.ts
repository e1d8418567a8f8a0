import type { Attribute } from "../attribute.ts";
import type { Type } from "../type.ts";
import { Formatter } from "./formatter.ts";

/** Spells some attributes as `#map`, `#map1` and so on, numbered in the order in which they are first met. */
export class AliasingFormatter extends Formatter {
  private readonly spellings = new Map<Type | Attribute, string>();
  private readonly definitionsByStem = new Map<string, string[]>();

  override type(type: Type): string {
    return this.spellings.get(type) ?? this.remember(type, type.format(this));
  }

  override attribute(attribute: Attribute): string {
    const known = this.spellings.get(attribute);
    if (known !== undefined) return known;
    const text = attribute.format(this);
    const stem = attribute.aliasStem;
    if (stem === undefined) return this.remember(attribute, text);
    const definitions = this.definitionsByStem.get(stem) ?? [];
    const alias = `#${stem}${definitions.length || ""}`;
    definitions.push(`${alias} = ${text}\n`);
    this.definitionsByStem.set(stem, definitions);
    return this.remember(attribute, alias);
  }

  private remember(entity: Type | Attribute, text: string): string {
    this.spellings.set(entity, text);
    return text;
  }

  /** The lines that define the aliases used so far. */
  get definitions(): string {
    return [...this.definitionsByStem.keys()]
      .sort()
      .flatMap((stem) => this.definitionsByStem.get(stem))
      .join("");
  }
}
