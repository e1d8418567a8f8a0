// What LLVM IR can say but only some architectures can do. The others' back ends would end the process at it.
import * as llvm from "../../dialects/llvm/index.ts";
import { FloatType, type Type } from "../../ir/index.ts";
import type { Emitter } from "./emitter.ts";

/** Why an op cannot use a type, if it cannot. */
export function lackOfType(type: Type, architecture: string): string | undefined {
  if (type instanceof FloatType && type.name === "f80" && architecture !== "x86_64")
    return `uses f80, which ${architecture} does not have; use f128`;
  if (type instanceof llvm.LLVMPointerType && type.addressSpace !== 0 && architecture === "wasm32")
    return `uses ${type}, but wasm32 has only one address space`;
  return undefined;
}

/** The word after `llvm.` in the names of each architecture's own intrinsics. */
const INTRINSIC_PREFIXES: Readonly<Record<string, string>> = { x86_64: "x86", aarch64: "aarch64", wasm32: "wasm" };

/** Fails if the intrinsic is an instruction of another architecture. */
export function refuseForeignIntrinsic(emitter: Emitter, name: string): void {
  const owner = Object.keys(INTRINSIC_PREFIXES).find((each) => name.startsWith(`llvm.${INTRINSIC_PREFIXES[each]}.`));
  if (owner && owner !== emitter.architecture)
    emitter.fail(`calls '${name}', which is for ${owner}, but the code is for ${emitter.architecture}`);
}

const ARM_CONVENTIONS = /^(ccc|fastcc|cc_10|cxx_fast_tlscc|tailcc|win64cc)$|^(preserve_|swift|aarch64_)/;

/** The calling convention to use for the one that the current op asks for. */
export function callingConvention(emitter: Emitter, asked: llvm.CConv): llvm.CConv {
  if (emitter.architecture !== "aarch64" || ARM_CONVENTIONS.test(asked)) return asked;
  // It only says that calls are rare.
  if (asked === "coldcc") return "ccc";
  return emitter.fail(`has the calling convention ${asked}, which aarch64 does not have`);
}
