import type { Attribute } from "../attribute.ts";
import { type Resource, ResourceNames } from "../builtin/resources.ts";
import type { Context } from "../context.ts";
import { type Location, LocationAttr } from "../location.ts";
import { Type } from "../type.ts";
import { type ElementsStyle, Formatter } from "./formatter.ts";

/** How a type or attribute is written. */
interface Spelling {
  /** Its alias, if it has one, and else its text. */
  readonly text: string;
  /** How far down its deepest alias lies, counting itself; zero if it involves none. */
  readonly depth: number;
  /** The parts of it that involve aliases. */
  readonly parts: readonly Spelling[];
  /** Whether only the locations of ops mention it, which alone may name an alias before its definition. */
  isDeferred: boolean;
}

interface Alias {
  readonly entity: Type | Attribute;
  /** With its sigil. */
  readonly stem: string;
  readonly definition: string;
  readonly spelling: Spelling;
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
  spelling.parts.forEach(markNeededEarly);
}

/** Spells the types and attributes of one file, in which distinct attributes and resources get their names. */
export class FileFormatter extends Formatter {
  readonly resources = new ResourceNames();
  private readonly spellings = new Map<Type | Attribute, Spelling>();
  private readonly aliases: Alias[] = [];
  private readonly nextName = makeNamer();
  private distinctCount = 0;
  /** Collects the parts of what is being spelt; absent between the types and attributes of ops. */
  private parts: Spelling[] | undefined = undefined;

  /** Aliases that `names` lacks are numbered in the order in which they are met. */
  constructor(
    private readonly context: Context,
    private readonly style: ElementsStyle & { readonly localScope?: boolean },
    private readonly names: ReadonlyMap<Type | Attribute, string> | undefined = undefined,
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

  override distinctNumber(): number {
    return this.distinctCount++;
  }

  override resourceName(resource: Resource): string {
    return this.resources.nameOf(resource);
  }

  private use(spelling: Spelling): string {
    if (spelling.depth === 0) return spelling.text;
    if (this.parts) this.parts.push(spelling);
    else markNeededEarly(spelling);
    return spelling.text;
  }

  private spellingOf(entity: Type | Attribute): Spelling {
    return this.spellings.get(entity) ?? this.spell(entity);
  }

  private spell(entity: Type | Attribute): Spelling {
    const [outer, parts]: [Spelling[] | undefined, Spelling[]] = [this.parts, []];
    this.parts = parts;
    const definition = entity.format(this);
    this.parts = outer;

    const stem = !this.style.localScope && entity.aliasStem && (entity instanceof Type ? "!" : "#") + entity.aliasStem;
    const depth = parts.reduce((deepest, part) => Math.max(deepest, part.depth + 1), stem ? 1 : 0);
    const text = stem ? (this.names?.get(entity) ?? this.nextName(stem)) : definition;
    const spelling = { text, depth, parts, isDeferred: true };
    if (stem) this.aliases.push({ entity, stem, definition, spelling });
    this.spellings.set(entity, spelling);
    return spelling;
  }

  /** The aliases used so far, each after those that it mentions; then types first, and by stem. */
  private get ordered(): Alias[] {
    return this.aliases.toSorted(
      (a, b) => a.spelling.depth - b.spelling.depth || Number(a.stem > b.stem) - Number(a.stem < b.stem),
    );
  }

  /**
   * MLIR numbers aliases in the order of their definitions. That is the order in which they were met unless they nest;
   * otherwise this gives a formatter with the right numbers, with which to print again.
   */
  renumbered(): FileFormatter | undefined {
    const nextName = makeNamer();
    const names = new Map(this.ordered.map(({ entity, stem }) => [entity, nextName(stem)]));
    const isRight = this.aliases.every(({ entity, spelling }) => names.get(entity) === spelling.text);
    return isRight ? undefined : new FileFormatter(this.context, this.style, names);
  }

  /** The lines that define aliases on one side of the ops. */
  definitions(side: "before" | "after"): string {
    return this.ordered
      .filter(({ spelling }) => spelling.isDeferred === (side === "after"))
      .map(({ spelling, definition }) => `${spelling.text} = ${definition}\n`)
      .join("");
  }
}
