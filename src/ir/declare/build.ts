// Turns arguments by name into an op. `BuildArguments` has already typed them, so the casts here only recall that.
import type { Attribute } from "../attribute.ts";
import type { Block } from "../block.ts";
import type { DictionaryAttr } from "../builtin/attributes.ts";
import { DenseArrayAttr } from "../builtin/dense.ts";
import type { Context } from "../context.ts";
import { CompileError, opError } from "../diagnostics.ts";
import type { Location } from "../location.ts";
import { NONE, Operation, type Properties } from "../operation.ts";
import { Region } from "../region.ts";
import type { Type } from "../type.ts";
import type { Value } from "../value.ts";
import { checkInputs, linkedTypes } from "./invariants.ts";
import { type OpInfo, RESULT_SEGMENT_SIZES, type ValueField } from "./op-info.ts";
import { encodeProperty } from "./property-kinds.ts";

/** `BuildArguments` with its static types forgotten. */
export interface UntypedArguments {
  readonly attributes?: DictionaryAttr;
  readonly loc?: Location;
  readonly [name: string]: unknown;
}

/** Adds a list, a single entry or nothing to `list`, and gives the number added. */
function append<T>(list: T[], given: unknown): number {
  if (given === undefined) return 0;
  if (!Array.isArray(given)) {
    list.push(given as T);
    return 1;
  }
  for (const entry of given) list.push(entry);
  return given.length;
}

function buildProperties(info: OpInfo, context: Context, parts: UntypedArguments): Properties {
  const defaults = info.defaultProperties(context);
  let properties: (Attribute | undefined)[] | undefined;
  for (const { name, position, rule } of info.properties) {
    const given = parts[name];
    const attribute = given === undefined ? defaults[position] : encodeProperty(rule, given, context);
    if (attribute !== defaults[position]) (properties ??= defaults.slice())[position] = attribute;
  }
  return properties ?? defaults;
}

function inferGroup(op: Operation, field: ValueField): readonly Type[] | undefined {
  const { rule } = field;
  if (rule.link) return linkedTypes(op, field, rule.link);
  if (rule.fixed && rule.arity === "single") return [rule.fixed(op.context)];
  return rule.arity === "single" || (rule.isInferred && !rule.fixed) ? undefined : NONE;
}

function inferAll(op: Operation): readonly Type[] {
  const { info } = op;
  const inferred = checkInputs(op) ?? info.declaration.inferResults?.(info.view(op)) ?? "needs the type of its result";
  if (typeof inferred === "string") throw new CompileError(opError(op, inferred));
  return inferred;
}

function resultTypes(op: Operation, parts: UntypedArguments): readonly Type[] {
  const types: Type[] = [];
  for (const field of op.info.results.fields) {
    const group = parts[field.name] ?? inferGroup(op, field);
    if (group === undefined) return inferAll(op);
    append(types, group);
  }
  return types;
}

function storeResultSegments(op: Operation, parts: UntypedArguments): void {
  const sizes = op.info.results.fields.map((field) => append([], parts[field.name] ?? inferGroup(op, field)));
  op.setAttribute(RESULT_SEGMENT_SIZES, DenseArrayAttr.get(op.context.i32, sizes));
}

/** Makes an op from its parts by name, inferring the result types that are not among them. */
export function buildOp(info: OpInfo, context: Context, loc: Location, parts: UntypedArguments): Operation {
  let properties = buildProperties(info, context, parts);
  let attributes = parts.attributes ?? context.emptyDictionary;
  if (!attributes.isEmpty) {
    const merged = properties.slice();
    attributes = info.extractProperties(attributes, merged);
    properties = merged;
  }

  const operands: Value[] = [];
  if (info.segmentSlot < 0) for (const { name } of info.operands.fields) append(operands, parts[name]);
  else {
    const sizes = info.operands.fields.map(({ name }) => append(operands, parts[name]));
    properties = properties.with(info.segmentSlot, DenseArrayAttr.get(context.i32, sizes));
  }

  const regions: Region[] = [];
  for (const { name, rule } of info.regions.fields)
    append(regions, parts[name] ?? (rule.arity === "single" ? new Region() : NONE));
  const successors: Block[] = [];
  for (const { name } of info.successors.fields) append(successors, parts[name]);

  const op = new Operation(
    info,
    parts.loc ?? loc,
    operands,
    NONE,
    properties,
    attributes,
    regions.length > 0 ? regions : NONE,
    successors,
  );
  if (info.declaration.sizedResultGroups) storeResultSegments(op, parts);
  if (info.results.fields.length > 0) op.defineResults(resultTypes(op, parts));
  return op;
}
