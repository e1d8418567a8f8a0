import * as dlti from "../../dialects/dlti/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Attribute,
  CompileError,
  DenseElementsAttr,
  FloatType,
  IndexType,
  IntegerAttr,
  IntegerType,
  type Operation,
  opError,
  StringAttr,
} from "../../ir/index.ts";
import { alignmentOf, type DataLayout } from "../../target/index.ts";

/** A pointer's entry starts with its size, and a number's with its alignment. */
function firstNumber(value: Attribute): number | undefined {
  if (value instanceof IntegerAttr) return Number(value.value);
  return value instanceof DenseElementsAttr && value.type.elementCount > 0 ? Number(value.bitsAt(0)) : undefined;
}

/** What the target has instead, if an entry disagrees with it. */
function disagreement([key, value]: dlti.Entry, layout: DataLayout): string | undefined {
  if (key === "dlti.endianness")
    return value instanceof StringAttr && value.value === "little" ? undefined : "is little-endian";
  const bits = firstNumber(value);
  const unless = (actual: number, text: string): string | undefined => (bits === actual ? undefined : text);
  if (key instanceof IndexType)
    return unless(layout.indexWidth, `has an index of ${layout.indexWidth} bits, unless 'index-bitwidth' is given`);
  if (key instanceof llvm.LLVMPointerType && key.addressSpace === 0)
    return unless(8 * layout.pointerSize, `has pointers of ${8 * layout.pointerSize} bits`);
  if (!(key instanceof IntegerType || key instanceof FloatType)) return undefined;
  const alignment = 8 * alignmentOf(key, layout);
  return unless(alignment, `aligns ${key} to ${alignment} bits`);
}

/** Throws if `root`, or an op around it, has a `dlti.dl_spec` that is not true of `layout`. */
export function refuseOtherLayout(root: Operation, layout: DataLayout): void {
  for (let op: Operation | undefined = root; op; op = op.parentOp) {
    const spec = op.attributes.get(dlti.DataLayoutSpecAttr.kind);
    for (const entry of spec instanceof dlti.DataLayoutSpecAttr ? spec.entries : []) {
      const actual = disagreement(entry, layout);
      if (actual)
        throw new CompileError(opError(op, `declares the layout '${entry.join(" = ")}', but the target ${actual}`));
    }
  }
}
