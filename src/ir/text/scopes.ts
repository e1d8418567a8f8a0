import { Block } from "../block.ts";
import { count, noteAt } from "../diagnostics.ts";
import type { Type } from "../type.ts";
import { Value } from "../value.ts";
import type { Scanner } from "./scanner.ts";

/** `%name` or `%name#1` as it stands in the text, before its type is known. */
export interface ValueName {
  readonly name: string;
  readonly index: number;
  readonly offset: number;
}

interface Definition {
  readonly values: readonly Value[];
  readonly offset: number;
  readonly scope: RegionScope;
}

class RegionScope {
  isOpen = true;
  /** `offset` is that of the first mention, until the block is defined. */
  blocks: Map<string, { block: Block; offset: number | undefined }> | undefined = undefined;
}

/** Binds the names of values and blocks, which may be used above their definitions. */
export class Scopes {
  /** The latest definition of each name. It outlasts its region, because the next function has the same names. */
  private readonly defined = new Map<string, Definition>();
  /** Stand-ins for the values that have been used but not yet defined. */
  private readonly awaited = new Map<string, { use: ValueName; placeholder: Value }[]>();
  private current = new RegionScope();

  constructor(private readonly scanner: Scanner) {}

  /** Runs `parse` in the scope of a new region. */
  inRegion(parse: () => void): void {
    const outer = this.current;
    this.current = new RegionScope();
    parse();
    this.current.blocks?.forEach(({ offset }, name) => {
      if (offset !== undefined) this.scanner.fail(`there is no block ${name} in this region`, offset);
    });
    this.current.isOpen = false;
    this.current = outer;
  }

  /** The first value that a name stands for, if it has been defined. */
  lookup(name: string): Value | undefined {
    const definition = this.defined.get(name);
    return definition?.scope.isOpen ? definition.values[0] : undefined;
  }

  /** The value that a name stands for, which must have `type`. */
  resolve(use: ValueName, type: Type): Value {
    const definition = this.defined.get(use.name);
    return definition?.scope.isOpen ? this.select(definition, use, type) : this.await(use, type);
  }

  private await(use: ValueName, type: Type): Value {
    const waiting = this.awaited.get(use.name) ?? [];
    const earlier = waiting.find((entry) => entry.use.index === use.index && entry.placeholder.type === type);
    if (earlier) return earlier.placeholder;
    const placeholder = new Value(type, undefined, 0);
    this.awaited.set(use.name, [...waiting, { use, placeholder }]);
    return placeholder;
  }

  private select({ values, offset }: Definition, use: ValueName, type: Type, blame = use.offset): Value {
    const { scanner } = this;
    if (use.index >= values.length) scanner.fail(`${use.name} has only ${count(values.length, "result")}`, use.offset);
    const value = values[use.index];
    if (value.type === type) return value;
    const note =
      blame === use.offset
        ? noteAt(scanner.locate(offset), "it is defined here")
        : noteAt(scanner.locate(use.offset), "it is used here");
    return scanner.fail(`${use.name} has the type ${value.type}, but is used as ${type}`, blame, note);
  }

  /** Nothing outside a region can use an argument that its op names. */
  refuseEarlierUse({ name, offset }: ValueName): void {
    const use = this.awaited.size > 0 ? this.awaited.get(name)?.[0].use : undefined;
    if (!use) return;
    const note = noteAt(this.scanner.locate(use.offset), "it is used here");
    this.scanner.fail(`${name} is used above the region whose argument it is`, offset, note);
  }

  define({ name, offset }: ValueName, values: readonly Value[]): void {
    const earlier = this.defined.get(name);
    if (earlier?.scope.isOpen)
      this.scanner.fail(
        `${name} is defined twice`,
        offset,
        noteAt(this.scanner.locate(earlier.offset), "the first definition is here"),
      );
    const definition = { values, offset, scope: this.current };
    this.defined.set(name, definition);
    if (this.awaited.size === 0) return;
    for (const { use, placeholder } of this.awaited.get(name) ?? []) {
      placeholder.replaceAllUsesWith(this.select(definition, use, placeholder.type, offset));
    }
    this.awaited.delete(name);
  }

  /** The block of this name in the current region. */
  block(name: string, offset: number): Block {
    const blocks = (this.current.blocks ??= new Map());
    let entry = blocks.get(name);
    if (!entry) blocks.set(name, (entry = { block: new Block(), offset }));
    return entry.block;
  }

  /** The same, if the name has been mentioned. */
  knownBlock(name: string): Block | undefined {
    return this.current.blocks?.get(name)?.block;
  }

  defineBlock(name: string, offset: number): Block {
    const block = this.block(name, offset);
    if (block.region) this.scanner.fail(`${name} is defined twice`, offset);
    this.current.blocks?.set(name, { block, offset: undefined });
    return block;
  }

  /** Fails if a value was used and never defined. */
  finish(): void {
    for (const [name, [{ use }]] of this.awaited) this.scanner.fail(`${name} is not defined here`, use.offset);
  }
}
