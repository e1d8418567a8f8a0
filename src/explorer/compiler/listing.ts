// Prints IR, and keeps for each line the source lines that its op came from.
import {
  CallSiteLocation,
  FusedLocation,
  type Location,
  NameLocation,
  type Operation,
  OpPrinter,
  printChunks,
  type SourceFile,
} from "../../ir/index.ts";
import type { Listing } from "../protocol.ts";

type Origin = readonly number[];

/** Weights would be printed again at every step. */
const WITHOUT_LARGE_CONSTANTS = { elideElementsAbove: 256, hexElementsAbove: 256, elideResourcesAbove: 1024 };

function partsOf(location: Location): readonly Location[] | undefined {
  if (location instanceof FusedLocation) return location.parts;
  if (location instanceof CallSiteLocation) return [location.callee, location.caller];
  return location instanceof NameLocation ? [location.child] : undefined;
}

/** Gives the lines of `file` that a location mentions. */
function originsIn(file: SourceFile): (location: Location | undefined) => Origin {
  const known = new Map<Location, Origin>();
  const originOf = (location: Location | undefined): Origin => {
    if (!location) return [];
    let origin = known.get(location);
    if (origin) return origin;
    const [parts, { position }] = [partsOf(location), location];
    if (parts) origin = [...new Set(parts.flatMap(originOf))];
    else origin = position?.file === file && position.line > 0 ? [position.line] : [];
    known.set(location, origin);
    return origin;
  };
  return originOf;
}

/** The text of a verified module that was read from `file`. */
export function listingOf(module: Operation, file: SourceFile): Listing {
  // A module may be printed twice, to number its aliases; the last printer's lines count.
  let lines: (Location | undefined)[] = [];
  class TracingPrinter extends OpPrinter {
    private readonly lines: typeof lines = (lines = [undefined]);
    private current: Location | undefined;

    override newline(): void {
      this.lines.push(this.current);
      super.newline();
    }

    override operation(op: Operation): void {
      const outer = this.current;
      this.lines[this.lines.length - 1] = this.current = op.loc;
      super.operation(op);
      this.current = outer;
    }
  }
  const chunks = printChunks(module, WITHOUT_LARGE_CONSTANTS, TracingPrinter);
  const aliases = chunks[0].split("\n").slice(1);
  return {
    text: chunks.join("").trimEnd(),
    origins: [...aliases.map(() => undefined), ...lines].map(originsIn(file)).join("\n"),
  };
}
