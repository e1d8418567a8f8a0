import type { Attribute } from "../attribute.ts";
import type { Block } from "../block.ts";
import { byName, DictionaryAttr, type NamedAttribute } from "../builtin/attributes.ts";
import { DenseArrayAttr } from "../builtin/dense.ts";
import type { Context } from "../context.ts";
import type { Folder } from "../fold.ts";
import type { Location } from "../location.ts";
import { NONE, Operation, type Properties } from "../operation.ts";
import type { Region } from "../region.ts";
import type { OpSyntax } from "../text/format/syntax.ts";
import type { Type } from "../type.ts";
import { hashKey } from "../uniqued.ts";
import type { Value } from "../value.ts";
import { type Arity, anyRegion, type RegionRule, type SuccessorRule, successor, variadic } from "./arity.ts";
import { type Declaration, type Hooks, hooksOf, type Signature, type View } from "./declaration.ts";
import type { Dialect } from "./dialect.ts";
import { type Field, FieldList, fieldsOf } from "./field-list.ts";
import { i32ArrayAttr, type Presence, type PropertyKind } from "./property-kinds.ts";
import type { Trait } from "./traits.ts";
import { anyType, type TypeRule } from "./type-rules.ts";
import { makeViewClass, type ViewClass } from "./view-class.ts";

/** A named group of operands or results. */
export type ValueField = Field<TypeRule<Type, Arity>>;
/** A property; its position is its slot in `Operation.properties`. */
export type PropertyField = Field<PropertyKind<unknown, Presence>>;

/** The property that divides the operands, for an op with more than one optional or variadic group. */
export const SEGMENT_SIZES = "operandSegmentSizes";
/** The property that divides the results, for an op with `sizedResultGroups`. */
export const RESULT_SEGMENT_SIZES = "resultSegmentSizes";

/** The parts of an op as flat lists, as the generic form has them. */
export interface OperationState {
  readonly operands?: readonly Value[];
  readonly resultTypes?: readonly Type[];
  /** The properties, with the sizes of any groups, and the discardable attributes. */
  readonly attributes?: DictionaryAttr;
  readonly regions?: readonly Region[];
  readonly successors?: readonly Block[];
}

const UNREGISTERED: Declaration = {
  operands: { operands: variadic(anyType) },
  results: { results: variadic(anyType) },
  regions: { regions: variadic(anyRegion) },
  successors: { successors: variadic(successor) },
};

/** A property of `op` as a plain value. */
export function propertyValue(op: Operation, { position, rule }: PropertyField): unknown {
  const attribute = op.properties[position];
  return attribute ? rule.decode(attribute) : rule.defaultValue;
}

let opInfoCount = 0;

/** Says why a property cannot be `attribute`, or absent, if it cannot. */
export function checkProperty({ name, rule }: PropertyField, attribute: Attribute | undefined): string | undefined {
  if (!attribute) return rule.arity === "single" ? `needs the attribute '${name}'` : undefined;
  const fits = rule.decode(attribute) !== undefined;
  return fits ? undefined : `needs '${name}' to be ${rule.description}, but it is ${attribute}`;
}

/** What all ops of one name share. `defineOp` gives a subclass that also knows the static types. */
export class OpInfo {
  /** Counts up from zero, so it can index a side table. */
  readonly id: number = opInfoCount++;
  readonly declaration: Declaration;
  /** @deprecated For use inside the package only: use `declaration`. */
  readonly hooks: Hooks;
  /** An op that is not registered keeps whatever stood in its `<...>` as its only property. */
  readonly isRegistered: boolean;
  readonly traits: Trait;
  readonly operands: FieldList<TypeRule<Type, Arity>>;
  readonly results: FieldList<TypeRule<Type, Arity>>;
  readonly regions: FieldList<RegionRule>;
  readonly successors: FieldList<SuccessorRule>;
  readonly properties: readonly PropertyField[];
  /**
   * The slot of `SEGMENT_SIZES`, or -1.
   * @deprecated For use inside the package only: use `segments`.
   */
  readonly segmentSlot: number;
  /** Set by `defineDialect`, as is `folder`. */
  dialect: Dialect | undefined = undefined;
  folder: Folder | undefined = undefined;
  /**
   * Set by `syntaxOf`.
   * @deprecated For use inside the package only.
   */
  syntax: OpSyntax | undefined = undefined;
  private propertyNames: readonly string[] | undefined = undefined;
  private viewClass: ViewClass | undefined = undefined;

  constructor(
    readonly name: string,
    declaration: Declaration | undefined,
  ) {
    this.declaration = declaration ?? UNREGISTERED;
    this.hooks = hooksOf(this.declaration);
    this.isRegistered = declaration !== undefined;
    this.traits = this.declaration.traits ?? 0;
    this.operands = FieldList.of(this.declaration.operands);
    this.results = FieldList.of(this.declaration.results);
    this.regions = FieldList.of(this.declaration.regions);
    this.successors = FieldList.of(this.declaration.successors);
    const properties: PropertyField[] = fieldsOf(declaration?.properties);
    if (this.operands.flexibleCount > 1 && !declaration?.equalOperandGroups)
      properties.push({ name: SEGMENT_SIZES, position: properties.length, rule: i32ArrayAttr });
    if (this.hooks.sizedResultGroups)
      properties.push({ name: RESULT_SEGMENT_SIZES, position: properties.length, rule: i32ArrayAttr });
    this.properties = properties;
    this.segmentSlot = properties.findIndex((field) => field.name === SEGMENT_SIZES);
  }

  /** The parts of `op`, which must have this name, under their names. */
  view(op: Operation): View<Signature> {
    return new (this.viewClass ??= makeViewClass(this))(op);
  }

  /** Makes an op, in no block, from flat lists. It serves where the kind of op is not known statically. */
  buildGeneric(context: Context, loc: Location, state: OperationState): Operation {
    const { operands = NONE, resultTypes = NONE, attributes = context.emptyDictionary, regions, successors } = state;
    const properties = [...this.defaultProperties(context)];
    const discardable = this.extractProperties(attributes, properties, true);
    return new Operation(this, loc, operands, resultTypes, properties, discardable, regions, successors);
  }

  /** The names of the inherent attributes, in the order of the declaration. */
  get attributeNames(): string[] {
    return this.properties.map(({ name }) => name);
  }

  /** Says which of these entries could not be the property of its name, if any. */
  verifyInherentAttributes(attributes: DictionaryAttr): string | undefined {
    for (const field of this.properties) {
      const attribute = attributes.get(field.name);
      const fault = attribute && checkProperty(field, attribute);
      if (fault) return fault;
    }
    return undefined;
  }

  /** Where the property of this name is stored, or -1. */
  propertySlot(name: string): number {
    return (this.propertyNames ??= this.attributeNames).indexOf(name);
  }

  /** The properties of an op that was given none. */
  defaultProperties(context: Context): Properties {
    if (this.properties.length === 0) return NONE;
    return (context.defaultProperties[this.id] ??= this.encodeDefaults(context));
  }

  private encodeDefaults(context: Context): Properties {
    return this.properties.map(({ rule }) =>
      rule.storesDefault ? rule.encode(rule.defaultValue, context) : undefined,
    );
  }

  /** Whether a property is absent or has its default value. */
  isAtDefault(op: Operation, slot: number): boolean {
    const attribute = op.properties[slot];
    const { rule } = this.properties[slot];
    if (!attribute || rule.arity !== "defaulted") return !attribute;
    return rule.storesDefault
      ? attribute === this.defaultProperties(op.context)[slot]
      : rule.decode(attribute) === rule.defaultValue;
  }

  /** The properties that `op` has, sorted by name. */
  inherentAttributes(op: Operation): NamedAttribute[] {
    const entry = ({ name, position }: PropertyField): NamedAttribute[] => {
      const value = op.properties[position];
      return value ? [[name, value]] : [];
    };
    return this.properties.flatMap(entry).sort(byName);
  }

  /** The properties of `op` as the generic form shows them, if it has any. */
  propertiesAsAttribute(op: Operation): Attribute | undefined {
    if (!this.isRegistered) return op.properties[0];
    const entries = this.inherentAttributes(op);
    return entries.length > 0 ? DictionaryAttr.get(op.context, entries) : undefined;
  }

  /** The reverse of `propertiesAsAttribute`. Says what is wrong, and then leaves `op` as it is, if anything is. */
  setPropertiesFromAttribute(op: Operation, attribute: Attribute = op.context.emptyDictionary): string | undefined {
    const properties = this.isRegistered ? [...this.defaultProperties(op.context)] : [attribute];
    if (this.isRegistered) {
      if (!(attribute instanceof DictionaryAttr)) return `needs a dictionary of properties, not ${attribute}`;
      const [unknown] = this.extractProperties(attribute, properties, true).entries;
      if (unknown) return `has no property '${unknown[0]}'`;
    }
    const fault = this.properties.map((field) => checkProperty(field, properties[field.position])).find(Boolean);
    if (!fault) op.properties = properties;
    return fault;
  }

  /** A hash that is equal for ops with equal properties. */
  hashProperties(op: Operation): number {
    return hashKey(op.properties);
  }

  /** Moves the entries that are named like properties into `properties`, and gives the rest. */
  extractProperties(
    attributes: DictionaryAttr,
    properties: (Attribute | undefined)[],
    withNative = false,
  ): DictionaryAttr {
    const rest = attributes.entries.filter(([name, value]) => {
      const slot = this.propertySlot(name === "operand_segment_sizes" ? SEGMENT_SIZES : name);
      if (slot < 0 || (this.properties[slot].rule.isNative && !withNative)) return true;
      properties[slot] = value;
      return false;
    });
    return rest.length === attributes.entries.length ? attributes : DictionaryAttr.get(attributes.context, rest);
  }

  /** The size of each operand group, for an op that stores them. */
  segments(op: Operation): readonly number[] | undefined {
    if (this.segmentSlot < 0) return undefined;
    const sizes = op.properties[this.segmentSlot];
    return sizes instanceof DenseArrayAttr ? sizes.numbers : undefined;
  }

  /** The size of each result group, for an op that stores them. */
  resultSegments(op: Operation): readonly number[] | undefined {
    if (!this.hooks.sizedResultGroups) return undefined;
    const sizes = op.getAttribute(RESULT_SEGMENT_SIZES);
    return sizes instanceof DenseArrayAttr ? sizes.numbers : undefined;
  }

  /** The results of one group. */
  resultGroup(op: Operation, field: ValueField): Value[] {
    return this.results.slice(field, op.results, this.resultSegments(op));
  }

  /** The operands of one group. */
  operandGroup(op: Operation, field: ValueField): Value[] {
    const total = op.operandCount;
    const segments = this.segments(op);
    const start = this.operands.start(field, total, segments);
    const end = Math.min(start + this.operands.size(field, total, segments), total);
    const values: Value[] = new Array(Math.max(Math.ceil(end - start), 0));
    for (let i = 0; i < values.length; i++) values[i] = op.operand(start + i);
    return values;
  }

  /** Replaces the operands of one group, whose number may change. */
  setOperandGroup(op: Operation, field: ValueField, values: readonly Value[]): void {
    const segments = this.segments(op);
    const start = this.operands.start(field, op.operandUses.length, segments);
    const size = this.operands.size(field, op.operandUses.length, segments);
    if (size === values.length) {
      for (const [i, value] of values.entries()) op.operandUses[start + i].set(value);
      return;
    }
    op.setOperands(op.operands.toSpliced(start, size, ...values));
    if (segments)
      op.setAttribute(SEGMENT_SIZES, i32ArrayAttr.encode(segments.with(field.position, values.length), op.context));
  }

  /** The operands or results that go by `name`. */
  valuesNamed(op: Operation, name: string): Value[] {
    const operand = this.operands.find(name);
    if (operand) return this.operandGroup(op, operand);
    const result = this.results.find(name);
    if (result) return this.resultGroup(op, result);
    throw new Error(`'${this.name}' has no operand or result named '${name}'`);
  }
}
