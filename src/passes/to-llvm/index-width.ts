// An index of fewer than 64 bits would drop the top of a large size without a word.
import * as arith from "../../dialects/arith/index.ts";
import {
  CompileError,
  constantInteger,
  DYNAMIC,
  errorAt,
  IndexType,
  MemRefType,
  type Operation,
  opError,
  type Type,
} from "../../ir/index.ts";
import { type DataLayout, sizeOf } from "../../target/index.ts";
import { staticExtentOf } from "../analysis/views/extent.ts";
import { typesDefinedBy } from "./dialect-interface.ts";

/** What about a memref does not fit, if anything. */
function excessOf(type: MemRefType, dataLayout: DataLayout): string | undefined {
  const { indexWidth, pointerSize } = dataLayout;
  const extent = staticExtentOf(type);
  const numbers = [...type.shape, ...(type.strided ? [...type.strided.strides, type.strided.offset] : [])];
  const indices = [...numbers.filter((number) => number !== DYNAMIC).map(BigInt), ...(extent ? [extent.end - 1n] : [])];
  const large = indices.find((index) => BigInt.asIntN(indexWidth, index) !== index);
  if (large !== undefined) return `which needs the index ${large}, but an index has only ${indexWidth} bits`;
  const bytes = extent ? extent.end * BigInt(sizeOf(type.elementType, dataLayout)) : 0n;
  const isAddressable = bytes < 2n ** BigInt(8 * pointerSize - 1);
  return isAddressable ? undefined : `which takes ${bytes} bytes, but a pointer has only ${8 * pointerSize} bits`;
}

/** Throws at the first memref that is too large for a narrow index, and on a narrow machine at such a constant too. */
export function refuseWideIndices(module: Operation, dataLayout: DataLayout): void {
  const { indexWidth, pointerSize } = dataLayout;
  const isNarrowMachine = pointerSize < 8;
  if (isNarrowMachine && indexWidth !== 8 * pointerSize)
    throw new CompileError(
      errorAt(module.loc, `an index must have ${8 * pointerSize} bits on this target, not ${indexWidth}`),
    );
  if (indexWidth >= 64) return;
  const seen = new Set<Type>();
  module.walk((op) => {
    for (const type of typesDefinedBy(op)) {
      const excess = type instanceof MemRefType && !seen.has(type) && excessOf(type, dataLayout);
      if (excess) throw new CompileError(opError(op, `has ${type}, ${excess}`));
      seen.add(type);
    }
    const constant = isNarrowMachine ? arith.ConstantOp.match(op)?.result : undefined;
    const index = (constant?.is(IndexType) && constantInteger(constant)) || 0n;
    // A mask such as 0xffffffff fits as an unsigned number.
    if (BigInt.asIntN(indexWidth, index) !== index && BigInt.asUintN(indexWidth, index) !== index)
      throw new CompileError(opError(op, `is ${index}, but an index has only ${indexWidth} bits on this target`));
  });
}
