import type { Block } from "../block.ts";
import { Trait } from "../declare/traits.ts";
import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { Value } from "../value.ts";
import { bytesToHex, stringToBytes } from "./strings.ts";

/** Every function counts from zero, so they all share the strings for the numbers below this. */
const SHARED_NUMBERS = 4096;

/** Gives `prefix` and a number as one string. */
function numbering(prefix: string): (number: number) => string {
  const shared: string[] = [];
  return (number) => {
    if (number < 0 || number >= SHARED_NUMBERS) return prefix + number;
    while (shared.length <= number) shared.push(prefix + shared.length);
    return shared[number];
  };
}

const numbered = numbering("%");
const numberedArgument = numbering("arg");
const numberedLabel = numbering("^bb");

/** What a block is called, once its region has been named. */
export function labelOf(block: Block): string {
  return numberedLabel(block.printedNumber);
}

function sanitize(name: string): string {
  if (/^[A-Za-z_][\w$.-]*$/.test(name)) return name;
  const legal = name.replaceAll(" ", "_").replace(/[^\w$.-]/gu, (character) => bytesToHex(stringToBytes(character)));
  return /^\d/.test(legal) ? `_${legal}` : legal;
}

/** A name that an op has asked for, made legal, and the scope that took it last. */
interface Claim {
  readonly stem: string;
  readonly text: string;
  holder: NameScope | undefined;
}

/** Names the values of one region. Its counters go on from those of the region around it, whose names it also avoids. */
export class NameScope {
  private nextValue: number;
  private nextArgument: number;
  private nextSuffix: number;
  /** One table serves all scopes. They are named depth first, so a claim is taken over only once it no longer counts. */
  private readonly claims: Map<string, Claim>;
  /** The region's ops that have regions of their own. */
  private readonly owners: Operation[] = [];

  /** Without `useHints`, every value is numbered, whatever its op would call it. */
  constructor(
    private readonly useHints: boolean,
    private readonly parent: NameScope | undefined = undefined,
    countFrom: NameScope | undefined = parent,
  ) {
    this.nextValue = countFrom?.nextValue ?? 0;
    this.nextArgument = countFrom?.nextArgument ?? 0;
    this.nextSuffix = countFrom?.nextSuffix ?? 0;
    this.claims = parent?.claims ?? new Map();
  }

  /** Names everything in the regions of `op`, with each region starting afresh from this scope. */
  nameInside({ regions }: Operation): void {
    for (let i = 0; i < regions.length; i++) {
      const scope = new NameScope(this.useHints, this);
      scope.nameRegion(regions[i]);
      for (let j = 0; j < scope.owners.length; j++) scope.nameInside(scope.owners[j]);
    }
  }

  /**
   * The same, but leaves the functions of a module to the function that it gives, which takes any op. One that is named
   * just before it is printed is fetched from memory once.
   */
  nameInsideLazily(op: Operation): (inner: Operation) => void {
    const [body, second] = op.regions;
    if (!body || second) {
      this.nameInside(op);
      return () => {};
    }
    const scope = new NameScope(this.useHints, this);
    scope.nameRegion(body);
    const isLeft = (inner: Operation): boolean =>
      inner.parentRegion === body && inner.hasTrait(Trait.IsolatedFromAbove);
    for (const inner of scope.owners) if (!isLeft(inner)) scope.nameInside(inner);
    return (inner) => {
      if (isLeft(inner)) scope.nameInside(inner);
    };
  }

  /** Names everything inside `root` with one run of numbers, last region first, as the generic form has it. */
  nameUniquely(root: Operation): void {
    const pending = root.regions.map((region): [Region, NameScope] => [region, this]);
    let previous: NameScope = this;
    for (let next = pending.pop(); next; next = pending.pop()) {
      const [region, parent] = next;
      const scope = new NameScope(this.useHints, parent, previous);
      scope.nameRegion(region);
      for (const child of scope.owners) for (const inner of child.regions) pending.push([inner, scope]);
      previous = scope;
    }
  }

  private claimFor(hint: string): Claim {
    const known = this.claims.get(hint);
    if (known) return known;
    const stem = sanitize(hint);
    const claim = stem === hint ? { stem, text: `%${stem}`, holder: undefined } : this.claimFor(stem);
    this.claims.set(hint, claim);
    return claim;
  }

  private isWithin(outer: NameScope): boolean {
    return this === outer || (this.parent?.isWithin(outer) ?? false);
  }

  private claim(hint: string): string {
    let claim = this.claimFor(hint);
    const { stem } = claim;
    while (claim.holder && this.isWithin(claim.holder)) claim = this.claimFor(`${stem}_${this.nextSuffix++}`);
    claim.holder = this;
    return claim.text;
  }

  private nameRegion(region: Region): void {
    const { parentOp } = region;
    const hints =
      this.useHints && !region.isEmpty
        ? parentOp?.info.declaration.argumentNames?.(parentOp.info.view(parentOp), region)
        : undefined;
    let number = 0;
    for (let block = region.first; block; block = block.next) {
      block.printedNumber = number++;
      for (let i = 0; i < block.arguments.length; i++) {
        block.arguments[i].printedName =
          block === region.first
            ? this.claim(hints?.[i] || numberedArgument(this.nextArgument++))
            : numbered(this.nextValue++);
      }
      for (let op = block.first; op; op = op.next) {
        this.nameResults(op);
        if (op.regions.length > 0) this.owners.push(op);
      }
    }
  }

  /** Each named result starts a group; the results of a larger group are `%name#0`, `%name#1` and so on. */
  nameResults(op: Operation): void {
    const { firstResult, info } = op;
    if (!firstResult) return;
    const given = this.useHints ? info.hooks.resultNames?.(info.view(op)) : undefined;
    if (typeof given !== "object" && op.resultCount === 1) firstResult.printedName = this.next(given);
    else this.nameGroups(op.results, typeof given === "string" ? [given] : given);
  }

  private next(hint: string | undefined): string {
    return hint ? this.claim(hint) : numbered(this.nextValue++);
  }

  private nameGroups(results: readonly Value[], hints: readonly (string | undefined)[] | undefined): void {
    for (let start = 0, end = 1; start < results.length; start = end++) {
      while (end < results.length && !hints?.[end]) end++;
      const name = this.next(hints?.[start]);
      if (end - start === 1) results[start].printedName = name;
      else for (let i = start; i < end; i++) results[i].printedName = `${name}#${i - start}`;
    }
  }
}

/** What stands before an op's `=`: `%0`, `%0:2` or `%base, %sizes:2`. */
export function formatResultNames(results: readonly Value[]): string {
  const groups = new Map<string, number>();
  for (const [name, index] of results.map((result) => result.printedName.split("#")))
    groups.set(name, Number(index ?? 0) + 1);
  return [...groups].map(([name, size]) => (size > 1 ? `${name}:${size}` : name)).join(", ");
}
