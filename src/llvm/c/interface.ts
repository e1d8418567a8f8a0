// The functions that C sees, in upstream's ABI: `_mlir_ciface_NAME` takes each memref as a pointer to its descriptor,
// and gives a memref or several results through a pointer that comes before the arguments.
import * as func from "../../dialects/func/index.ts";
import { IntegerType, type Operation, visibilityOf } from "../../ir/index.ts";
import { AttributePosition } from "../addon.ts";
import { loadBindings } from "../bindings.ts";
import type { FunctionInfo, NativeSignature } from "../signature.ts";
import type { Unit } from "../unit.ts";
import { escapeIdentifier, isIdentifier } from "./names.ts";

const PREFIX = "_mlir_ciface_";

/** A public function, with the name by which C calls it. */
export interface CFunction extends FunctionInfo {
  readonly symbol: string;
}

/** Asks the lowering for the C interface of every public `func.func`, and gives their names. */
export function requestCInterfaces(module: Operation): Set<string> {
  const functions = module.regions[0].entry.ops
    .flatMap((op) => func.FuncOp.match(op) ?? [])
    .filter(({ op }) => visibilityOf(op) === "public");
  for (const { op } of functions) op.setAttribute("llvm.emit_c_interface", op.context.unit);
  return new Set(functions.map(({ sym_name }) => sym_name));
}

function returnsBool({ results }: NativeSignature): boolean {
  return results.length === 1 && results[0].type instanceof IntegerType && results[0].type.width === 1;
}

/** Makes a unit's C interfaces fit to be called from C, and lists them: the requested ones, and any that came lowered. */
export function exposeCInterfaces({ module, functions }: Unit, requested: ReadonlySet<string>): CFunction[] {
  const { llvm, addon } = loadBindings();
  return functions.flatMap((info) => {
    const name = requested.has(info.signature.name) ? PREFIX + info.signature.name : info.signature.name;
    const wrapper = info.role === "exported" && name.startsWith(PREFIX) && module.getFunction(name);
    if (!wrapper) return [];
    // C reads a whole byte, of which LLVM would otherwise set only the lowest bit.
    if (returnsBool(info.signature)) addon.addAttribute(wrapper, AttributePosition.result, "zeroext");
    if (isIdentifier(name)) return { ...info, symbol: name };

    // To a linker, `a@b` is version b of a, so only the alias can be exported.
    for (const each of name.includes("@") ? [wrapper, module.getFunction(info.signature.name)] : [])
      if (each) addon.setLinkage(each, llvm.GlobalValue.LinkageTypes.InternalLinkage);

    let symbol = escapeIdentifier(name);
    for (;;) {
      const alias = addon.createAlias(
        module,
        addon.valueTypeOf(wrapper),
        llvm.GlobalValue.LinkageTypes.ExternalLinkage,
        symbol,
        wrapper,
      );
      if (addon.nameOf(alias) === symbol) return { ...info, symbol };
      // LLVM has added a suffix that C cannot spell, because the name is taken.
      addon.setLinkage(alias, llvm.GlobalValue.LinkageTypes.PrivateLinkage);
      symbol += "_";
    }
  });
}
