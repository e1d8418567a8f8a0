import {
  type Attribute,
  anyType,
  type Context,
  constantOf,
  type Dialect,
  defineAttribute,
  defineDialect,
  defineOp,
  type FoldResult,
  type Location,
  type Operation,
  propertyKind,
  Trait,
  type Type,
  withDefault,
} from "../../ir/index.ts";

/** `#ub.poison`, the constant that stands for the result of an undefined computation. */
export const PoisonAttr = defineAttribute("ub.poison", { parameters: {} });

/** The poison constant, which is the same for every type. */
export function poisonAttr(context: Context): Attribute {
  return PoisonAttr.get(context, {});
}

/** Whether a value or constant is known to be poison. */
export function isPoison(value: FoldResult | undefined): boolean {
  return value !== undefined && constantOf(value) instanceof PoisonAttr;
}

const poisonProperty = propertyKind<true>({
  description: "#ub.poison",
  decode: (attribute) => (attribute instanceof PoisonAttr ? true : undefined),
  encode: (_, context) => poisonAttr(context),
});

export const PoisonOp = defineOp("ub.poison", {
  summary: "Gives a value that makes whatever depends on it undefined.",
  properties: { value: withDefault(poisonProperty, true) },
  results: { result: anyType },
  traits: Trait.Pure,
  constant: ({ op }) => poisonAttr(op.context),
  parse(parser) {
    const attributes = parser.attrDict();
    const value = parser.at("<") ? parser.enclosed("<>", () => parser.attribute()) : undefined;
    parser.expect(":");
    return { attributes, value, result: parser.type() };
  },
  print({ op, result }, printer) {
    printer.attrDict(op, ["value"]);
    printer.print` : ${result.type}`;
  },
});

export const UnreachableOp = defineOp("ub.unreachable", {
  summary: "Ends a block that the program never reaches.",
  traits: Trait.Terminator,
  format: "attr-dict",
});

/** Makes a `ub.poison`, in no block, if `value` is poison. */
export function materializeConstant(
  value: Attribute,
  result: Type,
  context: Context,
  loc: Location,
): Operation | undefined {
  return value instanceof PoisonAttr ? PoisonOp.build(context, loc, { result }).op : undefined;
}

/** Undefined behaviour. */
export const dialect: Dialect = defineDialect("ub", {
  ops: [PoisonOp, UnreachableOp],
  attributes: [PoisonAttr],
  materializeConstant,
});
