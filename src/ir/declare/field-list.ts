import type { Arity } from "./arity.ts";

/** One named entry of a declaration. */
export interface Field<Rule> {
  readonly name: string;
  readonly position: number;
  readonly rule: Rule;
}

/** The entries of `rules`, in order. */
export function fieldsOf<Rule>(rules: Readonly<Record<string, Rule>> | undefined): Field<Rule>[] {
  const fields: Field<Rule>[] = [];
  for (const name in rules) fields.push({ name, position: fields.length, rule: rules[name] });
  return fields;
}

/** The named groups of operands, results, regions or successors, and where each lies in the op's flat list. */
export class FieldList<Rule extends { readonly arity: Arity }> {
  /** How many groups are optional or variadic. */
  readonly flexibleCount: number;
  readonly singleCount: number;
  private readonly flexibleBefore: readonly number[];
  /** Copied from the rules, which come in too many shapes for V8 to read quickly. */
  private readonly arities: readonly Arity[];

  private constructor(readonly fields: readonly Field<Rule>[]) {
    const arities: Arity[] = [];
    const flexibleBefore: number[] = [];
    let flexible = 0;
    for (let i = 0; i < fields.length; i++) {
      arities[i] = fields[i].rule.arity;
      flexibleBefore[i] = arities[i] === "single" ? flexible : flexible++;
    }
    this.arities = arities;
    this.flexibleBefore = flexibleBefore;
    this.flexibleCount = flexible;
    this.singleCount = fields.length - flexible;
  }

  private static readonly empty = new FieldList<never>([]);

  static of<Rule extends { readonly arity: Arity }>(
    rules: Readonly<Record<string, Rule>> | undefined,
  ): FieldList<Rule> {
    return rules ? new FieldList(fieldsOf(rules)) : FieldList.empty;
  }

  find(name: string): Field<Rule> | undefined {
    const { fields } = this;
    for (let i = 0; i < fields.length; i++) if (fields[i].name === name) return fields[i];
    return undefined;
  }

  /** Whether a group is one entry that always stands at the group's own position. */
  isFixed({ position }: Field<Rule>): boolean {
    return this.arities[position] === "single" && this.flexibleBefore[position] === 0;
  }

  /** Whether `total` entries can be divided among the groups, the flexible ones getting equal shares. */
  accepts(total: number): boolean {
    const spare = total - this.singleCount;
    if (spare <= 0 || this.flexibleCount === 0) return spare === 0;
    const limit = this.arities.includes("optional") ? this.flexibleCount : Infinity;
    return spare <= limit && spare % this.flexibleCount === 0;
  }

  /** The size of a group, in a list of `total` entries or by the op's own `segments`. */
  size({ position }: Field<Rule>, total: number, segments?: readonly number[]): number {
    if (segments) return segments[position];
    return this.arities[position] === "single" ? 1 : (total - this.singleCount) / this.flexibleCount;
  }

  /** Where a group starts. */
  start({ position }: Field<Rule>, total: number, segments?: readonly number[]): number {
    const flexible = this.flexibleBefore[position];
    if (flexible === 0) return position;
    if (!segments) return position + flexible * ((total - this.singleCount) / this.flexibleCount - 1);
    let start = 0;
    for (let i = 0; i < position; i++) start += segments[i];
    return start;
  }

  /** The entries of a group. */
  slice<T>(field: Field<Rule>, entries: readonly T[], segments?: readonly number[]): T[] {
    const start = this.start(field, entries.length, segments);
    return entries.slice(start, start + this.size(field, entries.length, segments));
  }

  /** A group as its accessor shows it: a list if it is variadic, and otherwise its entry, if any. */
  select<T>(field: Field<Rule>, entries: readonly T[], segments?: readonly number[]): T | T[] | undefined {
    if (this.isFixed(field)) return entries[field.position];
    if (this.arities[field.position] === "variadic") return this.slice(field, entries, segments);
    return this.size(field, entries.length, segments) > 0
      ? entries[this.start(field, entries.length, segments)]
      : undefined;
  }
}
