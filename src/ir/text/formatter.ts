import type { Attribute } from "../attribute.ts";
import type { Resource } from "../builtin/resources.ts";
import type { Location } from "../location.ts";
import type { Type } from "../type.ts";

/** How to write constants with many elements. A splat is always written as its one element. */
export interface ElementsStyle {
  /** Leaves out the data of a constant with more elements than this. */
  readonly elideElementsAbove?: number;
  /** Writes a constant with more elements than this as a hexadecimal string. The default is 100. */
  readonly hexElementsAbove?: number;
}

/** Spells types and attributes in full. A printer uses a subclass that knows about aliases. */
export class Formatter {
  static readonly plain: Formatter = new Formatter();
  readonly elideElementsAbove: number;
  readonly hexElementsAbove: number;

  constructor(style: ElementsStyle = {}) {
    this.elideElementsAbove = style.elideElementsAbove ?? Infinity;
    this.hexElementsAbove = style.hexElementsAbove ?? 100;
  }

  type(type: Type): string {
    return type.toString();
  }

  attribute(attribute: Attribute): string {
    return attribute.toString();
  }

  /** What stands for a location inside `loc(...)`. */
  location(location: Location): string {
    return location.format(this);
  }

  /** The same for the location of an op, whose alias may be defined after it. */
  opLocation(location: Location): string {
    return this.location(location);
  }

  /** Spells things with the aliases that other text gives them, but gives none itself. */
  borrowing(): Formatter {
    return this;
  }

  /** What to call a resource. */
  resourceName(resource: Resource): string {
    return resource.name;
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

/** What names the things whose names hold for a whole file. */
export type FileNames = Pick<Formatter, "distinctNumber" | "resourceName">;

/** Spells everything without aliases, as part of a file. */
export class InPlaceFormatter extends Formatter {
  constructor(
    private readonly names: FileNames,
    style?: ElementsStyle,
  ) {
    super(style);
  }

  override type(type: Type): string {
    return type.format(this);
  }

  override attribute(attribute: Attribute): string {
    return attribute.format(this);
  }

  override distinctNumber(attribute: Attribute): number {
    return this.names.distinctNumber(attribute);
  }

  override resourceName(resource: Resource): string {
    return this.names.resourceName(resource);
  }
}
