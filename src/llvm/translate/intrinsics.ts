// The `llvm.intr.*` ops that LLVM 14 has too. Each becomes a call of its namesake.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { constantInteger, IntegerAttr, type Operation, type OpInfo, splitGroups, type Value } from "../../ir/index.ts";
import { addSignatureAttributes } from "./attributes.ts";
import type { Emitter, Rule, Translate, Typed } from "./emitter.ts";
import { rule } from "./emitter.ts";
import { addAliasMetadata, addFlagMetadata, identityNode } from "./metadata.ts";
import { expandExtremum } from "./old-llvm.ts";

const PREFIX = "llvm.intr.";

/** Where LLVM 14's name is not the op's. */
const NAMES: Readonly<Record<string, string>> = {
  "memset.inline": "memset",
  "vector.insert": "experimental.vector.insert",
  "vector.extract": "experimental.vector.extract",
  vastart: "va_start",
  vaend: "va_end",
  vacopy: "va_copy",
};

/** The arguments in order, where they are not just the operands. Properties become constants. */
const ARGUMENTS: Readonly<Record<string, string>> = {
  abs: "in is_int_min_poison",
  ctlz: "in is_zero_poison",
  cttz: "in is_zero_poison",
  memcpy: "dst src len isVolatile",
  memmove: "dst src len isVolatile",
  "memcpy.inline": "dst src len isVolatile",
  memset: "dst val len isVolatile",
  "memset.inline": "dst val len isVolatile",
  prefetch: "addr rw hint cache",
  "invariant.start": "size ptr",
  "invariant.end": "start size ptr",
  "vector.insert": "dstvec srcvec pos",
  "vector.extract": "srcvec pos",
  "masked.load": "data alignment mask pass_thru",
  "masked.store": "value data alignment mask",
  "masked.gather": "ptrs alignment mask pass_thru",
  "masked.scatter": "value ptrs alignment mask",
  "matrix.multiply": "lhs rhs lhs_rows lhs_columns rhs_columns",
  "matrix.transpose": "matrix rows columns",
  "matrix.column.major.load": "data stride isVolatile rows columns",
  "matrix.column.major.store": "matrix data stride isVolatile rows columns",
};

function argumentNamed(name: string, op: Operation, emitter: Emitter): Typed {
  if (op.info.propertySlot(name) < 0) {
    const operand: Value | undefined = op.info.valuesNamed(op, name)[0];
    // Only the value of the lanes that a mask leaves out may be absent.
    return operand
      ? emitter.typed(operand)
      : { type: op.results[0].type, value: emitter.constants.poison(op.results[0].type) };
  }
  const attribute = op.getAttribute(name);
  if (!(attribute instanceof IntegerAttr)) return emitter.fail(`needs an integer for '${name}'`);
  const value = name === "alignment" ? emitter.checkAlignment(Number(attribute.value) || 1) : attribute.value;
  return emitter.immediate(attribute.type, value);
}

/** The intrinsics that LLVM 14 has only for pointers in address space 0. */
const IN_DEFAULT_SPACE = /^(masked\.(expandload|compressstore)|matrix\.column\.major\.(load|store))$/;

function inDefaultSpace(argument: Typed, { builder, types, ir }: Emitter): Typed {
  if (!(argument.type instanceof llvm.LLVMPointerType)) return argument;
  const type = llvm.LLVMPointerType.get(ir);
  return { type, value: builder.CreateAddrSpaceCast(argument.value, types.of(type)) };
}

/** Calls the current op's namesake, with `extra` arguments after its own. */
export function callNamesake(emitter: Emitter, ...extra: Typed[]): native.Value {
  const { op } = emitter;
  const name = op.name.slice(PREFIX.length);
  const given =
    ARGUMENTS[name]?.split(" ").map((argument) => argumentNamed(argument, op, emitter)) ??
    op.operands.map((operand) => emitter.typed(operand));
  const args = IN_DEFAULT_SPACE.test(name) ? given.map((argument) => inDefaultSpace(argument, emitter)) : given;
  const expansion = expandExtremum(emitter, `llvm.${name}`, args);
  if (expansion) return expansion;
  const call = emitter.intrinsic(`llvm.${NAMES[name] ?? name}`, op.results.at(0)?.type, [...args, ...extra]);
  if (op.getAttribute("nontemporal")) addFlagMetadata(emitter, call, "nontemporal", [1]);
  addSignatureAttributes(emitter, call, args.length);
  addAliasMetadata(emitter, call);
  return emitter.withFastMath(call);
}

/** The translation of an intrinsic that has no rule of its own. */
export function defaultTranslation({ name }: OpInfo): Translate | undefined {
  return name.startsWith(PREFIX) ? (_, emitter) => callNamesake(emitter) : undefined;
}

function metadataArgument({ addon, context, ir }: Emitter, metadata: native.Metadata): Typed {
  return { type: llvm.LLVMKeywordType.get(ir, "metadata"), value: addon.metadataAsValue(context, metadata) };
}

/** Calls a constrained intrinsic, whose modes are strings of metadata. */
export function callConstrained(emitter: Emitter, rounding: string | undefined, exceptions: string): native.Value {
  const modes = [...(rounding ? [`round.${rounding}`] : []), `fpexcept.${exceptions}`];
  const { addon, context } = emitter;
  return callNamesake(emitter, ...modes.map((mode) => metadataArgument(emitter, addon.metadataString(context, mode))));
}

/** The bundles of `llvm.assume` that LLVM 14 knows, with the least and the most operands of each. */
const ASSUMPTIONS: Readonly<Record<string, readonly [number, number]>> = {
  align: [2, 3],
  nonnull: [1, 1],
  dereferenceable: [2, 2],
};

const translateAssume = rule(llvm.AssumeOp, ({ cond, op_bundle_operands, op_bundle_sizes, op_bundle_tags = [] }, e) => {
  const groups = splitGroups(op_bundle_operands, op_bundle_sizes);
  const known = op_bundle_tags.flatMap((tag, i) => {
    const [least, most] = Object.hasOwn(ASSUMPTIONS, tag) ? ASSUMPTIONS[tag] : [1, 0];
    const [pointer, ...numbers] = groups[i];
    const fits = groups[i].length >= least && groups[i].length <= most && pointer.is(llvm.LLVMPointerType);
    return fits && numbers.every((number) => llvm.integers.test(number.type)) ? [i] : [];
  });
  // Later versions of LLVM take bundles only beside the condition `true`.
  if (!constantInteger(cond)) e.intrinsic("llvm.assume", undefined, [e.typed(cond)]);
  if (known.length === 0) return undefined;
  const tags = known.map((i) => op_bundle_tags[i]);
  const operands = known.map((i) => groups[i].map((operand) => e.value(operand)));
  return e.addon.createAssume(e.builder, e.constants.of(e.ir.i1, 1), tags, operands);
});

function lifetime(definition: typeof llvm.LifetimeStartOp): Rule {
  const name = definition.name.replace(PREFIX, "llvm.");
  return rule(definition, ({ ptr }, e) => e.intrinsic(name, undefined, [e.immediate(e.ir.i64, -1), e.typed(ptr)]));
}

/** The rules for intrinsics whose arguments take more than a list of names. */
export const intrinsicRules: readonly Rule[] = [
  translateAssume,
  lifetime(llvm.LifetimeStartOp),
  lifetime(llvm.LifetimeEndOp),
  rule(llvm.VaStartOp, ({ op }, e) =>
    llvm.LLVMFuncOp.match(op.parentOp)?.function_type.isVariadic
      ? callNamesake(e)
      : e.fail("must be in a variadic function"),
  ),
  rule(llvm.ThreadlocalAddressOp, ({ global }, e) => e.value(global)),
  rule(llvm.ConstrainedFPExtIntr, (op, e) => callConstrained(e, undefined, op.fpExceptionBehavior)),
  ...[llvm.ConstrainedSIToFP, llvm.ConstrainedUIToFP].map((definition) =>
    rule(definition, (op, e) => callConstrained(e, op.roundingmode, op.fpExceptionBehavior)),
  ),
  rule(llvm.NoAliasScopeDeclOp, ({ scope }, e) => {
    const scopes = metadataArgument(e, e.addon.metadataNode(e.context, [identityNode(e, scope)]));
    return e.intrinsic("llvm.experimental.noalias.scope.decl", undefined, [scopes]);
  }),
];
