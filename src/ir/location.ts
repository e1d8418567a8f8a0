import { Attribute } from "./attribute.ts";
import type { Context } from "./context.ts";
import type { Formatter } from "./text/formatter.ts";
import { quote } from "./text/strings.ts";
import { type Hashable, hashKey, type Key, keysEqual } from "./uniqued.ts";

/** So many lines on from the last one are searched first. */
const NEAR = 4;

/** A file that locations point into, with its text if we have read it. */
export class SourceFile {
  private lineStarts: number[] | undefined = undefined;
  private lastLine = 0;

  constructor(
    readonly name: string,
    readonly text: string = "",
    /** The number of the text's first line, for a piece of a larger file. */
    readonly firstLine: number = 1,
  ) {}

  private get starts(): readonly number[] {
    if (this.lineStarts) return this.lineStarts;
    const starts = [0];
    for (let at = this.text.indexOf("\n"); at >= 0; at = this.text.indexOf("\n", at + 1)) starts.push(at + 1);
    return (this.lineStarts = starts);
  }

  /** The line and column of an offset into the text. */
  locate(offset: number): FileLocation {
    const { starts } = this;
    // The parser asks for one line after another.
    const isNear =
      starts[this.lastLine] <= offset && this.lastLine + NEAR < starts.length && offset < starts[this.lastLine + NEAR];
    let low = isNear ? this.lastLine : 0;
    for (let high = isNear ? low + NEAR - 1 : starts.length - 1; low < high; ) {
      const middle = (low + high + 1) >> 1;
      if (starts[middle] <= offset) low = middle;
      else high = middle - 1;
    }
    this.lastLine = low;
    return new FileLocation(this, low + this.firstLine, offset - starts[low] + 1);
  }

  /** The text of a line, without its ending. */
  line(number: number): string | undefined {
    const index = number - this.firstLine;
    if (this.text === "" || index < 0 || index >= this.starts.length) return undefined;
    return this.text.slice(this.starts[index], this.starts[index + 1]).replace(/\r?\n$/, "");
  }
}

/** Where an op came from. Nearly every op has its own, so locations are compared by value and not uniqued. */
export abstract class Location implements Hashable {
  /** The first position in a file that this location mentions. */
  abstract get position(): FileLocation | undefined;
  /** What makes two locations of one class equal. */
  abstract get key(): Key;

  /** What stands inside `loc(...)`. */
  abstract format(formatter: Formatter): string;

  get hash(): number {
    return hashKey(this.key);
  }

  equals(other: unknown): boolean {
    return other instanceof Location && other.constructor === this.constructor && keysEqual(other.key, this.key);
  }
}

class UnknownLocation extends Location {
  get position(): undefined {
    return undefined;
  }

  get key(): Key {
    return [];
  }

  format(): string {
    return "unknown";
  }
}

/** `loc(unknown)` */
export const UNKNOWN_LOCATION: Location = new UnknownLocation();

/** `loc("file":3:8)` */
export class FileLocation extends Location {
  constructor(
    readonly file: SourceFile,
    readonly line: number,
    readonly column: number,
  ) {
    super();
  }

  get position(): FileLocation {
    return this;
  }

  get key(): Key {
    return [this.file.name, this.line, this.column];
  }

  format(): string {
    return `${quote(this.file.name)}:${this.line}:${this.column}`;
  }
}

/** `loc("file":3:8 to 4:2)` */
export class RangeLocation extends Location {
  constructor(
    readonly position: FileLocation,
    readonly endLine: number,
    readonly endColumn: number,
  ) {
    super();
  }

  get key(): Key {
    return [this.position, this.endLine, this.endColumn];
  }

  format(): string {
    return `${this.position.format()} to ${this.endLine === this.position.line ? "" : this.endLine}:${this.endColumn}`;
  }
}

/** A location made of others. It keeps its hash, since many may share one long chain of callers. */
abstract class CompoundLocation extends Location {
  private knownHash: number | undefined = undefined;

  override get hash(): number {
    return (this.knownHash ??= super.hash);
  }
}

/** The text from `start` up to a line and column, which is just `start` if that is where it ends. */
export function locationRange(start: FileLocation, endLine: number, endColumn: number): Location {
  return endLine === start.line && endColumn === start.column ? start : new RangeLocation(start, endLine, endColumn);
}

/** `loc("name"("file":3:8))` */
export class NameLocation extends CompoundLocation {
  constructor(
    readonly name: string,
    readonly child: Location = UNKNOWN_LOCATION,
  ) {
    super();
  }

  get position(): FileLocation | undefined {
    return this.child.position;
  }

  get key(): Key {
    return [this.name, this.child];
  }

  format(formatter: Formatter): string {
    return quote(this.name) + (this.child === UNKNOWN_LOCATION ? "" : `(${formatter.location(this.child)})`);
  }
}

/** `loc(callsite(callee at caller))` */
export class CallSiteLocation extends CompoundLocation {
  constructor(
    readonly callee: Location,
    readonly caller: Location,
  ) {
    super();
  }

  get position(): FileLocation | undefined {
    return this.callee.position ?? this.caller.position;
  }

  get key(): Key {
    return [this.callee, this.caller];
  }

  format(formatter: Formatter): string {
    return `callsite(${formatter.location(this.callee)} at ${formatter.location(this.caller)})`;
  }
}

/** `loc(fused<metadata>[a, b])`. Make one with `fuseLocations`. */
export class FusedLocation extends CompoundLocation {
  constructor(
    readonly parts: readonly Location[],
    readonly metadata: Attribute | undefined = undefined,
  ) {
    super();
  }

  get position(): FileLocation | undefined {
    for (const { position } of this.parts) if (position) return position;
    return undefined;
  }

  get key(): Key {
    return [this.parts, this.metadata];
  }

  format(formatter: Formatter): string {
    return `fused${this.metadata ? `<${formatter.attribute(this.metadata)}>` : ""}[${this.parts.map((part) => formatter.location(part)).join(", ")}]`;
  }
}

/** One location for several: without repeats or unknown ones, and with fusions of the same metadata flattened. */
export function fuseLocations(locations: readonly Location[], metadata?: Attribute): Location {
  const seen = new Map<number, Location[]>();
  const isNew = (location: Location): boolean => {
    const { hash } = location;
    const alike = seen.get(hash) ?? [];
    if (alike.some((other) => other.equals(location))) return false;
    seen.set(hash, [...alike, location]);
    return true;
  };
  const parts = locations
    .filter((location) => location !== UNKNOWN_LOCATION)
    .flatMap((location) =>
      location instanceof FusedLocation && location.metadata === metadata ? location.parts : location,
    )
    .filter(isNew);
  if (parts.length === 0) parts.push(UNKNOWN_LOCATION);
  return parts.length === 1 && !metadata ? parts[0] : new FusedLocation(parts, metadata);
}

/** A location in the place of an attribute. */
export class LocationAttr extends Attribute<[Location]> {
  readonly kind = "builtin.location";
  readonly value: Location = this.key[0];

  static get(context: Context, value: Location): LocationAttr {
    return context.unique(LocationAttr, [value]);
  }

  override get aliasStem(): string {
    return "loc";
  }

  format(formatter: Formatter): string {
    return `loc(${this.value.format(formatter)})`;
  }
}
