import { type Operation, withProperty } from "../operation.ts";
import type { Value } from "../value.ts";
import type { OpInfo, PropertyField, ValueField } from "./op-info.ts";
import { encodeProperty } from "./property-kinds.ts";

interface OpView {
  readonly op: Operation;
}

/** Wraps an op in accessors for its named parts. */
export type ViewClass = new (op: Operation) => OpView;

type Accessor = PropertyDescriptor & ThisType<OpView>;

function operandAccessor(info: OpInfo, field: ValueField): Accessor {
  const { position } = field;
  function set(this: OpView, values: Value | Value[] | undefined): void {
    info.setOperandGroup(this.op, field, [values ?? []].flat());
  }
  function getFixed(this: OpView): Value {
    return this.op.operand(position);
  }
  function getGroup(this: OpView): Value | Value[] | undefined {
    const group = info.operandGroup(this.op, field);
    return field.rule.arity === "variadic" ? group : group[0];
  }
  return { get: info.operands.isFixed(field) ? getFixed : getGroup, set };
}

function resultAccessor(info: OpInfo, field: ValueField): Accessor {
  const { position } = field;
  function getFixed(this: OpView): Value {
    return this.op.result(position);
  }
  function getGroup(this: OpView): Value | Value[] | undefined {
    return info.results.select(field, this.op.results, info.resultSegments(this.op));
  }
  return { get: info.results.isFixed(field) ? getFixed : getGroup };
}

function propertyAccessor({ position, rule }: PropertyField): Accessor {
  return {
    get(): unknown {
      const attribute = this.op.properties[position];
      return attribute ? rule.decode(attribute) : rule.defaultValue;
    },
    set(value: unknown): void {
      const { op } = this;
      op.properties = withProperty(
        op.properties,
        position,
        value === undefined ? undefined : encodeProperty(rule, value, op.context),
      );
    },
  };
}

/** Makes the class behind `View`. A view holds nothing but its op, so it is cheap to make and never stale. */
export function makeViewClass(info: OpInfo): ViewClass {
  class View implements OpView {
    constructor(readonly op: Operation) {}
  }
  const define = (name: string, accessor: Accessor): void => {
    if (name === "op" || Object.hasOwn(View.prototype, name))
      throw new Error(`'${info.name}' cannot have a part named '${name}'`);
    Object.defineProperty(View.prototype, name, accessor);
  };
  const defineGetter = (name: string, get: (op: Operation) => unknown): void =>
    define(name, {
      get(): unknown {
        return get(this.op);
      },
    });

  const { operands, properties, results, regions, successors } = info;
  for (const field of operands.fields) define(field.name, operandAccessor(info, field));
  for (const field of properties) define(field.name, propertyAccessor(field));
  for (const field of results.fields) define(field.name, resultAccessor(info, field));
  for (const field of regions.fields) defineGetter(field.name, (op) => regions.select(field, op.regions));
  for (const field of successors.fields) defineGetter(field.name, (op) => successors.select(field, op.successors));
  return View;
}
