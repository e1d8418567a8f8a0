import type { Attribute } from "../attribute.ts";
import { DictionaryAttr, type DistinctAttr, type NamedAttribute } from "../builtin/attributes.ts";
import { Resource } from "../builtin/resources.ts";
import type { IndexType, IntegerType } from "../builtin/types.ts";
import type { Context } from "../context.ts";
import type { TypeRule } from "../declare/type-rules.ts";
import type { SourceFile } from "../location.ts";
import type { Type } from "../type.ts";
import { parseAttribute } from "./parse-attribute.ts";
import { integerFromLiteral, parseLiteral } from "./parse-number.ts";
import { parseType, startsType } from "./parse-type.ts";
import { Scanner } from "./scanner.ts";

/** Reads types and attributes. */
export class AttributeParser extends Scanner {
  readonly typeAliases = new Map<string, Type>();
  readonly attributeAliases = new Map<string, Attribute>();
  /**
   * Types by their text. A file spells the same few types over and over.
   * @deprecated For use inside the package only.
   */
  readonly knownTypes = new Map<string, Type>();

  constructor(
    readonly context: Context,
    file: SourceFile,
    /** What each `distinct[number]` stands for. */
    readonly distinctAttributes = new Map<bigint, DistinctAttr>(),
    private readonly resources = new Map<string, Resource>(),
  ) {
    super(file);
  }

  /** The resource that goes by this name, whose data may be still to come. */
  resource(name: string): Resource {
    const resource = this.resources.get(name) ?? new Resource(name);
    this.resources.set(name, resource);
    return resource;
  }

  /** Whether a type is next. */
  atType(): boolean {
    return startsType(this);
  }

  type(): Type {
    return parseType(this);
  }

  /** A type that must pass `rule`. */
  typeThatIs<T extends Type>(rule: Pick<TypeRule<T>, "test" | "description">): T {
    const start = this.offset;
    const type = this.type();
    return rule.test(type) ? type : this.fail(`expected ${rule.description}, but found ${type}`, start);
  }

  /** `: type` */
  colonType(): Type {
    this.expect(":");
    return this.type();
  }

  /** One or more types with commas between them. */
  types(): Type[] {
    return this.commaSeparated(() => this.type());
  }

  /** What follows an arrow: one type, or any number in parentheses. */
  resultTypes(): Type[] {
    return this.at("(") ? this.list("()", () => this.type()) : [this.type()];
  }

  /** `-> i32`, `-> (i32, f32)` or nothing. */
  optionalArrowTypes(): Type[] {
    return this.accept("->") ? this.resultTypes() : [];
  }

  /** An attribute. One that would end in `: type` does not if `type` is given. */
  attribute(type?: Type): Attribute {
    return this.nested(() => parseAttribute(this, type));
  }

  /** An integer, `true` or `false` within the range of `type`. */
  integerOf(type: IntegerType | IndexType): bigint {
    return integerFromLiteral(this, parseLiteral(this), type);
  }

  /** `{name = value, flag}` */
  dictionary(): DictionaryAttr {
    const seen = new Set<string>();
    const entries = this.list("{}", (): NamedAttribute => {
      const start = this.offset;
      const name = this.keywordOrString("the name of an attribute");
      if (name === "") this.fail("the name of an attribute cannot be empty", start);
      if (seen.has(name)) this.fail(`'${name}' is in this dictionary twice`, start);
      seen.add(name);
      return [name, this.accept("=") ? this.attribute() : this.context.unit];
    });
    return DictionaryAttr.get(this.context, entries);
  }

  /** A dictionary if one is next, and else the empty one. */
  attrDict(): DictionaryAttr {
    return this.at("{") ? this.dictionary() : this.context.emptyDictionary;
  }

  /** `attributes {...}` if that is next, and else the empty dictionary. */
  attrDictWithKeyword(): DictionaryAttr {
    return this.accept("attributes") ? this.dictionary() : this.context.emptyDictionary;
  }
}
