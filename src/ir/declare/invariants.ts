// Checks an op against the rules in its declaration. Once these pass, its typed view tells the truth.
import { TypeAttr } from "../builtin/attributes.ts";
import { count } from "../diagnostics.ts";
import { sameElements } from "../lists.ts";
import type { Operation } from "../operation.ts";
import type { Type } from "../type.ts";
import { typesOf } from "../value.ts";
import type { Arity } from "./arity.ts";
import type { Verdict } from "./declaration.ts";
import type { FieldList } from "./field-list.ts";
import { checkProperty, type ValueField } from "./op-info.ts";
import type { TypeLink } from "./type-rules.ts";

function checkCount(list: FieldList<{ arity: Arity }>, total: number, noun: string): string | undefined {
  if (list.accepts(total)) return undefined;
  if (total > list.singleCount && list.flexibleCount > 0) return `cannot have ${count(total, noun)}`;
  return `needs ${list.flexibleCount > 0 ? "at least " : ""}${count(list.singleCount, noun)}, but has ${total}`;
}

function checkSegments(
  { fields }: FieldList<{ arity: Arity }>,
  actual: number,
  noun: "operand" | "result",
  sizes: readonly number[],
): string | undefined {
  if (sizes.length !== fields.length)
    return `needs ${count(fields.length, "entry", "entries")} in '${noun}SegmentSizes', but has ${sizes.length}`;
  let total = 0;
  for (const { name, position, rule } of fields) {
    const size = sizes[position];
    const fits = rule.arity === "single" ? size === 1 : size >= 0 && (rule.arity === "variadic" || size <= 1);
    if (!fits) return `cannot have ${count(size, noun)} for '${name}'`;
    total += size;
  }
  return total === actual ? undefined : `has ${count(actual, noun)}, but '${noun}SegmentSizes' adds up to ${total}`;
}

/** Checks the properties, and the number and types of the operands. */
export function checkInputs(op: Operation): string | undefined {
  const { info, operandUses } = op;
  for (let slot = 0; slot < info.properties.length; slot++) {
    const fault = checkProperty(info.properties[slot], op.properties[slot]);
    if (fault) return fault;
  }
  const segments = info.segments(op);
  const fault = segments
    ? checkSegments(info.operands, operandUses.length, "operand", segments)
    : checkCount(info.operands, operandUses.length, "operand");
  if (fault) return fault;
  let at = 0;
  for (const field of info.operands.fields) {
    for (const end = at + info.operands.size(field, operandUses.length, segments); at < end; at++) {
      const { type } = operandUses[at].value;
      if (!field.rule.test(type))
        return `needs operand '${field.name}' to be ${field.rule.description}, but it is ${type}`;
    }
  }
  return undefined;
}

function checkResults(op: Operation): string | undefined {
  const { info, results } = op;
  const segments = info.resultSegments(op);
  const fault = segments
    ? checkSegments(info.results, results.length, "result", segments)
    : checkCount(info.results, results.length, "result");
  if (fault) return fault;
  let at = 0;
  for (const field of info.results.fields) {
    for (const end = at + info.results.size(field, results.length, segments); at < end; at++) {
      const { type } = results[at];
      if (!field.rule.test(type))
        return `needs result '${field.name}' to be ${field.rule.description}, but it is ${type}`;
    }
  }
  return undefined;
}

function checkRegions({ info, regions }: Operation): string | undefined {
  const fault = checkCount(info.regions, regions.length, "region");
  if (fault) return fault;
  const { fields } = info.regions;
  for (let i = 0, at = 0; i < fields.length; i++) {
    const { minBlocks, maxBlocks } = fields[i].rule;
    for (const end = at + info.regions.size(fields[i], regions.length); at < end; at++) {
      const region = regions[at];
      if (region.isEmpty ? minBlocks === 0 : region.hasOneBlock || maxBlocks > 1) continue;
      return `needs ${minBlocks === 0 ? "at most " : ""}one block in region '${fields[i].name}', but has ${region.blocks.length}`;
    }
  }
  return undefined;
}

function sourceTypes(op: Operation, source: string): Type[] {
  const operand = op.info.operands.find(source);
  if (operand && op.info.operands.isFixed(operand) && operand.position < op.operandCount)
    return [op.operand(operand.position).type];
  const slot = op.info.propertySlot(source);
  if (slot < 0) return typesOf(op.info.valuesNamed(op, source));
  const attribute = op.properties[slot];
  const type = attribute instanceof TypeAttr ? attribute.value : attribute?.type;
  return type ? [type] : [];
}

/** Applies a link to the types of its source. */
export function deriveTypes({ derive }: TypeLink, sources: readonly Type[]): readonly Type[] | undefined {
  if (!derive) return sources;
  const types = sources.map(derive);
  return types.every((type) => type !== undefined) ? types : undefined;
}

/** The types that a link gives to `field`, if they can be told. */
export function linkedTypes(op: Operation, field: ValueField, link: TypeLink): readonly Type[] | undefined {
  const types = deriveTypes(link, sourceTypes(op, link.source));
  return field.rule.arity === "single" && types?.length !== 1 ? undefined : types;
}

/** Whether a link pairs its source's entries with its own, rather than giving one type to any number of values. */
export function isPairwise(op: Pick<Operation, "info">, field: ValueField, { source }: TypeLink): boolean {
  const arity = (op.info.operands.find(source) ?? op.info.results.find(source))?.rule.arity;
  return field.rule.arity === "variadic" && arity === "variadic";
}

function checkLink(op: Operation, field: ValueField, link: TypeLink): string | undefined {
  const actual = typesOf(op.info.valuesNamed(op, field.name));
  const expected = deriveTypes(link, sourceTypes(op, link.source));
  if (
    expected &&
    (isPairwise(op, field, link)
      ? sameElements(actual, expected)
      : actual.every((type) => type === (expected[0] ?? type)))
  ) {
    return undefined;
  }
  if (!expected && actual.length === 0) return undefined;
  const wanted = `${link.relation} '${link.source}'${expected ? ` (${expected.join(", ")})` : ""}`;
  return `needs '${field.name}' to have ${wanted}, but it has ${actual.join(", ") || "none"}`;
}

function checkLinks(op: Operation, fields: readonly ValueField[]): string | undefined {
  for (const field of fields) {
    const fault = field.rule.link && checkLink(op, field, field.rule.link);
    if (fault) return fault;
  }
  return undefined;
}

function checkInference(op: Operation): string | undefined {
  const inferred = op.info.declaration.inferResults?.(op.info.view(op));
  if (inferred === undefined || typeof inferred === "string") return inferred;
  const actual = typesOf(op.results);
  return sameElements(inferred, actual)
    ? undefined
    : `gives (${inferred.join(", ")}), but is declared to give (${actual.join(", ")})`;
}

function checkParent(op: Operation): string | undefined {
  const { parents } = op.info.hooks;
  if (!parents || parents.includes(op.parentOp?.name ?? "")) return undefined;
  return `must be directly inside ${parents.map((name) => `'${name}'`).join(" or ")}`;
}

/** Checks the only declared rules that look beyond an op's signature. */
export function checkPlacement(op: Operation): Verdict {
  return (op.regions.length > 0 ? checkRegions(op) : undefined) ?? checkParent(op);
}

/** Says which of its declared rules `op` breaks, if any. Apart from its placement, they see only its signature. */
export function checkInvariants(op: Operation): Verdict {
  const { info } = op;
  return (
    checkRegions(op) ??
    checkCount(info.successors, op.successorUses.length, "successor") ??
    checkParent(op) ??
    checkInputs(op) ??
    checkResults(op) ??
    checkLinks(op, info.operands.fields) ??
    checkLinks(op, info.results.fields)
  );
}

/** Runs the declaration's own code for types and attributes, which is given the whole op. */
export function checkTypeHooks(op: Operation): Verdict {
  return checkInference(op) ?? op.info.declaration.verifySignature?.(op.info.view(op));
}
