import { wrapInteger } from "../builtin/attributes.ts";
import { FloatType, type IndexType, IntegerType, type ScalarType } from "../builtin/types.ts";
import type { Scanner } from "./scanner.ts";

/** A number, `true` or `false` whose type is not known yet. */
export interface Literal {
  readonly text: string;
  readonly isNegative: boolean;
  readonly offset: number;
}

/** Reads a number with its sign, before its type is known. */
export function parseLiteral(scanner: Scanner): Literal {
  const { offset } = scanner;
  const isNegative = scanner.accept("-");
  const boolean = isNegative || scanner.atDigit() ? undefined : scanner.acceptOneOf(["true", "false"]);
  return { text: boolean ?? scanner.numberLiteral(), isNegative, offset };
}

const isBoolean = (text: string): boolean => text === "true" || text === "false";

/** A signless integer may be written signed or unsigned. */
export function integerFromLiteral(scanner: Scanner, literal: Literal, type: IntegerType | IndexType): bigint {
  const { text, isNegative, offset } = literal;
  if (isBoolean(text) && type.width === 1) return wrapInteger(type, text === "true" ? 1n : 0n);
  if (isBoolean(text) || text.includes("."))
    scanner.fail(`${text} is not an integer, so it cannot have the type ${type}`, offset);
  const value = isNegative ? -BigInt(text) : BigInt(text);
  const wrapped = wrapInteger(type, value);
  const fits =
    wrapped === value ||
    (type instanceof IntegerType && type.isSignless && BigInt.asUintN(type.width, value) === value);
  return fits ? wrapped : scanner.fail(`this number does not fit in ${type}`, offset);
}

function floatFromLiteral(scanner: Scanner, { text, isNegative, offset }: Literal, type: FloatType): bigint {
  if (text.includes(".")) return type.layout.fromNumber(isNegative ? -Number(text) : Number(text));
  if (isBoolean(text)) scanner.fail(`${text} cannot have the type ${type}`, offset);
  if (!text.startsWith("0x")) scanner.fail(`a value of type ${type} needs a decimal point, as in ${text}.0`, offset);
  if (isNegative) scanner.fail("a float that is given by its bits cannot have a sign", offset);
  return BigInt(text) >> BigInt(type.width) ? scanner.fail(`these bits do not fit in ${type}`, offset) : BigInt(text);
}

/** The value of an integer, or the bits of a float. */
export function scalarFromLiteral(scanner: Scanner, literal: Literal, type: ScalarType): bigint {
  return type instanceof FloatType
    ? floatFromLiteral(scanner, literal, type)
    : integerFromLiteral(scanner, literal, type);
}
