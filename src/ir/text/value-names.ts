import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { Value } from "../value.ts";
import { bytesToHex, stringToBytes } from "./strings.ts";

/** Every function counts from zero, so they all share the strings for the small numbers. */
const SHARED_NUMBERS = 4096;
const numberedNames: string[] = [];

function numbered(number: number): string {
  if (number >= SHARED_NUMBERS) return `%${number}`;
  while (numberedNames.length <= number) numberedNames.push(`%${numberedNames.length}`);
  return numberedNames[number];
}

function sanitize(name: string): string {
  if (/^[A-Za-z_][\w$.-]*$/.test(name)) return name;
  const legal = name.replaceAll(" ", "_").replace(/[^\w$.-]/gu, (character) => bytesToHex(stringToBytes(character)));
  return /^\d/.test(legal) ? `_${legal}` : legal;
}

/** Names the values of one region. Its counters go on from those of the region around it, whose names it also avoids. */
export class NameScope {
  private nextValue: number;
  private nextArgument: number;
  private nextSuffix: number;
  private used: Set<string> | undefined = undefined;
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
  }

  /** Names everything in the regions of `op`, with each region starting afresh from this scope. */
  nameInside(op: Operation): void {
    for (const region of op.regions) {
      const scope = new NameScope(this.useHints, this);
      scope.nameRegion(region);
      for (const child of scope.owners) scope.nameInside(child);
    }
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

  private isUsed(name: string): boolean {
    return (this.used?.has(name) ?? false) || (this.parent?.isUsed(name) ?? false);
  }

  private claim(stem: string): string {
    let name = stem;
    while (this.isUsed(name)) name = `${stem}_${this.nextSuffix++}`;
    (this.used ??= new Set()).add(name);
    return `%${name}`;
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
      for (const argument of block.arguments) {
        const hint = hints?.[argument.index];
        argument.printedName = block.isEntry
          ? this.claim(hint ? sanitize(hint) : `arg${this.nextArgument++}`)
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
    if (given === undefined && op.resultCount === 1) firstResult.printedName = numbered(this.nextValue++);
    else this.nameGroups(op.results, typeof given === "string" ? [given] : given);
  }

  private nameGroups(results: readonly Value[], hints: readonly (string | undefined)[] | undefined): void {
    for (let start = 0, end = 1; start < results.length; start = end++) {
      while (end < results.length && !hints?.[end]) end++;
      const hint = hints?.[start];
      const name = hint ? this.claim(sanitize(hint)) : numbered(this.nextValue++);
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
