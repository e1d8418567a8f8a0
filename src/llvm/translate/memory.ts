import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { elementTypeOf, type ViewOf } from "../../ir/index.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { addAliasMetadata, addFlagMetadata } from "./metadata.ts";
import { byteOffset, confusesElementTypes } from "./old-llvm.ts";

/** Applies what loads, stores and atomics all may say. */
export function finishAccess<T extends native.Value>(
  emitter: Emitter,
  instruction: T,
  access: { readonly alignment: number | undefined; readonly volatile_: boolean },
): T {
  emitter.align(instruction, access.alignment);
  if (access.volatile_) emitter.addon.setVolatile(instruction);
  addAliasMetadata(emitter, instruction);
  return instruction;
}

function finishPlainAccess(
  emitter: Emitter,
  instruction: native.Value,
  access: ViewOf<typeof llvm.LoadOp> | ViewOf<typeof llvm.StoreOp>,
): native.Value {
  const { ordering } = access;
  if (ordering !== "not_atomic") emitter.addon.setAtomic(instruction, ordering, access.syncscope ?? "");
  if (access.nontemporal) addFlagMetadata(emitter, instruction, "nontemporal", [1]);
  if (access.invariantGroup) addFlagMetadata(emitter, instruction, "invariant.group");
  return finishAccess(emitter, instruction, access);
}

/** Of the no-wrap flags, LLVM 14 has only `inbounds`. */
function translateGEP(gep: ViewOf<typeof llvm.GEPOp>, emitter: Emitter): native.Value {
  const { op, base, res } = gep;
  const { builder, constants, ir } = emitter;
  const lanes = op.operandUses.flatMap((use) => llvm.laneCount(use.value.type) ?? []);
  const count = llvm.laneCount(res.type);
  if (elementTypeOf(res.type) !== elementTypeOf(base.type) || lanes[0] !== count || lanes.some((n) => n !== count))
    emitter.fail(`cannot give ${res.type} from operands of these types`);
  const indices = llvm
    .gepIndices(gep)
    .map((index) => (typeof index === "number" ? constants.of(ir.i32, index) : emitter.value(index)));
  const method = gep.noWrapFlags.includes("inbounds_flag") ? "CreateInBoundsGEP" : "CreateGEP";
  const element = emitter.types.sized(gep.elem_type);
  if (count !== undefined || !confusesElementTypes()) return builder[method](element, emitter.value(base), indices);
  const offset = byteOffset(emitter, element, base.type, indices);
  return builder[method](emitter.types.of(ir.i8), emitter.value(base), [offset]);
}

/** The rules for addresses, stack slots, loads and stores. */
export const memoryRules: readonly Rule[] = [
  rule(llvm.GEPOp, translateGEP),
  rule(llvm.AllocaOp, ({ elem_type, arraySize, alignment, res }, e) => {
    const slot = e.builder.CreateAlloca(e.types.sized(elem_type), e.value(arraySize));
    e.align(slot, alignment);
    // The bitcode of LLVM 14 does not record the address space of an `alloca`.
    return res.type.addressSpace === 0 ? slot : e.builder.CreateAddrSpaceCast(slot, e.types.of(res.type));
  }),
  rule(llvm.LoadOp, (load, e) => {
    const instruction = e.builder.CreateLoad(e.types.sized(load.res.type), e.value(load.addr));
    if (load.invariant) addFlagMetadata(e, instruction, "invariant.load");
    return finishPlainAccess(e, instruction, load);
  }),
  rule(llvm.StoreOp, (store, e) => {
    e.types.sized(store.value.type);
    return finishPlainAccess(e, e.builder.CreateStore(e.value(store.value), e.value(store.addr)), store);
  }),
  rule(llvm.VaArgOp, ({ arg, res }, e) => e.addon.createVAArg(e.builder, e.value(arg), e.types.sized(res.type))),
];
