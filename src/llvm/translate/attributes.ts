// LLVM's attributes on functions, calls, and their arguments and results. What LLVM 14 lacks is a hint, and is dropped.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { ArrayAttr, type Attribute, IntegerAttr, StringAttr, TypeAttr, type ViewOf } from "../../ir/index.ts";
import { AttributePosition } from "../addon.ts";
import { callingConvention } from "./architectures.ts";
import type { Emitter } from "./emitter.ts";

function addParameterAttributes(emitter: Emitter, target: native.Value, position: number, dictionary: Attribute): void {
  for (const [name, value] of llvm.parameterAttributesIn(dictionary)) {
    const fault = llvm.checkParameterAttribute(name, value);
    if (fault) emitter.fail(fault);
    const number = value instanceof IntegerAttr ? Number(value.value) : undefined;
    if (number === 0) continue;
    if (number !== undefined && name.startsWith("llvm.align")) emitter.checkAlignment(number);
    const argument = value instanceof TypeAttr ? emitter.types.sized(value.value) : number;
    emitter.addon.addAttribute(target, position, name.slice("llvm.".length), argument);
  }
}

/** Copies the current op's `arg_attrs` and `res_attrs` to a function or call. */
export function addSignatureAttributes(
  emitter: Emitter,
  target: native.Value,
  argumentCount: number,
  argumentsProperty = "arg_attrs",
): void {
  const [args, results] = [argumentsProperty, "res_attrs"].map((name) => emitter.op.getAttribute(name));
  if (args instanceof ArrayAttr) {
    for (const [i, dictionary] of args.elements.slice(0, argumentCount).entries())
      addParameterAttributes(emitter, target, AttributePosition.firstParameter + i, dictionary);
  }
  if (results instanceof ArrayAttr && results.elements.length > 0)
    addParameterAttributes(emitter, target, AttributePosition.result, results.elements[0]);
}

/** The attributes of LLVM 14 that come closest to `memory(...)`. */
function memoryAttributes(effects: llvm.RecordAttr): string[] {
  const { fields } = effects;
  const may = (access: string): boolean => fields.some(([, value]) => String(value).includes(access));
  if (!may("read") && !may("write")) return ["readnone"];
  const touchesOnly = (place: string): boolean => fields.every(([name, value]) => name === place || value === "none");
  return [
    ...(may("write") ? (may("read") ? [] : ["writeonly"]) : ["readonly"]),
    ...(touchesOnly("argMem") ? ["argmemonly"] : touchesOnly("inaccessibleMem") ? ["inaccessiblememonly"] : []),
  ];
}

const FLAGS = [
  ["convergent", "convergent"],
  ["no_inline", "noinline"],
  ["always_inline", "alwaysinline"],
  ["inline_hint", "inlinehint"],
  ["no_unwind", "nounwind"],
  ["will_return", "willreturn"],
] as const;

/** Applies what both a function and a call may say about the callee. */
export function addCalleeAttributes(
  emitter: Emitter,
  target: native.Value,
  callee: ViewOf<typeof llvm.LLVMFuncOp> | ViewOf<typeof llvm.CallOp>,
): void {
  const { addon } = emitter;
  const { memory_effects } = callee;
  const CConv = callingConvention(emitter, callee.CConv);
  if (CConv !== "ccc") addon.setCallingConvention(target, Number(llvm.CConv.toNumber(CConv)));
  for (const [flag, name] of FLAGS) if (callee[flag]) addon.addAttribute(target, AttributePosition.function, name);
  for (const name of memory_effects ? memoryAttributes(memory_effects) : [])
    addon.addAttribute(target, AttributePosition.function, name);
}

/** The attributes that take a number or a type, which a string cannot give. */
const TAKES_NUMBER = /^(align|alignstack|allocsize|dereferenceable(_or_null)?|vscale_range)$/;
const TAKES_TYPE = /^(byref|byval|elementtype|inalloca|preallocated|sret)$/;

/** An entry of `passthrough` is `"name"` or `["name", "value"]`. */
function addPassthrough(emitter: Emitter, func: native.Function, entry: Attribute): void {
  const parts = entry instanceof ArrayAttr ? entry.elements : [entry];
  const [name, value] = parts.map((part) => (part instanceof StringAttr ? part.value : undefined));
  if (name === undefined || parts.length > 2 || (parts.length === 2 && value === undefined))
    emitter.fail(`needs each entry of 'passthrough' to be a string or a pair of strings, but has ${entry}`);
  const add = (argument?: string | number): boolean =>
    emitter.addon.addAttribute(func, AttributePosition.function, name, argument);
  if (name === "alignstack") add(emitter.checkAlignment(Number(value)));
  else if (TAKES_NUMBER.test(name) || TAKES_TYPE.test(name)) emitter.fail(`cannot pass '${name}' through to LLVM`);
  else if (name === "uwtable") add();
  else if (value !== undefined || !add()) add(value ?? "");
}

/** The properties that become `"name"="value"`, with dashes for the underscores. */
const STRING_ATTRIBUTES = [
  ...(["target_cpu", "tune_cpu", "frame_pointer", "reciprocal_estimates", "prefer_vector_width"] as const),
  ...(["no_infs_fp_math", "no_nans_fp_math", "no_signed_zeros_fp_math", "fp_contract"] as const),
  ...(["denormal_fp_math", "denormal_fp_math_f32", "instrument_function_entry", "instrument_function_exit"] as const),
];

/** Applies what only a function may say. */
export function addFunctionAttributes(
  emitter: Emitter,
  target: native.Function,
  func: ViewOf<typeof llvm.LLVMFuncOp>,
): void {
  const add = (name: string, value?: string): boolean =>
    emitter.addon.addAttribute(target, AttributePosition.function, name, value);
  if (func.optimize_none) add("optnone");
  if ((func.uwtable_kind ?? "none") !== "none") add("uwtable");
  if (func.target_features) add("target-features", func.target_features.features.join(","));
  if (func.garbageCollector !== undefined) emitter.addon.setGarbageCollector(target, func.garbageCollector);
  for (const name of STRING_ATTRIBUTES)
    if (func[name] !== undefined) add(name.replaceAll("_", "-"), String(func[name]));
  for (const entry of func.passthrough ?? []) addPassthrough(emitter, target, entry);
}
