import { Attribute } from "../attribute.ts";
import type { Resource } from "../builtin/resources.ts";
import type { Context } from "../context.ts";
import { Location, LocationAttr, type SourceFile } from "../location.ts";
import type { Type } from "../type.ts";
import { ByteReader } from "./byte-reader.ts";

/** What the numbers in a file refer to. `from` is where the number stood, for messages. */
export interface Referents {
  readonly context: Context;
  readonly strings: readonly string[];
  readonly resources: readonly Resource[];
  /** Bytecode counts locations among the attributes. Nearly all belong to ops, so they stay bare until one is asked for. */
  attribute(index: number, from: ByteReader): Attribute | Location;
  type(index: number, from: ByteReader): Type;
  sourceFile(name: string): SourceFile;
}

/** Reads a stretch of bytecode that refers to strings, attributes and types by their numbers. */
export class EntryReader extends ByteReader {
  readonly context: Context;

  constructor(
    readonly referents: Referents,
    { file, data, offset, end }: ByteReader,
  ) {
    super(file, data, offset, end);
    this.context = referents.context;
  }

  string(): string {
    return this.pick(this.referents.strings, "string");
  }

  type(index = this.integer()): Type {
    return this.referents.type(index, this);
  }

  /** A type that must pass `rule`. */
  typeThatIs<T extends Type>(rule: { readonly description: string; test(type: Type): type is T }): T {
    const type = this.type();
    return rule.test(type) ? type : this.fail(`expected ${rule.description}, but found a ${type.kind}`);
  }

  attribute(index = this.integer()): Attribute {
    const found = this.referents.attribute(index, this);
    return found instanceof Attribute ? found : LocationAttr.get(this.context, found);
  }

  /** An attribute that must be of one class. */
  attributeOf<A extends Attribute>(kind: abstract new (...args: never[]) => A): A {
    const attribute = this.attribute();
    return attribute instanceof kind ? attribute : this.fail(`a ${attribute.kind} attribute does not belong here`);
  }

  optionalAttribute(): Attribute | undefined {
    const [index, isPresent] = this.flagged();
    return isPresent ? this.attribute(index) : undefined;
  }

  location(): Location {
    const found = this.referents.attribute(this.integer(), this);
    if (found instanceof Location) return found;
    return found instanceof LocationAttr ? found.value : this.fail(`a ${found.kind} attribute is not a location`);
  }

  /** Gives up if there is a fault. */
  check(fault: string | undefined): void {
    if (fault) this.fail(fault);
  }
}
