import { DenseArrayAttr, DenseElementsAttr, denseScalarType } from "../builtin/dense.ts";
import { DenseStringsAttr } from "../builtin/dense-strings.ts";
import type { ElementsAttr } from "../builtin/elements.ts";
import { DenseResourceAttr } from "../builtin/resources.ts";
import { ShapedType, TensorType } from "../builtin/shaped-types.ts";
import { SparseElementsAttr } from "../builtin/sparse.ts";
import { ComplexType } from "../builtin/types.ts";
import { denseArrayElement } from "../builtin/well-formed.ts";
import { sameElements } from "../lists.ts";
import type { Type } from "../type.ts";
import type { AttributeParser } from "./attribute-parser.ts";
import { type Literal, parseLiteral, scalarFromLiteral } from "./parse-number.ts";
import { hexToBytes } from "./strings.ts";

/** The inside of `array<i32: 1, 2>`. */
export function parseDenseArray(parser: AttributeParser): DenseArrayAttr {
  const type = parser.typeThatIs(denseArrayElement);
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
  private readonly strings: string[] = [];
  /** Empty for a splat, and absent for no elements at all. */
  readonly shape: readonly number[] | undefined = undefined;

  constructor(private readonly parser: AttributeParser) {
    this.start = parser.offset;
    if (!parser.at(">")) this.shape = this.parseNest();
  }

  private parseNest(): number[] {
    const { parser } = this;
    if (!parser.at("[")) {
      const scalar = (): number => this.scalars.push(parseLiteral(parser));
      if (parser.at('"')) this.strings.push(parser.string());
      else if (!parser.at("(")) scalar();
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

  private checkShape(type: ShapedType): void {
    const { parser, shape, start } = this;
    const fits = shape ? shape.length === 0 || sameElements(shape, type.shape) : type.elementCount === 0;
    if (!fits)
      parser.fail(`these elements have the shape [${(shape ?? [0]).join(", ")}], which is not that of ${type}`, start);
  }

  /** Numbers, or strings if the elements of `type` are not numbers. */
  toElements(type: ShapedType): DenseElementsAttr | DenseStringsAttr {
    if (denseScalarType(type.elementType) || this.scalars.length > 0) return this.toAttribute(type);
    this.checkShape(type);
    return DenseStringsAttr.get(type, this.strings);
  }

  toAttribute(type: ShapedType): DenseElementsAttr {
    const { parser, shape, strings, start } = this;
    const scalarType =
      denseScalarType(type.elementType) ?? parser.fail(`a number cannot be an element of ${type}`, start);
    if (shape?.length === 0 && strings.length === 1) {
      const bytes = hexToBytes(strings[0]) ?? parser.fail('expected hexadecimal data, such as "0x0AFF"', start);
      return (
        DenseElementsAttr.fromPackedBytes(type, bytes) ??
        parser.fail(`${bytes.length} bytes do not fill ${type}`, start)
      );
    }
    this.checkShape(type);
    if (
      strings.length > 0 ||
      this.scalars.length !== this.elementCount * (type.elementType instanceof ComplexType ? 2 : 1)
    ) {
      parser.fail(`these elements are not of type ${type.elementType}`, start);
    }
    return DenseElementsAttr.fromBits(
      type,
      this.scalars.map((literal) => scalarFromLiteral(parser, literal, scalarType)),
    );
  }
}

/** The `: type` of the elements attribute at `start`, unless it is given. */
function parseElementsType(parser: AttributeParser, given: Type | undefined, start: number): ShapedType {
  const type = given ?? parser.colonType();
  return type instanceof ShapedType && type.hasStaticShape
    ? type
    : parser.fail(`elements need a type with a static shape, not ${type}`, start);
}

/** What follows `dense`. */
export function parseDenseElements(parser: AttributeParser, type: Type | undefined): ElementsAttr {
  const start = parser.offset;
  return parser.enclosed("<>", () => new ElementsLiteral(parser)).toElements(parseElementsType(parser, type, start));
}

/** What follows `sparse`. */
export function parseSparseElements(parser: AttributeParser, given: Type | undefined): ElementsAttr {
  const start = parser.offset;
  const [indices, values] = parser.enclosed("<>", () => {
    const first = new ElementsLiteral(parser);
    if (first.shape) parser.expect(",");
    return [first, new ElementsLiteral(parser)];
  });
  const type = parseElementsType(parser, given, start);
  const indexShape = indices.shape?.length ? indices.shape : [indices.shape ? 1 : 0, type.rank];
  const valueShape = values.shape?.length ? values.shape : [indexShape[0]];
  const sparse = SparseElementsAttr.checked(
    type,
    indices.toAttribute(TensorType.get(indexShape, parser.context.i64)),
    values.toElements(TensorType.get(valueShape, type.elementType)),
  );
  return typeof sparse === "string" ? parser.fail(sparse, start) : sparse;
}

/** What follows `dense_resource`. */
export function parseDenseResource(parser: AttributeParser, given: Type | undefined): ElementsAttr {
  const name = parser.enclosed("<>", () => parser.keywordOrString("the name of a resource"));
  const start = parser.offset;
  const type = given ?? parser.colonType();
  return type instanceof ShapedType
    ? DenseResourceAttr.get(type, parser.resource(name))
    : parser.fail(`elements need a type with a shape, not ${type}`, start);
}
