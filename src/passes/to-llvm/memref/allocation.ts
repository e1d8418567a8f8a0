import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { InsertionPoint, NO_MATCH, typesOf } from "../../../ir/index.ts";
import { blockBefore, splitBlock } from "../blocks.ts";
import { jump } from "../instructions.ts";
import { type LLVMPattern, llvmPattern } from "../pattern.ts";
import { describeBuffer, rowMajorLayout } from "./buffers.ts";
import { allocateOnHeap, freeOnHeap } from "./heap.ts";
import { rankedDescriptor } from "./queries.ts";

/** A row-major descriptor of what `allocate` gives. */
function lowerAllocation(root: typeof memref.AllocOp, allocate: typeof allocateOnHeap): LLVMPattern {
  return llvmPattern(root, ({ op, memref: { type }, alignment }, { dynamicSizes }, rewriter) => {
    if (!memref.hasIdentityLayout(type)) return NO_MATCH;
    const layout = rowMajorLayout(rewriter, type, dynamicSizes);
    rewriter.replace(op, describeBuffer(rewriter, type, layout, ...allocate(rewriter, type, layout, alignment)));
  });
}

/** A call of the allocator. */
export const lowerAlloc = lowerAllocation(memref.AllocOp, allocateOnHeap);

/** An `llvm.alloca`, which is both the allocated and the aligned pointer. */
export const lowerAlloca = lowerAllocation(memref.AllocaOp, (rewriter, type, { elementCount }, alignment) => {
  const [elem_type, res] = [rewriter.convertType(type.elementType), rewriter.converter.elementPointerType(type)];
  const pointer = rewriter.value(llvm.AllocaOp, { elem_type, arraySize: elementCount, alignment, res });
  return [pointer, pointer];
});

/** Frees the allocated pointer, which any view of the buffer still has. */
export const lowerDealloc = llvmPattern(memref.DeallocOp, ({ op, memref: { type } }, { memref: buffer }, rewriter) => {
  freeOnHeap(rewriter, rankedDescriptor(rewriter, type, buffer).allocatedPtr(rewriter));
  rewriter.erase(op);
});

/** The body, which may be several blocks by now, goes between a `stacksave` and a `stackrestore`. */
export const lowerAllocaScope = llvmPattern(memref.AllocaScopeOp, ({ op, results, bodyRegion }, _, rewriter) => {
  const rest = splitBlock(rewriter);
  const exit =
    results.length > 0 ? blockBefore(rewriter, rest, rewriter.converter.convertTypes(typesOf(results))) : rest;
  const ptr = rewriter.value(llvm.StackSaveOp, { res: llvm.LLVMPointerType.get(op.context) });
  jump(rewriter, bodyRegion.entry);
  const ends = bodyRegion.blocks.flatMap((block) => memref.AllocaScopeReturnOp.match(block.last) ?? []);
  exit.region?.takeBlocks(bodyRegion, exit);
  for (const end of ends) {
    const yielded = end.results.map((value) => rewriter.remapped(value));
    rewriter.point = InsertionPoint.before(end.op);
    rewriter.create(llvm.StackRestoreOp, { ptr });
    jump(rewriter, exit, yielded);
    rewriter.erase(end);
  }
  if (exit !== rest) rewriter.at(InsertionPoint.atEnd(exit), () => jump(rewriter, rest));
  rewriter.replace(op, exit.arguments);
});
