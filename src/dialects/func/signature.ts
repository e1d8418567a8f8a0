import type { FunctionSignature, FunctionType } from "../../ir/index.ts";

/** The signature of a `func.func`. */
export function signatureOf(
  func: Pick<FunctionSignature, "arg_attrs" | "res_attrs"> & { function_type: FunctionType },
): FunctionSignature {
  const { inputs, results } = func.function_type;
  return { inputs, results, arg_attrs: func.arg_attrs, res_attrs: func.res_attrs };
}
