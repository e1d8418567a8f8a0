// Why `--lower-to-llvm` cannot lower an op, in words that go on from the op's name.
import * as func from "../../dialects/func/index.ts";
import * as memref from "../../dialects/memref/index.ts";
import {
  CompileError,
  elementTypeOf,
  isMemRefType,
  isTensorType,
  type Operation,
  opError,
  type Type,
  typesOf,
} from "../../ir/index.ts";
import type { LLVMTypeConverter } from "./type-converter.ts";

function typesIn(op: Operation): readonly Type[] {
  const signature = func.FuncOp.match(op)?.function_type;
  if (signature) return [...signature.inputs, ...signature.results];
  const global = memref.GlobalOp.match(op);
  return global ? [global.type] : typesOf([...op.operands, ...op.results]);
}

function explainType(type: Type, converter: LLVMTypeConverter): string {
  if (isTensorType(type)) return `uses ${type}, and nothing says how it works on buffers`;
  if (isMemRefType(type) && converter.addressSpaceOf(type) === undefined)
    return `uses ${type}, whose memory space is not the number of an LLVM address space`;
  const element = elementTypeOf(type);
  if (element === type || converter.convertType(element)) return `uses ${type}, which has no counterpart in LLVM`;
  return `uses ${type}, whose elements have no counterpart in LLVM`;
}

/** What keeps `op` from being lowered. */
export function explainLeftover(op: Operation, converter: LLVMTypeConverter): string {
  const types = typesIn(op);
  const unfit = types.find((type) => !converter.convertType(type));
  if (unfit) return explainType(unfit, converter);
  if (op.info === memref.GenericAtomicRMWOp) return "needs exactly one 'memref.atomic_yield' in its body";
  if (!op.info.isRegistered) return "is not an op that this compiler knows, so it must be lowered beforehand";
  return types.length > 0
    ? `has no lowering to LLVM for ${[...new Set(types)].join(" and ")}`
    : "has no lowering to LLVM";
}

/** Reports a cast that the program came with, and that nothing undoes. */
export function refuseCast(cast: Operation): never {
  const [from, to] = [cast.operands, cast.results].map((values) => typesOf(values).join(", ") || "nothing");
  throw new CompileError(
    opError(cast, `from ${from} to ${to} is left over, because the two do not lower to the same LLVM type`),
  );
}
