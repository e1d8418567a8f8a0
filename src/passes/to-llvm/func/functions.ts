import * as func from "../../../dialects/func/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import {
  type Block,
  CompileError,
  checkInputs,
  type Diagnostic,
  DictionaryAttr,
  errorAt,
  InsertionPoint,
  IntegerAttr,
  IntegerType,
  isMemRefType,
  MemRefType,
  NO_MATCH,
  type Operation,
  opError,
  symbolName,
  type Type,
  TypeAttr,
  unlessAllEmpty,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { refuseHugeVector } from "../../framework/rewrite/vector-limit.ts";
import { convertBlockArguments } from "../cf.ts";
import { offsetPointer, subtract } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { fitsBarePointer } from "../type-converter.ts";
import { addCInterface } from "./c-interface.ts";

type Func = ViewOf<typeof func.FuncOp>;

const NOALIAS = "llvm.noalias";
/** The attributes of a `func.func` that become a part of the `llvm.func` under another name. */
const TRANSLATED = ["llvm.linkage", "llvm.readnone", "func.varargs"];
/** The attributes of an argument that hold a type. */
const TYPED = ["llvm.byval", "llvm.byref", "llvm.inalloca", "llvm.sret"];

/** Whether `callee` takes and returns each memref as one pointer. */
export function usesBarePointers(rewriter: LLVMRewriter, callee: Operation | undefined): boolean {
  return rewriter.converter.options.useBarePtrCallConv || callee?.attributes.get("llvm.bareptr") !== undefined;
}

/** Whether a `func.func` takes more arguments than it lists. */
export function isVariadic(op: Operation): boolean {
  const flag = op.attributes.get("func.varargs");
  return flag instanceof IntegerAttr && flag.value !== 0n;
}

/** The first argument or result that a bare pointer cannot stand for. */
function barePointerFault({ op, sym_name, function_type: { inputs, results }, body }: Func): Diagnostic | undefined {
  const position = [...inputs, ...results].findIndex((type) => isMemRefType(type) && !fitsBarePointer(type));
  if (position < 0) return undefined;
  const [what, type] =
    position < inputs.length
      ? [`argument #${position}`, inputs[position]]
      : [`result #${position - inputs.length}`, results[position - inputs.length]];
  return errorAt(
    body.first?.arguments[position]?.loc ?? op.loc,
    `${what} of ${symbolName(sym_name)} is ${type}, but a bare pointer can stand only for a memref whose sizes, strides and offset are all static`,
  );
}

/** The attributes of each LLVM argument. Those of a memref that becomes several arguments have nowhere to go, but for `noalias`. */
function argumentAttributes(
  rewriter: LLVMRewriter,
  source: Func,
  expansions: readonly (readonly Type[])[],
): readonly DictionaryAttr[] | undefined {
  const { context, converter } = rewriter;
  const expand = (attributes: DictionaryAttr, i: number): DictionaryAttr[] => {
    if (expansions[i].length > 1) {
      const keeps = !converter.options.imitateUpstream && source.function_type.inputs[i] instanceof MemRefType;
      const aligned = context.emptyDictionary.with(NOALIAS, keeps ? attributes.get(NOALIAS) : undefined);
      return expansions[i].map((_, part) => (part === 1 ? aligned : context.emptyDictionary));
    }
    const entries = attributes.entries.map(
      ([name, value]) =>
        [
          name,
          TYPED.includes(name) && value instanceof TypeAttr ? TypeAttr.get(rewriter.convertType(value.value)) : value,
        ] as const,
    );
    return [DictionaryAttr.get(context, entries)];
  };
  return source.arg_attrs && unlessAllEmpty(source.arg_attrs.flatMap(expand));
}

/** C extends a narrow argument by its sign, which an LLVM type no longer has. */
function markUnsignedArguments(declaration: Func): void {
  const {
    op: { context },
    function_type: { inputs },
    arg_attrs,
  } = declaration;
  const isNarrow = (type: Type): boolean =>
    type instanceof IntegerType && type.signedness === "unsigned" && type.width < 32;
  if (!inputs.some(isNarrow)) return;
  declaration.arg_attrs = inputs.map((type, i) => {
    const given = arg_attrs?.[i] ?? context.emptyDictionary;
    return isNarrow(type) && !given.get("llvm.signext") ? given.with("llvm.zeroext", context.unit) : given;
  });
}

/** Freeing is an access too, so under `noalias` the allocated pointer must derive from the aligned one. */
function deriveAllocatedPointer(rewriter: LLVMRewriter, parts: readonly Value[]): readonly Value[] {
  const [allocated, aligned] = parts
    .slice(0, 2)
    .map((arg) => rewriter.value(llvm.PtrToIntOp, { arg, res: rewriter.context.i64 }));
  return parts.with(
    0,
    offsetPointer(rewriter, parts[1], rewriter.context.i8, [subtract(rewriter, allocated, aligned)]),
  );
}

/** Builds the descriptor of each memref argument at once, so that its users can look through it. */
function packArguments(rewriter: LLVMRewriter, source: Func, entry: Block, originals: readonly Value[]): void {
  rewriter.point = InsertionPoint.atStart(entry);
  for (const [i, original] of originals.entries()) {
    if (!isMemRefType(original.type) || !original.hasUses) continue;
    const parts = rewriter.replacementsOf(original);
    const isNoAlias = parts.length > 2 && source.arg_attrs?.[i].get(NOALIAS);
    const descriptor = rewriter.converter.packArgument(
      rewriter,
      original.type,
      isNoAlias ? deriveAllocatedPointer(rewriter, parts) : parts,
    );
    if (descriptor) rewriter.replaceAllUses(original, descriptor);
  }
}

function linkageOf({ op }: Func): llvm.Linkage {
  const attribute = op.attributes.get("llvm.linkage");
  const linkage = attribute ? llvm.LinkageAttr.decode(attribute) : "external";
  if (!linkage)
    throw new CompileError(opError(op, `needs 'llvm.linkage' to be an #llvm.linkage<...>, not ${attribute}`));
  return linkage;
}

const NO_MEMORY = {
  other: "none",
  argMem: "none",
  inaccessibleMem: "none",
  errnoMem: "none",
  targetMem0: "none",
  targetMem1: "none",
};

/** Moves the body into an `llvm.func` whose arguments follow the calling convention, and adds the C interface if asked. */
export const lowerFunc = llvmPattern(func.FuncOp, (source, _, rewriter) => {
  const { op, sym_name, sym_visibility, function_type: type, body } = source;
  const { context, converter } = rewriter;
  const { imitateUpstream } = converter.options;
  // No user would refuse these, and LLVM passes them part by part all the same.
  for (const argument of imitateUpstream ? [] : (body.first?.arguments ?? []))
    if (!argument.hasUses) refuseHugeVector(op, argument);
  if (body.isEmpty && !imitateUpstream) markUnsignedArguments(source);
  const bare = usesBarePointers(rewriter, op);
  const fault = bare ? barePointerFault(source) : undefined;
  if (fault && !imitateUpstream) throw new CompileError(fault);
  // MLIR leaves such a function as it is, and succeeds.
  if (fault) context.report({ ...fault, severity: "warning" });
  const function_type = converter.convertFunctionSignature(type, bare, isVariadic(op));
  if (!function_type) return NO_MATCH;
  const wantsWrapper = !bare && op.attributes.get(func.EMIT_C_INTERFACE);
  if (wantsWrapper && function_type.isVariadic)
    throw new CompileError(opError(op, "is variadic, so it cannot have a C interface"));

  const expansions = type.inputs.map((input) => converter.convertArgumentType(input, bare) ?? []);
  const attributes = TRANSLATED.reduce(
    (kept, name) => (kept.get(name) ? kept.with(name, undefined) : kept),
    op.attributes,
  );
  const lowered = rewriter.create(llvm.LLVMFuncOp, {
    sym_name,
    sym_visibility: sym_visibility === "public" ? undefined : sym_visibility,
    function_type,
    linkage: linkageOf(source),
    no_inline: !imitateUpstream && source.no_inline,
    memory_effects: op.attributes.get("llvm.readnone") && llvm.MemoryEffectsAttr.get(context, NO_MEMORY),
    arg_attrs: argumentAttributes(rewriter, source, expansions),
    res_attrs: type.results.length === 1 ? source.res_attrs : undefined,
    attributes,
  });
  // An attribute such as `alignment` means nothing to `func.func`, but has just become a property.
  const misfit = attributes.isEmpty ? undefined : checkInputs(lowered.op);
  if (misfit) throw new CompileError(opError(op, `becomes an 'llvm.func', which ${misfit}`));
  rewriter.symbols.around(op)?.add(lowered.op);
  lowered.body.takeBlocks(body);
  const entry = lowered.body.first;
  if (wantsWrapper) addCInterface(rewriter, source, lowered, attributes);
  if (entry) {
    const originals = entry.arguments;
    rewriter.convertSignature(entry, ({ index }) => expansions[index]);
    if (!imitateUpstream) {
      packArguments(rewriter, source, entry, originals);
      // No branch leads to a block that cannot be reached, so none would convert its arguments.
      for (let block = entry.next; block; block = block.next)
        if (!block.firstUse) convertBlockArguments(rewriter, block);
    }
  }
  rewriter.erase(op);
});
