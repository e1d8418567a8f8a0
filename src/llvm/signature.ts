// What a function looks like from outside, taken before the lowering breaks its memrefs into fields.
import * as func from "../dialects/func/index.ts";
import * as llvm from "../dialects/llvm/index.ts";
import {
  type DictionaryAttr,
  isMemRefType,
  isTensorType,
  type Location,
  type Operation,
  type Region,
  type Type,
  visibilityOf,
} from "../ir/index.ts";

/** An argument or a result. */
export interface Parameter {
  readonly type: Type;
  readonly attributes: DictionaryAttr;
  /** An argument's name in the source text, without the `%`. */
  readonly name: string | undefined;
  /** The type as it was written, if that was a tensor. Its values cross as memrefs of the type above. */
  readonly tensorType?: Type;
}

/** A compiled function's signature, in MLIR's types. */
export interface NativeSignature {
  readonly name: string;
  readonly arguments: readonly Parameter[];
  readonly results: readonly Parameter[];
  /** The function's discardable attributes. */
  readonly attributes: DictionaryAttr;
}

/** Whether a function is defined for others to call, is defined for its module alone, or is only declared. */
export type Role = "exported" | "internal" | "imported";

/** One function of a module. */
export interface FunctionInfo {
  readonly signature: NativeSignature;
  readonly role: Role;
  readonly loc: Location;
}

/** The IR keeps no names, but an argument's location points at its name in the text. */
function nameAt({ position }: Location): string | undefined {
  const rest = position?.file.line(position.line)?.slice(position.column - 1);
  return /^%([\w$.-]+)/.exec(rest ?? "")?.[1];
}

interface FunctionLike {
  readonly op: Operation;
  readonly sym_name: string;
  readonly body: Region;
  readonly arg_attrs: readonly DictionaryAttr[] | undefined;
  readonly res_attrs: readonly DictionaryAttr[] | undefined;
}

function describe(
  { op, sym_name, body, arg_attrs, res_attrs }: FunctionLike,
  inputs: readonly Type[],
  results: readonly Type[],
  isLocal = false,
): FunctionInfo {
  const none = op.context.emptyDictionary;
  const signature = {
    name: sym_name,
    arguments: inputs.map((type, i) => ({
      type,
      attributes: arg_attrs?.[i] ?? none,
      name: body.first && nameAt(body.first.arguments[i].loc),
    })),
    results: results.map((type, i) => ({ type, attributes: res_attrs?.[i] ?? none, name: undefined })),
    attributes: op.attributes,
  };
  const isInternal = isLocal || visibilityOf(op) !== "public";
  return { signature, role: body.isEmpty ? "imported" : isInternal ? "internal" : "exported", loc: op.loc };
}

function describeFunction(op: Operation): FunctionInfo | undefined {
  const plain = func.FuncOp.match(op);
  if (plain) return describe(plain, plain.function_type.inputs, plain.function_type.results);
  const lowered = llvm.LLVMFuncOp.match(op);
  if (!lowered) return undefined;
  const { inputs, results } = lowered.function_type;
  return describe(lowered, inputs, results, lowered.linkage === "internal" || lowered.linkage === "private");
}

/** The functions directly inside a module. */
export function functionsIn(module: Operation): FunctionInfo[] {
  return module.regions[0].entry.ops.flatMap((op) => describeFunction(op) ?? []);
}

/** Takes note of a module's function types. The result adds the tensors among them to what `functionsIn` later gives. */
export function rememberTensors(module: Operation): (info: FunctionInfo) => FunctionInfo {
  const functions = module.regions[0].entry.ops.flatMap((op) => func.FuncOp.match(op) ?? []);
  const written = new Map(functions.map(({ sym_name, function_type }) => [sym_name, function_type]));
  const restore = (parameters: readonly Parameter[], types: readonly Type[] = []): Parameter[] =>
    parameters.map((parameter, i) =>
      i < types.length && isTensorType(types[i]) && isMemRefType(parameter.type)
        ? { ...parameter, tensorType: types[i] }
        : parameter,
    );
  return ({ signature, ...rest }) => {
    const type = written.get(signature.name);
    const [inputs, results] = [restore(signature.arguments, type?.inputs), restore(signature.results, type?.results)];
    return { ...rest, signature: { ...signature, arguments: inputs, results } };
  };
}
