import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { MemRefType, type Type, type Value } from "../../../ir/index.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { castPointer, copyBytes, indexConstant, integerConstant, load, store, subtract } from "../instructions.ts";
import { type LLVMRewriter, llvmPattern } from "../pattern.ts";
import { stackSlot } from "../stack-slots.ts";
import { StoredDescriptor, UnrankedMemRefDescriptor } from "../unranked-descriptor.ts";
import { indexValue } from "./buffers.ts";

/** Ranked memrefs share one descriptor; an unranked one points at a copy of it on the stack. */
export const lowerCast = llvmPattern(
  memref.CastOp,
  ({ op, source: { type: from }, dest: { type: to } }, { source }, rewriter) => {
    if (from instanceof MemRefType === to instanceof MemRefType) rewriter.replace(op, source);
    else if (from instanceof MemRefType) {
      const slot = stackSlot(rewriter, source.type, indexConstant(rewriter, op.context.i64, 1));
      store(rewriter, source, slot);
      rewriter.replace(op, UnrankedMemRefDescriptor.pack(rewriter, [indexValue(rewriter, from.rank), slot]).value);
    } else
      rewriter.replace(
        op,
        load(rewriter, rewriter.convertType(to), new UnrankedMemRefDescriptor(source).memRefDescPtr(rewriter)),
      );
  },
);

/** A new unranked memref, with room on the stack for a ranked descriptor of `size` bytes that is still to be filled. */
export function newUnranked(
  rewriter: LLVMRewriter,
  rank: Value,
  pointerType: Type,
): { value: Value; ranked: StoredDescriptor; size: Value } {
  const { indexType, dataLayout, options } = rewriter.converter;
  const descriptor = UnrankedMemRefDescriptor.poison(rewriter, UnrankedMemRefDescriptor.typeFor(indexType));
  descriptor.setRank(rewriter, rank);
  const size = descriptor.computeSize(rewriter, indexType, dataLayout);
  const slot = stackSlot(rewriter, rewriter.context.i8, size, options);
  descriptor.setMemRefDescPtr(rewriter, slot);
  return { value: descriptor.value, ranked: new StoredDescriptor(slot, pointerType, indexType), size };
}

function castUnrankedSpace(rewriter: LLVMRewriter, source: UnrankedMemRefDescriptor, from: Type, to: Type): Value {
  const rank = source.rank(rewriter);
  const old = source.ranked(rewriter, from);
  const { value, ranked, size } = newUnranked(rewriter, rank, to);
  const [allocated, aligned] = [old.allocatedPtr(rewriter), old.alignedPtr(rewriter)].map((pointer) =>
    castPointer(rewriter, pointer, to),
  );
  ranked.setAllocatedPtr(rewriter, allocated);
  ranked.setAlignedPtr(rewriter, aligned);
  const [oldIndices, newIndices] = [old, ranked].map((descriptor) => descriptor.offsetBasePtr(rewriter));
  copyBytes(
    rewriter,
    newIndices,
    oldIndices,
    subtract(rewriter, size, indexValue(rewriter, 2 * rewriter.converter.dataLayout.pointerSize)),
  );
  return value;
}

/** A descriptor with both pointers cast to the other address space. */
export const lowerMemorySpaceCast = llvmPattern(
  memref.MemorySpaceCastOp,
  ({ op, source: original, dest: { type } }, { source }, rewriter) => {
    const { converter } = rewriter;
    const [from, to] = [original.type, type].map((each) => converter.elementPointerType(each));
    if (type instanceof MemRefType) {
      const fields = MemRefDescriptor.unpack(rewriter, source, type).map((field) =>
        field.type === from ? castPointer(rewriter, field, to) : field,
      );
      rewriter.replace(op, MemRefDescriptor.pack(rewriter, converter, type, fields).value);
    } else rewriter.replace(op, castUnrankedSpace(rewriter, new UnrankedMemRefDescriptor(source), from, to));
  },
);

function assume(rewriter: LLVMRewriter, cond: Value, tag: string, operands: readonly Value[]): void {
  rewriter.create(llvm.AssumeOp, {
    cond,
    op_bundle_tags: [tag],
    op_bundle_operands: operands,
    op_bundle_sizes: [operands.length],
  });
}

/** An `llvm.intr.assume` about the address of the first element. */
export const lowerAssumeAlignment = llvmPattern(
  memref.AssumeAlignmentOp,
  ({ op, result, alignment }, { memref: buffer }, rewriter) => {
    const start = new MemRefDescriptor(buffer).bufferPtr(rewriter, rewriter.converter, result.type);
    assume(rewriter, integerConstant(rewriter, op.context.i1, 1), "align", [start, indexValue(rewriter, alignment)]);
    rewriter.replace(op, buffer);
  },
);

/** An `llvm.intr.assume` of separate storage for each pair of buffers. */
export const lowerDistinctObjects = llvmPattern(memref.DistinctObjectsOp, ({ op, results }, { operands }, rewriter) => {
  if (operands.length > 1) {
    const starts = operands.map((buffer, i) =>
      new MemRefDescriptor(buffer).bufferPtr(rewriter, rewriter.converter, results[i].type),
    );
    const always = integerConstant(rewriter, op.context.i1, 1);
    for (const [i, first] of starts.entries())
      for (const second of starts.slice(i + 1)) assume(rewriter, always, "separate_storage", [first, second]);
  }
  rewriter.replace(op, operands);
});
