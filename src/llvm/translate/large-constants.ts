// A net's weights are most of its module, and LLVM has nothing to do to them. So they can stay out of it, as bytes.
import * as llvm from "../../dialects/llvm/index.ts";
import type { Constant } from "../../host/artefact.ts";
import { ElementsAttr, FloatType, IntegerType, type ViewOf } from "../../ir/index.ts";
import { isLibraryName } from "../own-names.ts";

/** A constant that the LLVM module only declares. */
export interface SeparateConstant extends Constant {
  readonly isExported: boolean;
}

/** A smaller constant costs LLVM little, and may be a table from which it can fold loads. */
const FEWEST_BYTES = 4096;
/** Enough for any vector, and a cache line. */
const LEAST_ALIGNMENT = 64;

/** The constant of a global, if it is large, and is just its attribute's bytes in ordinary memory. */
export function separateConstant(global: ViewOf<typeof llvm.GlobalOp>): SeparateConstant | undefined {
  const { sym_name: symbol, global_type: type, value, linkage, alignment = 0 } = global;
  const isOrdinary =
    !global.thread_local_ &&
    global.section === undefined &&
    global.visibility_ === "default" &&
    global.addr_space === 0;
  if (!global.constant || !isOrdinary || !["private", "internal", "external"].includes(linkage)) return undefined;
  if (!(value instanceof ElementsAttr) || !llvm.isConstantOfType(value, type)) return undefined;

  let element = type;
  while (element instanceof llvm.LLVMArrayType) element = element.elementType;
  const width = element instanceof IntegerType || element instanceof FloatType ? element.width : 0;
  if (![8, 16, 32, 64].includes(width) || (llvm.flattenType(type).count * width) / 8 < FEWEST_BYTES) return undefined;
  const dense = value.toDense();
  if (typeof dense === "string" || dense.isSplat || dense.scalarType.width !== width) return undefined;
  // Such a name has to change, which is done to definitions.
  if (isLibraryName(symbol) || !/^[\w$]/.test(symbol) || symbol.startsWith("llvm.")) return undefined;
  return {
    symbol,
    alignment: Math.max(alignment, LEAST_ALIGNMENT),
    bytes: dense.bytes,
    isExported: linkage === "external",
  };
}
