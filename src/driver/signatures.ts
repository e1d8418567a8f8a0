// Signatures as users of `compile` see them, with what the extensions' attributes say of each argument.
import { type InterfaceVarABI, InterfaceVarABIAttr } from "../extensions/spirv/index.ts";
import { type ArgumentAllocation, argumentAllocations } from "../extensions/tt/index.ts";
import type * as plain from "../llvm/signature.ts";

/** An argument or a result. */
export interface Parameter extends Omit<plain.Parameter, "tensorType"> {
  /** An argument's `spirv.interface_var_abi`. */
  readonly binding?: InterfaceVarABI;
  /** A memref argument's entry in the function's `tt.arg_alloc`. */
  readonly allocation?: ArgumentAllocation;
}

/** A compiled function's signature, in MLIR's types. */
export interface NativeSignature extends plain.NativeSignature {
  readonly arguments: readonly Parameter[];
  readonly results: readonly Parameter[];
}

function asWritten({ tensorType, ...parameter }: plain.Parameter): Parameter {
  return { ...parameter, type: tensorType ?? parameter.type };
}

/** Shows tensors as they were written, and on each argument the binding and allocation that the attributes give it. */
export function publicSignature(signature: plain.NativeSignature): NativeSignature {
  const types = signature.arguments.map(({ type }) => type);
  const allocations = argumentAllocations(signature.attributes, types);
  const placed = signature.arguments.map((argument, i) => {
    const binding = argument.attributes.get(InterfaceVarABIAttr.kind);
    const allocation = allocations[i];
    return {
      ...asWritten(argument),
      ...(binding instanceof InterfaceVarABIAttr && { binding }),
      ...(allocation && { allocation }),
    };
  });
  return { ...signature, arguments: placed, results: signature.results.map(asWritten) };
}
