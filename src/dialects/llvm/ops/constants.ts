import {
  ArrayAttr,
  type Attribute,
  anyAttr,
  ComplexType,
  defineOp,
  denseScalarType,
  ElementsAttr,
  type Explicit,
  FloatAttr,
  FloatType,
  IntegerAttr,
  IntegerType,
  isSignlessInteger,
  type NoFields,
  type OpDefinition,
  type Signature,
  StringAttr,
  SymbolRefAttr,
  stringToBytes,
  Trait,
  type Type,
  VectorType,
} from "../../../ir/index.ts";
import { type MarkerAttribute, PoisonAttr, UndefAttr, ZeroAttr } from "../attributes.ts";
import { llvmType } from "../type-rules.ts";
import { LLVMArrayType, LLVMPointerType, LLVMStructType, memberType } from "../types.ts";

/** What nested arrays and vectors are made of, and how many of those they hold. */
export function flattenType(type: Type): { element: Type; count: number } {
  let [element, count] = [type, 1];
  while (element instanceof LLVMArrayType || element instanceof VectorType) {
    count *= element instanceof VectorType ? element.elementCount : element.length;
    element = element.elementType;
  }
  return { element, count };
}

/** Floats that LLVM lacks are held in integers of their width. */
function holdsScalar(type: Type, scalar: Type): boolean {
  if (scalar instanceof FloatType) return type === scalar || isSignlessInteger(type, scalar.width);
  return type instanceof IntegerType;
}

function holdsElements(type: Type, { type: { elementType, elementCount } }: ElementsAttr): boolean {
  const { element, count } = flattenType(type);
  const scalarType = denseScalarType(elementType);
  const partCount = elementType instanceof ComplexType ? 2 : 1;
  const parts = partCount === 2 && element instanceof LLVMStructType ? element.body : [element];
  return (
    count === elementCount &&
    parts.length === partCount &&
    parts.every((part) => scalarType && holdsScalar(part, scalarType))
  );
}

/** Whether `value` describes a constant of `type`. */
export function isConstantOfType(value: Attribute, type: Type): boolean {
  if (value instanceof IntegerAttr || value instanceof FloatAttr) return holdsScalar(type, value.type);
  if (value instanceof ElementsAttr) return holdsElements(type, value);
  if (value instanceof StringAttr)
    return type === LLVMArrayType.get(type.context.i8, stringToBytes(value.value).length);
  if (value instanceof SymbolRefAttr) return type instanceof LLVMPointerType;
  if (!(value instanceof ArrayAttr)) return ZeroAttr.is(value) || UndefAttr.is(value) || PoisonAttr.is(value);
  const length = type instanceof LLVMStructType ? type.body.length : type instanceof LLVMArrayType && type.length;
  return (
    length === value.elements.length &&
    value.elements.every((element, i) => isConstantOfType(element, memberType(type, i) ?? type))
  );
}

export const ConstantOp = defineOp("llvm.mlir.constant", {
  summary: "Gives a constant number, vector, array or struct.",
  properties: { value: anyAttr },
  results: { res: llvmType },
  traits: Trait.Pure,
  format: "`(` $value `)` attr-dict `:` type($res)",
  constant: ({ value }) => value,
  verifySignature: ({ value, res }) =>
    isConstantOfType(value, res.type) ? undefined : `has a value that does not fit its type, ${res.type}`,
});

function special(
  name: string,
  summary: string,
  value: MarkerAttribute,
): OpDefinition<Signature<NoFields, { res: Explicit }>> {
  return defineOp(`llvm.mlir.${name}`, {
    summary,
    results: { res: llvmType },
    traits: Trait.Pure,
    format: "attr-dict `:` type($res)",
    constant: ({ op }) => value.get(op.context),
  });
}

export const UndefOp = special("undef", "Gives a value whose bits may be anything.", UndefAttr);
export const PoisonOp = special("poison", "Gives a value that must not affect what the program does.", PoisonAttr);
export const ZeroOp = special("zero", "Gives a value whose bits are all zero, such as a null pointer.", ZeroAttr);
