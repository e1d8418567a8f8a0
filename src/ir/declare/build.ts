// Turns arguments by name into an op. `BuildArguments` has already typed them, so the casts here only recall that.
import type { Attribute } from "../attribute.ts";
import type { Block } from "../block.ts";
import type { DictionaryAttr } from "../builtin/attributes.ts";
import { DenseArrayAttr } from "../builtin/dense.ts";
import type { Context } from "../context.ts";
import { CompileError, opError } from "../diagnostics.ts";
import type { Location } from "../location.ts";
import { NONE, Operation, type Properties, withProperty } from "../operation.ts";
import { Region } from "../region.ts";
import type { Type } from "../type.ts";
import type { Use, Value } from "../value.ts";
import { checkInputs, linkedTypes } from "./invariants.ts";
import { type OpInfo, RESULT_SEGMENT_SIZES, type ValueField } from "./op-info.ts";
import { encodeProperty } from "./property-kinds.ts";

/** `BuildArguments` with its static types forgotten. */
export interface UntypedArguments {
  readonly attributes?: DictionaryAttr;
  readonly loc?: Location;
  readonly [name: string]: unknown;
}

const FEW_PROPERTIES = 8;

/** Adds a list, a single entry or nothing to `list`. */
function append<T>(list: T[], given: unknown): void {
  if (Array.isArray(given)) for (let i = 0; i < given.length; i++) list.push(given[i]);
  else if (given !== undefined) list.push(given as T);
}

function buildProperties(info: OpInfo, context: Context, parts: UntypedArguments): Properties {
  const fields = info.properties;
  if (fields.length === 0) return NONE;
  if (fields.length === 1) {
    const given = parts[fields[0].name];
    const attribute = given === undefined ? undefined : encodeProperty(fields[0].rule, given, context);
    if (attribute) return attribute.alone;
  }
  const defaults = info.defaultProperties(context);
  let properties: (Attribute | undefined)[] | undefined;
  // Of an op's many properties, few are given, and V8 is slow to find that a key is missing.
  const names = fields.length > FEW_PROPERTIES && parts.constructor === Object ? Object.keys(parts) : undefined;
  for (let i = 0; i < (names ?? fields).length; i++) {
    const slot = names ? info.propertySlot(names[i]) : i;
    const given = slot < 0 ? undefined : parts[fields[slot].name];
    if (given === undefined) continue;
    const attribute = encodeProperty(fields[slot].rule, given, context);
    if (attribute !== defaults[slot]) (properties ??= defaults.slice())[slot] = attribute;
  }
  return properties ?? defaults;
}

function gatherSuccessors({ fields }: OpInfo["successors"], parts: UntypedArguments): readonly Block[] {
  if (fields.length === 0) return NONE;
  const blocks: Block[] = [];
  for (let i = 0; i < fields.length; i++) append(blocks, parts[fields[i].name]);
  return blocks;
}

function addOperands(op: Operation, parts: UntypedArguments): void {
  const { fields } = op.info.operands;
  let last: Use | undefined;
  for (let i = 0; i < fields.length; i++) {
    const given = parts[fields[i].name];
    if (Array.isArray(given)) for (let j = 0; j < given.length; j++) last = op.appendOperand(given[j], last);
    else if (given !== undefined) last = op.appendOperand(given as Value, last);
  }
}

function gatherRegions({ fields }: OpInfo["regions"], parts: UntypedArguments): readonly Region[] {
  if (fields.length === 0) return NONE;
  const regions: Region[] = [];
  for (const { name, rule } of fields) append(regions, parts[name] ?? (rule.arity === "single" ? new Region() : NONE));
  // A list that has grown has room to spare, which the op would keep.
  return regions.slice();
}

function sizeOf(group: unknown): number {
  return Array.isArray(group) ? group.length : Number(group !== undefined);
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

/** The type of each result; or the only one, which then needs no list. */
function resultTypes(op: Operation, parts: UntypedArguments): Type | readonly Type[] {
  const { fields } = op.info.results;
  const types: Type[] = [];
  for (let i = 0; i < fields.length; i++) {
    const group = parts[fields[i].name] ?? inferGroup(op, fields[i]);
    if (group === undefined) return inferAll(op);
    if (fields.length === 1) return group as Type | readonly Type[];
    append(types, group);
  }
  return types;
}

function operandSegments({ operands }: OpInfo, context: Context, parts: UntypedArguments): Attribute {
  const sizes = new Array<number>(operands.fields.length);
  for (let i = 0; i < sizes.length; i++) sizes[i] = sizeOf(parts[operands.fields[i].name]);
  return DenseArrayAttr.get(context.i32, sizes);
}

function storeResultSegments(op: Operation, parts: UntypedArguments): void {
  const sizes = op.info.results.fields.map((field) => sizeOf(parts[field.name] ?? inferGroup(op, field)));
  op.setAttribute(RESULT_SEGMENT_SIZES, DenseArrayAttr.get(op.context.i32, sizes));
}

/** Makes an op from its parts by name, inferring the result types that are not among them. */
export function buildOp(info: OpInfo, context: Context, loc: Location, given: UntypedArguments): Operation {
  const parts: UntypedArguments = info.hooks.complete?.(given, context, given.loc ?? loc) ?? given;
  let properties = buildProperties(info, context, parts);
  let attributes = parts.attributes ?? context.emptyDictionary;
  if (attributes !== context.emptyDictionary) {
    const merged = properties.slice();
    attributes = info.extractProperties(attributes, merged);
    properties = merged;
  }
  if (info.segmentSlot >= 0) {
    properties = withProperty(properties, info.segmentSlot, operandSegments(info, context, parts));
  }

  const regions = gatherRegions(info.regions, parts);
  const successors = gatherSuccessors(info.successors, parts);
  const op = new Operation(info, parts.loc ?? loc, NONE, NONE, properties, attributes, regions, successors);
  addOperands(op, parts);
  if (info.hooks.sizedResultGroups) storeResultSegments(op, parts);
  if (info.results.fields.length > 0) op.defineResults(resultTypes(op, parts));
  return op;
}
