// Collects what a format has read, and turns it into builder arguments once every type is known.
import { Attribute } from "../../attribute.ts";
import { TypeAttr } from "../../builtin/attributes.ts";
import type { UntypedArguments } from "../../declare/build.ts";
import { deriveTypes, isPairwise } from "../../declare/invariants.ts";
import type { OpInfo, ValueField } from "../../declare/op-info.ts";
import { count } from "../../diagnostics.ts";
import { Type } from "../../type.ts";
import type { OpParser } from "../op-parser.ts";
import type { ValueName } from "../scopes.ts";
import { ALL, type Parts } from "./elements.ts";

/** The parts of one op, as far as they have been read. Operands and results go by their position in the declaration. */
export class ParsedParts {
  /** Properties, regions and successors by name; in the end, also operands and result types. */
  readonly byName: Record<string, unknown> = {};
  private readonly operands: (readonly ValueName[] | undefined)[] = [];
  private readonly types = {
    operands: [] as (readonly Type[] | undefined)[],
    results: [] as (readonly Type[] | undefined)[],
  };

  constructor(
    readonly info: OpInfo,
    private readonly parser: OpParser,
  ) {}

  private distribute<T>(
    list: "operands" | "results",
    name: string,
    entries: readonly T[],
    into: (readonly T[] | undefined)[],
  ): void {
    const fields = this.info[list];
    const field = name === ALL ? undefined : fields.find(name);
    if (field) {
      into[field.position] = entries;
      return;
    }
    const segments =
      list === "operands" && fields.flexibleCount > 1
        ? fields.fields.map((_, i) => this.operands[i]?.length ?? 0)
        : undefined;
    const fits = segments ? segments.reduce((a, b) => a + b) === entries.length : fields.accepts(entries.length);
    if (!fits) this.parser.failOp(`cannot have ${count(entries.length, list.slice(0, -1))}`);
    for (const each of fields.fields) into[each.position] = fields.slice(each, entries, segments);
  }

  setOperands({ name }: Parts, names: readonly ValueName[]): void {
    this.distribute("operands", name, names, this.operands);
  }

  setTypes({ list, name }: Parts, types: readonly Type[]): void {
    const side = list === "operands" ? list : "results";
    this.distribute(side, name, types, this.types[side]);
  }

  getOperands({ name }: Parts): readonly ValueName[] {
    return this.operands[this.info.operands.find(name)?.position ?? -1] ?? [];
  }

  /** The types that were written for an operand, a result or a typed property. */
  writtenTypes(name: string): readonly Type[] | undefined {
    const operand = this.info.operands.find(name);
    if (operand) return this.types.operands[operand.position];
    const result = this.info.results.find(name);
    if (result) return this.types.results[result.position];
    const property = this.byName[name];
    const type =
      property instanceof TypeAttr ? property.value : property instanceof Attribute ? property.type : property;
    return type instanceof Type ? [type] : undefined;
  }

  /** The types of `name`: written for it, or for something with the same type, or following from its own rule. */
  private typesOf(name: string): readonly Type[] | undefined {
    const written = this.writtenTypes(name);
    if (written) return written;
    const { operands, results } = this.info;
    const rule = (operands.find(name) ?? results.find(name))?.rule;
    if (rule?.fixed) return [rule.fixed(this.parser.context)];
    const sources = rule?.link && this.typesOf(rule.link.source);
    if (rule?.link && sources) return deriveTypes(rule.link, sources);
    for (const twin of [...results.fields, ...operands.fields]) {
      const types =
        twin.rule.link?.source === name && !twin.rule.link.derive ? this.writtenTypes(twin.name) : undefined;
      if (types?.length) return types;
    }
    return undefined;
  }

  private resolve(field: ValueField, names: readonly ValueName[]): unknown {
    const { parser } = this;
    const written = this.types.operands[field.position];
    if (written) return parser.resolveAll(names, written);
    if (names.length === 0) return names;
    const types = this.typesOf(field.name) ?? parser.failOp(`has types that do not tell the type of '${field.name}'`);
    const { link } = field.rule;
    return parser.resolveAll(names, types.length === 1 && !(link && isPairwise(this, field, link)) ? types[0] : types);
  }

  finish(): UntypedArguments {
    const { info, byName } = this;
    for (const field of info.operands.fields)
      byName[field.name] = this.resolve(field, this.operands[field.position] ?? []);
    for (const { name, position, rule } of info.results.fields) {
      const isLinkedToResult = rule.link !== undefined && info.results.find(rule.link.source) !== undefined;
      byName[name] =
        this.types.results[position] ??
        (isLinkedToResult || (!rule.isInferred && rule.arity === "single") ? this.typesOf(name) : undefined);
    }
    return byName;
  }
}
