import {
  anyType,
  type Directive,
  defineOp,
  integerEnumAttr,
  type OpParser,
  type OpPrinter,
  sameAs,
  type Type,
} from "../../ir/index.ts";
import { CmpFPredicate, CmpIPredicate, FASTMATH_FORMAT, fastmath } from "./attributes.ts";
import { binaryFormat, binaryParts, ELEMENTWISE } from "./families.ts";
import { boolLike, boolsFor, boolsShapedLike, floatLike, integerLike } from "./type-rules.ts";

export const CmpIOp = defineOp("arith.cmpi", {
  summary: "Compares two integers.",
  operands: binaryParts(integerLike).operands,
  results: { result: boolsShapedLike("lhs") },
  properties: { predicate: integerEnumAttr(CmpIPredicate) },
  traits: ELEMENTWISE,
  format: `$predicate \`,\` ${binaryFormat()}`,
});

export const CmpFOp = defineOp("arith.cmpf", {
  summary: "Compares two floats.",
  operands: binaryParts(floatLike).operands,
  results: { result: boolsShapedLike("lhs") },
  properties: { predicate: integerEnumAttr(CmpFPredicate), fastmath },
  traits: ELEMENTWISE,
  format: `$predicate \`,\` ${binaryFormat(FASTMATH_FORMAT)}`,
});

/** The type of the values, after that of the condition unless that is `i1`. */
const SelectTypes: Directive = {
  parse(parser: OpParser): readonly (readonly Type[])[] {
    const first = parser.type();
    return parser.accept(",") ? [[first], [parser.type()]] : [[parser.context.i1], [first]];
  },
  print(printer: OpPrinter, [condition]: readonly Type[], [value]: readonly Type[]): void {
    if (condition !== condition.context.i1) printer.print`${condition}, `;
    printer.print`${value}`;
  },
};

export const SelectOp = defineOp("arith.select", {
  summary: "Chooses one of two values, as a whole or element by element.",
  operands: { condition: boolLike, true_value: anyType, false_value: sameAs("true_value") },
  results: { result: sameAs("true_value") },
  traits: ELEMENTWISE,
  format:
    "$condition `,` $true_value `,` $false_value attr-dict `:` custom<SelectTypes>(type($condition), type($true_value))",
  directives: { SelectTypes },
  verifySignature: ({ op, condition, result }) =>
    condition.type === op.context.i1 || condition.type === boolsFor(result.type)
      ? undefined
      : `needs an i1, or one for each element, to choose a ${result.type}, but has ${condition.type}`,
});
