// The scanner limits the nesting that it sees. An alias hides what it stands for, so its definition is measured here.
import { MAX_EXTRA_PARTS, MAX_NESTING } from "../limits.ts";
import { Location } from "../location.ts";
import { type KeyPart, Uniqued } from "../uniqued.ts";
import type { Scanner } from "./scanner.ts";

/** The measures of a type, attribute or location if it were written without aliases. */
interface Extent {
  readonly depth: number;
  readonly parts: number;
}

const BYTES_PER_PART = 64;

/** Keeps the aliases of a file within the limits. */
export class AliasLimits {
  private readonly known = new Map<KeyPart, Extent>();

  constructor(private readonly scanner: Scanner) {}

  private measure(part: KeyPart): Extent {
    if (typeof part === "string" || part instanceof Uint8Array)
      return { depth: 0, parts: part.length / BYTES_PER_PART };
    if (Array.isArray(part)) {
      return part
        .map((element) => this.measure(element))
        .reduce((a, b) => ({ depth: Math.max(a.depth, b.depth), parts: a.parts + b.parts }), { depth: 0, parts: 0 });
    }
    if (!(part instanceof Uniqued || part instanceof Location)) return { depth: 0, parts: 0 };
    let extent = this.known.get(part);
    if (!extent) {
      const { depth, parts } = this.measure(part instanceof Location ? part.key : part.getAsKey());
      this.known.set(part, (extent = { depth: depth + 1, parts: parts + 1 }));
    }
    return extent;
  }

  /** Refuses the definition at `offset` if its value is too deep or too large. */
  check(name: string, value: Uniqued, offset: number): void {
    const { scanner } = this;
    const { depth, parts } = this.measure(value);
    if (depth > MAX_NESTING)
      scanner.fail(`${name} is nested more than ${MAX_NESTING} deep, which is the limit`, offset);
    if (parts > scanner.text.length + MAX_EXTRA_PARTS)
      scanner.fail(`${name} has more than ${MAX_EXTRA_PARTS} parts, which is the limit`, offset);
  }
}
