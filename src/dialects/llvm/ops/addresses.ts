import {
  anyType,
  type Builder,
  type Directive,
  defineOp,
  i32ArrayAttr,
  integerEnumAttr,
  type OpParser,
  type OpPrinter,
  Trait,
  type Type,
  typeAttr,
  type Value,
  type ValueName,
  VectorType,
  variadic,
  withDefault,
} from "../../../ir/index.ts";
import { GEPNoWrapFlags } from "../enums.ts";
import { integers, pointers } from "../type-rules.ts";
import { LLVMArrayType, LLVMStructType } from "../types.ts";

/** Stands in `rawConstantIndices` for the next of `dynamicIndices`. */
const DYNAMIC_INDEX = -(2 ** 31);

/** A constant index, or a value. */
export type GEPIndex = number | Value;

/** Whether `llvm.getelementptr` can hold `index` as a constant, for which it has 29 bits. */
export function fitsGEPConstant(index: number | bigint): boolean {
  return index >= -(2 ** 28) && index < 2 ** 28;
}

/** Sorts indices into the two lists that the op stores. */
export function splitGEPIndices<V extends object>(
  indices: readonly (number | V)[],
): { dynamicIndices: V[]; rawConstantIndices: number[] } {
  return {
    dynamicIndices: indices.filter((index) => typeof index !== "number"),
    rawConstantIndices: indices.map((index) => (typeof index === "number" ? index : DYNAMIC_INDEX)),
  };
}

/** The indices of an `llvm.getelementptr`, in order. */
export function gepIndices(gep: {
  dynamicIndices: readonly Value[];
  rawConstantIndices: readonly number[];
}): GEPIndex[] {
  const { dynamicIndices } = gep;
  let next = 0;
  return gep.rawConstantIndices.map((index) => (index === DYNAMIC_INDEX ? dynamicIndices[next++] : index));
}

const Indices: Directive = {
  parse(parser: OpParser): readonly unknown[] {
    const index = (): number | ValueName => {
      if (parser.at("%")) return parser.operand();
      const start = parser.offset;
      const value = parser.integer();
      return Math.abs(value) < 2 ** 31 ? value : parser.fail("this index needs more than 32 bits: use a value", start);
    };
    const { dynamicIndices, rawConstantIndices } = splitGEPIndices(parser.at("]") ? [] : parser.commaSeparated(index));
    return [dynamicIndices, rawConstantIndices];
  },
  print: (printer: OpPrinter, dynamicIndices: readonly Value[], rawConstantIndices: readonly number[]): void =>
    printer.print`${gepIndices({ dynamicIndices, rawConstantIndices })}`,
};

/** The first index steps over whole elements; each of the others goes one level into the element. */
function checkPath(element: Type, indices: readonly GEPIndex[]): string | undefined {
  let type = element;
  for (let i = 1; i < indices.length; i++) {
    const index = indices[i];
    if (type instanceof LLVMArrayType || type instanceof VectorType) type = type.elementType;
    else if (!(type instanceof LLVMStructType)) return `has index #${i} go into ${type}, which has no members`;
    else if (typeof index !== "number") return `needs index #${i} to be a constant, because it goes into a struct`;
    else if (index >= 0 && index < type.body.length) type = type.body[index];
    else return `has index #${i} name member ${index}, which is not in ${type}`;
  }
  return undefined;
}

export const GEPOp = defineOp("llvm.getelementptr", {
  summary: "Computes the address of an element, or of a member inside one, without touching memory.",
  operands: { base: pointers, dynamicIndices: variadic(integers) },
  results: { res: pointers },
  properties: {
    rawConstantIndices: i32ArrayAttr,
    elem_type: typeAttr(anyType),
    noWrapFlags: withDefault({ ...integerEnumAttr(GEPNoWrapFlags, 32), isNative: true }, []),
  },
  traits: Trait.Pure,
  format:
    "($noWrapFlags^)? $base `[` custom<Indices>($dynamicIndices, $rawConstantIndices) `]` attr-dict `:` functional-type(operands, results) `,` $elem_type",
  directives: { Indices },
  verifySignature(gep) {
    const { rawConstantIndices, dynamicIndices, noWrapFlags } = gep;
    const gaps = rawConstantIndices.filter((index) => index === DYNAMIC_INDEX).length;
    if (gaps !== dynamicIndices.length) return `has room for ${gaps} dynamic indices, but has ${dynamicIndices.length}`;
    if (noWrapFlags.length === 1 && noWrapFlags[0] === "inbounds_flag") return "needs 'inbounds' for 'inbounds_flag'";
    return checkPath(gep.elem_type, gepIndices(gep));
  },
});

/** Builds `&base[indices[0]].indices[1]...`. A vector among the indices gives a vector of pointers. */
export function buildGEP(
  builder: Builder,
  elementType: Type,
  base: Value,
  indices: readonly GEPIndex[],
  noWrapFlags?: GEPNoWrapFlags,
): Value {
  const { dynamicIndices, rawConstantIndices } = splitGEPIndices(indices);
  const lanes = base.is(VectorType) ? undefined : dynamicIndices.find((index) => index.is(VectorType));
  const res = lanes ? lanes.type.with({ elementType: base.type }) : base.type;
  return builder.value(GEPOp, { base, dynamicIndices, rawConstantIndices, elem_type: elementType, noWrapFlags, res });
}
