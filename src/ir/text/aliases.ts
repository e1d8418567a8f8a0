import type { Attribute } from "../attribute.ts";
import type { Type } from "../type.ts";
import { Formatter } from "./formatter.ts";

/** How a type or attribute is written. `depth` is the length of the longest chain of aliases that this relies on. */
interface Spelling {
  readonly text: string;
  readonly depth: number;
}

/** Spells some attributes as `#map`, `#map1` and so on, numbered in the order in which they are first met. */
export class AliasingFormatter extends Formatter {
  private readonly spellings = new Map<Type | Attribute, Spelling>();
  private readonly aliases: (Spelling & { readonly stem: string })[] = [];
  private readonly countsByStem = new Map<string, number>();
  private distinctCount = 0;
  /** The greatest depth met so far within what is being spelt. */
  private depth = 0;

  override type(type: Type): string {
    return this.use(this.spellings.get(type) ?? this.spell(type, undefined));
  }

  override attribute(attribute: Attribute): string {
    return this.use(this.spellings.get(attribute) ?? this.spell(attribute, attribute.aliasStem));
  }

  override distinctNumber(): number {
    return this.distinctCount++;
  }

  private use({ text, depth }: Spelling): string {
    if (depth > this.depth) this.depth = depth;
    return text;
  }

  private spell(entity: Type | Attribute, stem: string | undefined): Spelling {
    const outer = this.depth;
    this.depth = 0;
    let spelling = { text: entity.format(this), depth: this.depth };
    this.depth = outer;
    if (stem !== undefined) {
      const number = this.countsByStem.get(stem) ?? 0;
      const alias = `#${stem}${number || ""}`;
      this.countsByStem.set(stem, number + 1);
      this.aliases.push({ stem, text: `${alias} = ${spelling.text}\n`, depth: spelling.depth });
      spelling = { text: alias, depth: spelling.depth + 1 };
    }
    this.spellings.set(entity, spelling);
    return spelling;
  }

  /** The lines that define the aliases used so far, each after those that it mentions. */
  get definitions(): string {
    return this.aliases
      .toSorted((a, b) => a.depth - b.depth || Number(a.stem > b.stem) - Number(a.stem < b.stem))
      .map((alias) => alias.text)
      .join("");
  }
}
