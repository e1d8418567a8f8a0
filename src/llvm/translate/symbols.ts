import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import type { Constant } from "../../host/artefact.ts";
import { DenseElementsAttr, type Region, type ViewOf } from "../../ir/index.ts";
import { AttributePosition } from "../addon.ts";
import { addCalleeAttributes, addFunctionAttributes, addSignatureAttributes } from "./attributes.ts";
import { translateOp } from "./body.ts";
import type { Emitter } from "./emitter.ts";
import { isInexactInLibm } from "./libm.ts";

type Global = ViewOf<typeof llvm.GlobalOp>;

function linkageOf({ linkage }: Pick<llvm.LinkedSymbol, "linkage">): number {
  return Number(llvm.Linkage.toNumber(linkage));
}

function register(
  emitter: Emitter,
  target: native.GlobalObject,
  symbol: llvm.LinkedSymbol,
  isDefined: boolean,
  addressSpace = 0,
): void {
  const { addon } = emitter;
  const { visibility_, unnamed_addr = "none", section } = symbol;
  if (visibility_ !== "default") addon.setVisibility(target, Number(llvm.Visibility.toNumber(visibility_)));
  if (unnamed_addr !== "none") addon.setUnnamedAddress(target, unnamed_addr === "local_unnamed_addr");
  if (symbol.dso_local) addon.setDsoLocal(target);
  if (section !== undefined) addon.setSection(target, section);
  emitter.align(target, symbol.alignment);
  emitter.symbols.set(symbol.sym_name, { address: target, addressSpace, isDefined });
}

/** Adds a function to the module, with no body yet. */
export function declareFunction(emitter: Emitter, func: ViewOf<typeof llvm.LLVMFuncOp>): native.Function {
  const { function_type: type, sym_name: name } = func;
  if (name.startsWith("llvm.") && !func.body.isEmpty) emitter.fail("cannot have a name that starts with 'llvm.'");
  const target = emitter.api.Function.Create(emitter.types.function(type), linkageOf(func), name, emitter.module);
  register(emitter, target, func, !func.body.isEmpty);
  addCalleeAttributes(emitter, target, func);
  addFunctionAttributes(emitter, target, func);
  if (isInexactInLibm(name)) emitter.addon.addAttribute(target, AttributePosition.function, "nobuiltin");
  addSignatureAttributes(emitter, target, type.inputs.length);
  return target;
}

/** The most elements of a splat that LLVM is asked to hold side by side. */
const LONGEST_ROW = 2 ** 16;
/** The most such rows. LLVM holds a pointer for each. */
const MOST_ROWS = 2 ** 20;

/**
 * The type in which a global is stored. LLVM holds one row of a splat and shares it, so a long splat is cut into rows:
 * `{[rows x [65536 x T]], [rest x T]}`. Pointers are opaque, so no user of the global can tell.
 */
function storageType(emitter: Emitter, { global_type: type, value }: Global): llvm.LLVMStructType | undefined {
  if (!(value instanceof DenseElementsAttr && value.isSplat && value.bytes.some(Boolean))) return undefined;
  let [element, count, longest] = [type, 1, 0];
  for (; element instanceof llvm.LLVMArrayType; element = element.elementType) {
    count *= element.length;
    longest = Math.max(longest, element.length);
  }
  if (longest <= LONGEST_ROW) return undefined;
  if (count > MOST_ROWS * LONGEST_ROW)
    emitter.fail("has more than 2^36 elements that are not zero, which is the limit");
  const rows = llvm.LLVMArrayType.get(llvm.LLVMArrayType.get(element, LONGEST_ROW), Math.floor(count / LONGEST_ROW));
  return llvm.LLVMStructType.get(type.context, [rows, llvm.LLVMArrayType.get(element, count % LONGEST_ROW)]);
}

/** Adds a global to the module, with no value yet. */
export function declareGlobal(emitter: Emitter, global: Global): native.GlobalVariable {
  const { addon, module, types } = emitter;
  const { sym_name, addr_space, constant, value, initializer } = global;
  if (addr_space > llvm.LLVMPointerType.MAX_ADDRESS_SPACE) emitter.fail("has an address space of more than 24 bits");
  const type = storageType(emitter, global) ?? global.global_type;
  const hasValue = value !== undefined || !initializer.isEmpty;
  const stored = hasValue ? types.sized(type) : types.of(type);
  const target = addon.createGlobal(module, stored, constant, linkageOf(global), sym_name, addr_space);
  if (global.thread_local_) addon.setThreadLocal(target);
  if (global.externally_initialized) addon.setExternallyInitialized(target);
  register(emitter, target, global, hasValue, addr_space);
  return target;
}

/** Declares a global whose bytes are kept apart. They may be anywhere in memory, so it is not `dso_local`. */
export function declareConstant(emitter: Emitter, global: Global, { symbol, alignment }: Constant): void {
  const { addon, module, types } = emitter;
  const { global_type: type, addr_space: addressSpace } = global;
  const address = addon.createGlobal(
    module,
    types.sized(type),
    true,
    linkageOf({ linkage: "external" }),
    symbol,
    addressSpace,
  );
  emitter.align(address, alignment);
  emitter.symbols.set(symbol, { address, addressSpace, isDefined: true });
}

/** The ops that a linker can apply to an address. LLVM 14 folds others too, into expressions that later versions refuse. */
const LINK_TIME_OPS = /^llvm\.(getelementptr|ptrtoint|inttoptr|bitcast|addrspacecast|trunc|add|sub|xor|extract\w+)$/;

/** Runs a global's region through the builder, which folds operations on constants. */
function evaluate(emitter: Emitter, region: Region): native.Constant {
  const { api, context, types, ir } = emitter;
  const scratchType = types.function(llvm.LLVMFunctionType.get(llvm.LLVMVoidType.get(ir), []));
  const scratch = api.Function.Create(scratchType, 0, "", emitter.module);
  emitter.block = api.BasicBlock.Create(context, "", scratch);
  const { entry } = region;
  for (let op = entry.first; op?.next; op = op.next) {
    translateOp(emitter, op);
    const { name } = op;
    const isKnown = (value: native.Value): boolean =>
      value instanceof api.Constant && (!(value instanceof api.ConstantExpr) || LINK_TIME_OPS.test(name));
    if (!op.results.every((result) => isKnown(emitter.value(result))))
      emitter.fail("cannot be computed before the program runs, so it cannot give a global its value");
  }
  emitter.builder.ClearInsertionPoint();
  scratch.eraseFromParent();
  const value = entry.last && emitter.value(entry.last.operand(0));
  return value instanceof api.Constant ? value : emitter.fail("must give a constant");
}

function initialValue(emitter: Emitter, global: Global): native.Constant | undefined {
  const { addon, constants, types } = emitter;
  const { global_type: type, value, initializer, linkage } = global;
  if (linkage === "extern_weak") return undefined;
  if (!initializer.isEmpty) return evaluate(emitter, initializer);
  const storage = storageType(emitter, global);
  if (storage && value instanceof DenseElementsAttr && llvm.isConstantOfType(value, type)) {
    const element = constants.splatElement(type, value);
    const parts = storage.body.map((part) => addon.splatConstant(types.of(part), element));
    return addon.aggregateConstant(types.of(storage), parts);
  }
  if (value) return constants.of(type, value);
  return linkage === "external" ? undefined : constants.of(type, llvm.UndefAttr.get(emitter.ir));
}

/** Gives a global its value, once every symbol that the value may name is declared. */
export function initializeGlobal(emitter: Emitter, target: native.GlobalVariable, global: Global): void {
  const value = initialValue(emitter, global);
  if (value) target.setInitializer(value);
}
