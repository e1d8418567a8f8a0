import type { Attribute } from "../attribute.ts";
import { type Resource, ResourceNames } from "../builtin/resources.ts";
import type { Context } from "../context.ts";
import { type Location, LocationAttr } from "../location.ts";
import { Type } from "../type.ts";
import { type ElementsStyle, Formatter, InPlaceFormatter } from "./formatter.ts";

/** What a piece of text relies on. */
class Mentions {
  /** Those of its types and attributes that involve aliases. */
  readonly parts: Spelling[] = [];
  /** The distinct attributes that it spells in place, in order. */
  readonly distincts = new Set<Attribute>();
}

/** How a type or attribute is written. */
interface Spelling {
  readonly entity: Type | Attribute;
  readonly definition: string;
  readonly mentions: Mentions;
  /** What its alias starts with, sigil and all; empty if it has none. */
  readonly stem: string;
  /** Its alias, if it has one, and else its definition. */
  readonly text: string;
  /** How far down its deepest alias lies, counting itself; zero if it involves none. */
  readonly depth: number;
  /** Whether only the locations of ops mention it, which alone may name an alias before its definition. */
  isDeferred: boolean;
}

/** The names that a file gives. */
interface Names {
  readonly aliases: ReadonlyMap<Type | Attribute, string>;
  readonly distincts: Map<Attribute, number>;
}

/** Gives out `#map`, `#map1` and so on. */
function makeNamer(): (stem: string) => string {
  const counts = new Map<string, number>();
  return (stem) => {
    const number = counts.get(stem) ?? 0;
    counts.set(stem, number + 1);
    return `${stem}${number || ""}`;
  };
}

function markNeededEarly(spelling: Spelling): void {
  if (!spelling.isDeferred) return;
  spelling.isDeferred = false;
  spelling.mentions.parts.forEach(markNeededEarly);
}

/** Uses the aliases in `known`, and notes what it had to spell in full. */
class BorrowingFormatter extends InPlaceFormatter {
  readonly unnamed = new Set<Type | Attribute>();

  constructor(
    file: Formatter,
    private readonly known: Names["aliases"],
  ) {
    super(file, file);
  }

  override type(type: Type): string {
    return this.spell(type);
  }

  override attribute(attribute: Attribute): string {
    return this.spell(attribute);
  }

  private spell(entity: Type | Attribute): string {
    const alias = this.known.get(entity);
    if (!alias) this.unnamed.add(entity);
    return alias ?? entity.format(this);
  }
}

/** Spells the types and attributes of one file, in which aliases, distinct attributes and resources get their names. */
export class FileFormatter extends Formatter {
  readonly resources = new ResourceNames();
  private readonly spellings = new Map<Type | Attribute, Spelling>();
  private readonly aliases: Spelling[] = [];
  private readonly nextName = makeNamer();
  private readonly inOps = new Mentions();
  /** Those of what is being spelt. */
  private mentions = this.inOps;
  private borrower: BorrowingFormatter | undefined = undefined;

  /** Whatever `names` lacks is numbered in the order in which it is met. */
  constructor(
    private readonly context: Context,
    private readonly style: ElementsStyle & { readonly localScope?: boolean },
    private readonly names: Names = { aliases: new Map(), distincts: new Map() },
  ) {
    super(style);
  }

  override type(type: Type): string {
    return this.use(this.spellingOf(type));
  }

  override attribute(attribute: Attribute): string {
    return this.use(this.spellingOf(attribute));
  }

  override location(location: Location): string {
    return this.style.localScope ? super.location(location) : this.attribute(LocationAttr.get(this.context, location));
  }

  override opLocation(location: Location): string {
    if (this.style.localScope) return super.location(location);
    return this.spellingOf(LocationAttr.get(this.context, location)).text;
  }

  override distinctNumber(attribute: Attribute): number {
    const { distincts } = this.names;
    const number = distincts.get(attribute) ?? distincts.size;
    distincts.set(attribute, number);
    this.mentions.distincts.add(attribute);
    return number;
  }

  override borrowing(): Formatter {
    return (this.borrower ??= new BorrowingFormatter(this, this.names.aliases));
  }

  override resourceName(resource: Resource): string {
    return this.resources.nameOf(resource);
  }

  private use(spelling: Spelling): string {
    const { distincts } = spelling.mentions;
    if (distincts.size > 0 && !spelling.stem) for (const distinct of distincts) this.mentions.distincts.add(distinct);
    if (spelling.depth === 0) return spelling.text;
    if (this.mentions === this.inOps) markNeededEarly(spelling);
    else this.mentions.parts.push(spelling);
    return spelling.text;
  }

  private spellingOf(entity: Type | Attribute): Spelling {
    return this.spellings.get(entity) ?? this.spell(entity);
  }

  private spell(entity: Type | Attribute): Spelling {
    const [outer, mentions] = [this.mentions, new Mentions()];
    this.mentions = mentions;
    const definition = entity.format(this);
    this.mentions = outer;

    const stem =
      this.style.localScope || !entity.aliasStem ? "" : (entity instanceof Type ? "!" : "#") + entity.aliasStem;
    const depth = mentions.parts.reduce((deepest, part) => Math.max(deepest, part.depth + 1), stem ? 1 : 0);
    const text = stem ? (this.names.aliases.get(entity) ?? this.nextName(stem)) : definition;
    const spelling = { entity, definition, mentions, stem, text, depth, isDeferred: true };
    if (stem) this.aliases.push(spelling);
    this.spellings.set(entity, spelling);
    return spelling;
  }

  /** The aliases used so far, each after those that it mentions; then types first, and by stem. */
  private ordered(side?: "before" | "after"): Spelling[] {
    return this.aliases
      .filter(({ isDeferred }) => !side || isDeferred === (side === "after"))
      .sort((a, b) => a.depth - b.depth || Number(a.stem > b.stem) - Number(a.stem < b.stem));
  }

  /**
   * MLIR numbers aliases in the order of their definitions, and distinct attributes in the order of the final text.
   * Mostly that is the order in which they were met. If not, this gives a formatter with which to print again.
   */
  renumbered(): FileFormatter | undefined {
    const nextName = makeNamer();
    const aliases = new Map(this.ordered().map(({ entity, stem }) => [entity, nextName(stem)]));
    const texts = [...this.ordered("before"), { mentions: this.inOps }, ...this.ordered("after")];
    const distincts = [...new Set(texts.flatMap(({ mentions }) => [...mentions.distincts]))];
    const isRight =
      this.aliases.every(({ entity, text }) => aliases.get(entity) === text && !this.borrower?.unnamed.has(entity)) &&
      distincts.every((distinct, i) => this.names.distincts.get(distinct) === i);
    if (isRight) return undefined;
    return new FileFormatter(this.context, this.style, {
      aliases,
      distincts: new Map(distincts.map((distinct, i) => [distinct, i])),
    });
  }

  /** The lines that define aliases on one side of the ops. */
  definitions(side: "before" | "after"): string {
    return this.ordered(side)
      .map(({ text, definition }) => `${text} = ${definition}\n`)
      .join("");
  }
}
