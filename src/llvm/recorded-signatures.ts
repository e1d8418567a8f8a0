// Signatures travel inside an LLVM module, so that it can be linked with others and still be called with memrefs:
//   define void @fill(ptr, ptr, i64) "memref-llvm.signature"="[\22exported\22, {}, [[memref<f32>, {}, \22x\22]], []]"
import type llvm from "llvm-bindings";
import { LLVMPointerType } from "../dialects/llvm/index.ts";
import {
  ArrayAttr,
  type Attribute,
  type Context,
  DictionaryAttr,
  IntegerType,
  parseAttribute,
  StringAttr,
  type Type,
  TypeAttr,
  UNKNOWN_LOCATION,
} from "../ir/index.ts";
import { AttributePosition } from "./addon.ts";
import { loadBindings } from "./bindings.ts";
import { NativeError } from "./installation.ts";
import type { FunctionInfo, Parameter, Role } from "./signature.ts";

const ATTRIBUTE = "memref-llvm.signature";
const ROLES: readonly Role[] = ["exported", "internal", "imported"];

/** A function's role and signature, as the text of an attribute. */
export function encodeSignature({ role, signature }: FunctionInfo): string {
  const { context } = signature.attributes;
  const list = (...elements: Attribute[]): Attribute => ArrayAttr.get(context, elements);
  const parameter = ({ type, attributes, name, tensorType }: Parameter): Attribute =>
    list(
      TypeAttr.get(type),
      attributes,
      name === undefined ? context.unit : StringAttr.get(context, name),
      ...(tensorType ? [TypeAttr.get(tensorType)] : []),
    );
  return list(
    StringAttr.get(context, role),
    signature.attributes,
    list(...signature.arguments.map(parameter)),
    list(...signature.results.map(parameter)),
  ).toString();
}

/** The opposite of `encodeSignature`. */
export function decodeSignature(name: string, record: string, context: Context): FunctionInfo {
  const damaged = (): never => {
    throw new NativeError(`the "${ATTRIBUTE}" attribute of '${name}' is not one that this package wrote`);
  };
  const items = (list: Attribute): readonly Attribute[] => (list instanceof ArrayAttr ? list.elements : damaged());
  const dictionary = (value: Attribute): DictionaryAttr => (value instanceof DictionaryAttr ? value : damaged());
  const text = (value: Attribute): string | undefined => (value instanceof StringAttr ? value.value : undefined);
  const parameter = (entry: Attribute): Parameter => {
    const [type, attributes, name, tensor] = items(entry);
    return {
      type: type instanceof TypeAttr ? type.value : damaged(),
      attributes: dictionary(attributes),
      name: text(name),
      ...(tensor instanceof TypeAttr && { tensorType: tensor.value }),
    };
  };
  const [role, attributes, inputs, results] = items(parseAttribute(context, record));
  return {
    signature: {
      name,
      arguments: items(inputs).map(parameter),
      results: items(results).map(parameter),
      attributes: dictionary(attributes),
    },
    role: ROLES.find((each) => each === text(role)) ?? damaged(),
    loc: UNKNOWN_LOCATION,
  };
}

/** `none` stands for all that is not a scalar. */
function mlirType(type: llvm.Type, context: Context): Type {
  const ids = loadBindings().llvm.Type.TypeID;
  const id = type.getTypeID();
  if (id === ids.IntegerTyID) return IntegerType.get(context, loadBindings().addon.integerWidth(type));
  const scalars = {
    [ids.HalfTyID]: context.f16,
    [ids.BFloatTyID]: context.bf16,
    [ids.FloatTyID]: context.f32,
    [ids.DoubleTyID]: context.f64,
    [ids.PointerTyID]: LLVMPointerType.get(context),
  };
  return scalars[id] ?? context.none;
}

/** For a function that was made with `IRBuilder`. */
function infer(name: string, func: llvm.Function, context: Context): FunctionInfo {
  const { addon } = loadBindings();
  const attributes = context.emptyDictionary;
  const parameter = (type: llvm.Type): Parameter => ({ type: mlirType(type, context), attributes, name: undefined });
  const inputs = Array.from({ length: func.arg_size() }, (_, i) => parameter(func.getArg(i).getType()));
  const results = func.getReturnType().isVoidTy() ? [] : [parameter(func.getReturnType())];
  const role = addon.isDeclaration(func) ? "imported" : addon.isLocal(func) ? "internal" : "exported";
  return { signature: { name, arguments: inputs, results, attributes }, role, loc: UNKNOWN_LOCATION };
}

/** Writes each function's signature into the module. */
export function recordSignatures(module: llvm.Module, functions: readonly FunctionInfo[]): void {
  const { addon } = loadBindings();
  for (const info of functions) {
    const func = module.getFunction(info.signature.name);
    if (func) addon.addAttribute(func, AttributePosition.function, ATTRIBUTE, encodeSignature(info));
  }
}

/** The module's functions: as `recordSignatures` wrote them, or else as their LLVM types say. */
export function readSignatures(module: llvm.Module, context: Context): FunctionInfo[] {
  const { addon } = loadBindings();
  return addon.functionNames(module).flatMap((name) => {
    const func = module.getFunction(name);
    if (!func) return [];
    const record = addon.stringAttribute(func, ATTRIBUTE);
    return record === undefined ? infer(name, func, context) : decodeSignature(name, record, context);
  });
}
