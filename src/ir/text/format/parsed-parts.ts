// Collects what a format has read, and turns it into builder arguments once every type is known.
import { Attribute } from "../../attribute.ts";
import { TypeAttr } from "../../builtin/attributes.ts";
import type { UntypedArguments } from "../../declare/build.ts";
import { deriveTypes, isPairwise } from "../../declare/invariants.ts";
import type { OpInfo, ValueField } from "../../declare/op-info.ts";
import { count } from "../../diagnostics.ts";
import { NONE } from "../../operation.ts";
import { Type } from "../../type.ts";
import type { OpParser } from "../op-parser.ts";
import type { ValueName } from "../scopes.ts";
import { ALL, type Parts } from "./elements.ts";

/** The parts of one op, as far as they have been read. Operands and results go by their position in the declaration. */
export class ParsedParts {
  /** Properties, regions and successors by name; in the end, also operands and result types. */
  readonly byName: Record<string, unknown> = {};
  private readonly operands: (readonly ValueName[] | undefined)[];
  private readonly operandTypes: (readonly Type[] | undefined)[];
  private readonly resultTypes: (readonly Type[] | undefined)[];

  constructor(
    readonly info: OpInfo,
    private readonly parser: OpParser,
  ) {
    this.operands = new Array(info.operands.fields.length);
    this.operandTypes = new Array(info.operands.fields.length);
    this.resultTypes = new Array(info.results.fields.length);
  }

  /** Files `entries` under the field that `name` stands for, and gives that; or shares them out among all fields. */
  private distribute<T>(
    list: "operands" | "results",
    name: string,
    entries: readonly T[],
    into: (readonly T[] | undefined)[],
  ): ValueField | undefined {
    const fields = list === "operands" ? this.info.operands : this.info.results;
    const field = name === ALL ? undefined : fields.find(name);
    if (field) {
      into[field.position] = entries;
      return field;
    }
    const segments =
      list === "operands" && fields.flexibleCount > 1
        ? fields.fields.map((_, i) => this.operands[i]?.length ?? 0)
        : undefined;
    const fits = segments ? segments.reduce((a, b) => a + b) === entries.length : fields.accepts(entries.length);
    if (!fits) this.parser.failOp(`cannot have ${count(entries.length, list.slice(0, -1))}`);
    for (const each of fields.fields) into[each.position] = fields.slice(each, entries, segments);
    return undefined;
  }

  setOperands({ name }: Parts, names: readonly ValueName[]): void {
    this.distribute("operands", name, names, this.operands);
  }

  setTypes({ list, name }: Parts, types: readonly Type[]): void {
    const side = list === "operands" ? list : "results";
    const rule = this.distribute(side, name, types, side === "operands" ? this.operandTypes : this.resultTypes)?.rule;
    const misfit = rule?.fixed && types.find((type) => !rule.test(type));
    if (misfit)
      this.parser.failOp(`needs ${side.slice(0, -1)} '${name}' to be ${rule.description}, but it is ${misfit}`);
  }

  getOperands({ name }: Parts): readonly ValueName[] {
    return this.operands[this.info.operands.find(name)?.position ?? -1] ?? [];
  }

  /** The types that were written for an operand, a result or a typed property. */
  writtenTypes(name: string): readonly Type[] | undefined {
    const operand = this.info.operands.find(name);
    if (operand) return this.operandTypes[operand.position];
    const result = this.info.results.find(name);
    if (result) return this.resultTypes[result.position];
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
    return this.typesOfTwin(name, results.fields) ?? this.typesOfTwin(name, operands.fields);
  }

  private typesOfTwin(name: string, candidates: readonly ValueField[]): readonly Type[] | undefined {
    for (let i = 0; i < candidates.length; i++) {
      const { link } = candidates[i].rule;
      const types = link?.source === name && !link.derive ? this.writtenTypes(candidates[i].name) : undefined;
      if (types?.length) return types;
    }
    return undefined;
  }

  private resolve(field: ValueField, names: readonly ValueName[]): unknown {
    const { parser } = this;
    const written = this.operandTypes[field.position];
    if (names.length === 1 && written?.length === 1) return parser.resolve(names[0], written[0]);
    if (written) return parser.resolveAll(names, written);
    if (names.length === 0) return names;
    const types = this.typesOf(field.name) ?? parser.failOp(`has types that do not tell the type of '${field.name}'`);
    const { link } = field.rule;
    return parser.resolveAll(names, types.length === 1 && !(link && isPairwise(this, field, link)) ? types[0] : types);
  }

  /** The types of a result that has none written, unless the builder can infer them. */
  private impliedTypes({ name, rule }: ValueField): readonly Type[] | undefined {
    const isLinkedToResult = rule.link !== undefined && this.info.results.find(rule.link.source) !== undefined;
    return isLinkedToResult || (!rule.isInferred && rule.arity === "single") ? this.typesOf(name) : undefined;
  }

  finish(): UntypedArguments {
    const { info, byName } = this;
    const operands = info.operands.fields;
    for (let i = 0; i < operands.length; i++)
      byName[operands[i].name] = this.resolve(operands[i], this.operands[i] ?? NONE);
    const results = info.results.fields;
    for (let i = 0; i < results.length; i++)
      byName[results[i].name] = this.resultTypes[i] ?? this.impliedTypes(results[i]);
    return byName;
  }
}
