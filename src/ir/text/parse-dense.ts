import { DenseArrayAttr, DenseElementsAttr, denseScalarType } from "../builtin/dense.ts";
import { ShapedType } from "../builtin/shaped-types.ts";
import { ComplexType, FloatType, IntegerType } from "../builtin/types.ts";
import type { Type } from "../type.ts";
import { sameElements } from "../value.ts";
import type { AttributeParser } from "./attribute-parser.ts";
import { type Literal, parseLiteral, scalarFromLiteral } from "./parse-number.ts";
import { hexToBytes } from "./strings.ts";

/** The inside of `array<i32: 1, 2>`. */
export function parseDenseArray(parser: AttributeParser): DenseArrayAttr {
  const test = (type: Type): type is IntegerType | FloatType =>
    (type instanceof IntegerType || type instanceof FloatType) && (type.width === 1 || type.width % 8 === 0);
  const type = parser.typeThatIs({ description: "i1, or an integer or float of whole bytes", test });
  const values = parser.accept(":")
    ? parser.commaSeparated(() => scalarFromLiteral(parser, parseLiteral(parser), type))
    : [];
  return DenseArrayAttr.get(type, values);
}

/** Elements as they were written, before their type is known. */
export class ElementsLiteral {
  private readonly scalars: Literal[] = [];
  private readonly start: number;
  private elementCount = 0;
  private hex: string | undefined = undefined;
  /** Empty for a splat, and absent for no elements at all. */
  readonly shape: readonly number[] | undefined = undefined;

  constructor(private readonly parser: AttributeParser) {
    this.start = parser.offset;
    if (parser.at('"')) this.hex = parser.string();
    else if (!parser.at(">")) this.shape = this.parseNest();
  }

  private parseNest(): number[] {
    const { parser } = this;
    if (!parser.at("[")) {
      const scalar = (): number => this.scalars.push(parseLiteral(parser));
      if (!parser.at("(")) scalar();
      else if (parser.list("()", scalar).length !== 2)
        parser.fail("a complex element has two parts", parser.previousEnd - 1);
      this.elementCount++;
      return [];
    }
    let inner: number[] | undefined;
    const { length } = parser.list("[]", () => {
      const start = parser.offset;
      const shape = parser.nested(() => this.parseNest());
      if (!sameElements(shape, (inner ??= shape)))
        parser.fail("this element's shape differs from that of the ones before it", start);
    });
    return [length, ...(inner ?? [])];
  }

  toAttribute(type: ShapedType): DenseElementsAttr {
    const { parser, shape, start } = this;
    const scalarType =
      denseScalarType(type.elementType) ?? parser.fail(`${type.elementType} cannot be a dense element`, start);
    if (this.hex !== undefined) {
      const bytes = hexToBytes(this.hex) ?? parser.fail('expected hexadecimal data, such as "0x0AFF"', start);
      return (
        DenseElementsAttr.fromPackedBytes(type, bytes) ??
        parser.fail(`${bytes.length} bytes do not fill ${type}`, start)
      );
    }
    const fits = shape ? shape.length === 0 || sameElements(shape, type.shape) : type.elementCount === 0;
    if (!fits)
      parser.fail(`these elements have the shape [${(shape ?? [0]).join(", ")}], which is not that of ${type}`, start);
    if (this.scalars.length !== this.elementCount * (type.elementType instanceof ComplexType ? 2 : 1)) {
      parser.fail(`these elements are not of type ${type.elementType}`, start);
    }
    return DenseElementsAttr.fromBits(
      type,
      this.scalars.map((literal) => scalarFromLiteral(parser, literal, scalarType)),
    );
  }
}

/** The `: type` of an elements attribute, unless it is given. */
export function parseElementsType(parser: AttributeParser, given: Type | undefined): ShapedType {
  const start = parser.offset;
  const type = given ?? parser.colonType();
  return type instanceof ShapedType && type.hasStaticShape
    ? type
    : parser.fail(`elements need a type with a static shape, not ${type}`, start);
}

/** What follows `dense`. */
export function parseDenseElements(parser: AttributeParser, type: Type | undefined): DenseElementsAttr {
  return parser.enclosed("<>", () => new ElementsLiteral(parser)).toAttribute(parseElementsType(parser, type));
}
