// MLIR's types as a manifest has them. This decides which types JavaScript has a form for.

import { placeOf } from "../dialects/checked/index.ts";
import { LLVMPointerType } from "../dialects/llvm/index.ts";
import type { ElementType, Extent, Named, Parameter, Prototype, ValueType } from "../host/artefact.ts";
import {
  type BaseMemRefType,
  DYNAMIC,
  FloatType,
  IndexType,
  IntegerType,
  isMemRefType,
  MemRefType,
  symbolName,
  type Type,
  VectorType,
} from "../ir/index.ts";
import { encodeSignature } from "./recorded-signatures.ts";
import type { FunctionInfo, NativeSignature, Role } from "./signature.ts";

const FLOATS = ["f16", "bf16", "f32", "f64"] as const;
const ELEMENT_WIDTHS = [1, 8, 16, 32, 64];

function numberType(type: Type): ElementType | undefined {
  if (type instanceof IndexType) return { kind: "index" };
  if (type instanceof IntegerType && type.width > 0 && type.width <= 64)
    return { kind: "integer", width: type.width, signedness: type.signedness };
  const kind = FLOATS.find((name) => type instanceof FloatType && type.name === name);
  return kind && { kind };
}

function extent(value: number): Extent {
  return value === DYNAMIC ? null : value;
}

function memRefType(type: BaseMemRefType): ValueType | undefined {
  const element = numberType(type.elementType);
  if (!element || (element.kind === "integer" && !ELEMENT_WIDTHS.includes(element.width))) return undefined;
  if (!(type instanceof MemRefType)) return { kind: "unranked", element };
  const { strided, layout, shape } = type;
  if (!strided) return undefined;
  const strides = layout && { strides: strided.strides.map(extent) };
  return { kind: "memref", element, shape: shape.map(extent), ...strides, offset: extent(strided.offset) };
}

function valueType(type: Type): ValueType | undefined {
  if (isMemRefType(type)) return memRefType(type);
  if (type instanceof LLVMPointerType) return { kind: "pointer" };
  if (!(type instanceof VectorType)) return numberType(type);
  const lane = valueType(type.elementType);
  return lane && { kind: "vector", lane, laneCount: type.elementCount };
}

function parametersOf(role: string, parameters: NativeSignature["arguments"]): Parameter[] | string {
  const plain: Parameter[] = [];
  for (const [i, parameter] of parameters.entries()) {
    const label = `${role} #${i} (${parameter.name === undefined ? "" : `%${parameter.name}: `}${parameter.tensorType ?? parameter.type})`;
    const type = valueType(parameter.type);
    if (!type) return `JavaScript has no form for its ${label}`;
    plain.push({ type, name: parameter.name, label });
  }
  return plain;
}

/** A function's name, with its spelling for messages. */
export function named(name: string): Named {
  return { name, label: symbolName(name) };
}

/** How JavaScript sees a function, or else the reason why it cannot. */
export function prototypeOf(signature: NativeSignature): Prototype | string {
  if (signature.attributes.get("llvm.bareptr")) return "it takes memrefs as bare pointers";
  const inputs = parametersOf("argument", signature.arguments);
  const results = parametersOf("result", signature.results);
  if (typeof inputs === "string") return inputs;
  return typeof results === "string" ? results : { ...named(signature.name), arguments: inputs, results };
}

/** A `FunctionInfo` as plain data, which can be used where its types' dialects are not known. */
export interface FunctionOutline {
  readonly name: string;
  readonly role: Role;
  readonly place: string;
  readonly prototype: Prototype | string;
  /** As `encodeSignature` gives it, for a public function. */
  readonly signature: string | undefined;
}

/** What an artefact needs to know of a function. */
export function outlineOf(info: FunctionInfo): FunctionOutline {
  const { signature, role, loc } = info;
  const text = role === "exported" ? encodeSignature(info) : undefined;
  return { name: signature.name, role, place: placeOf(loc), prototype: prototypeOf(signature), signature: text };
}
