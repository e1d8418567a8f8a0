import {
  type Attribute,
  anyAttr,
  type Directive,
  defineOp,
  flatSymbolRefAttr,
  type MemRefType,
  type OpParser,
  type OpPrinter,
  optional,
  rankedMemRef,
  ShapedType,
  StringAttr,
  sameElements,
  stringAttr,
  symbolName,
  symbolNameAttr,
  TensorType,
  Trait,
  typeAttr,
  UnitAttr,
  unitAttr,
  where,
} from "../../../ir/index.ts";
import { alignmentAttr } from "./rules.ts";

const staticMemRef = where(rankedMemRef, "a memref with a static shape", (type) => type.hasStaticShape);

/** `memref<2xi32> = dense<[1, 2]>`: the elements take their type from the memref's. */
const TypeAndInitialValue: Directive = {
  parse(parser: OpParser): readonly unknown[] {
    const type = parser.typeThatIs(staticMemRef);
    if (!parser.accept("=")) return [type, undefined];
    const tensor = TensorType.get(type.shape, type.elementType);
    return [type, parser.accept("uninitialized") ? parser.context.unit : parser.attribute(tensor)];
  },
  print(printer: OpPrinter, type: MemRefType, value: Attribute | undefined): void {
    printer.print`${type}`;
    if (value)
      printer.print` = ${value instanceof UnitAttr ? "uninitialized" : value.formatWithoutType(printer.formatter)}`;
  },
};

export const GlobalOp = defineOp("memref.global", {
  summary: "Defines a buffer that lives as long as the program or, without an initial value, declares one.",
  properties: {
    sym_name: symbolNameAttr,
    sym_visibility: optional(stringAttr),
    type: typeAttr(staticMemRef),
    initial_value: optional(anyAttr),
    constant: unitAttr,
    alignment: alignmentAttr,
  },
  traits: Trait.Symbol,
  format:
    "($sym_visibility^)? (`constant` $constant^)? $sym_name `:` custom<TypeAndInitialValue>($type, $initial_value) attr-dict",
  directives: { TypeAndInitialValue },
  verify({ type, initial_value: value }) {
    if (!value || value instanceof UnitAttr) return undefined;
    if (value instanceof StringAttr || !(value.type instanceof ShapedType))
      return "needs 'uninitialized' or elements, such as dense<0>, as its initial value";
    const fits = value.type.elementType === type.elementType && sameElements(value.type.shape, type.shape);
    return fits ? undefined : `cannot fill ${type} with the elements of ${value.type}`;
  },
});

export const GetGlobalOp = defineOp("memref.get_global", {
  summary: "Gives the buffer of a global.",
  properties: { name: flatSymbolRefAttr },
  results: { result: staticMemRef },
  traits: Trait.Pure,
  format: "$name `:` type($result) attr-dict",
  verifySymbolUses({ op, name, result }, symbols) {
    const global = GlobalOp.match(symbols.lookup(op, name));
    if (!global) return `names ${symbolName(name)}, which is not a 'memref.global' of this module`;
    return global.type === result.type
      ? undefined
      : `has the type ${result.type}, but ${symbolName(name)} has ${global.type}`;
  },
});
