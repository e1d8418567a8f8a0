import * as llvm from "../../../dialects/llvm/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { elementAddress } from "../addressing.ts";
import { MemRefDescriptor } from "../descriptor.ts";
import { llvmPattern } from "../pattern.ts";

const IN_BOUNDS = { inBounds: true };

/** An `llvm.load` from the element's address. */
export const lowerLoad = llvmPattern(memref.LoadOp, (load, { memref: buffer, indices }, rewriter) => {
  const { nontemporal, alignment } = load;
  const addr = elementAddress(rewriter, load.memref.type, new MemRefDescriptor(buffer), indices, IN_BOUNDS);
  rewriter.replaceWithNew(load, llvm.LoadOp, {
    addr,
    nontemporal,
    alignment,
    res: rewriter.convertType(load.result.type),
  });
});

/** An `llvm.store` to the element's address. */
export const lowerStore = llvmPattern(memref.StoreOp, (store, { value, memref: buffer, indices }, rewriter) => {
  const { nontemporal, alignment } = store;
  const addr = elementAddress(rewriter, store.memref.type, new MemRefDescriptor(buffer), indices, IN_BOUNDS);
  rewriter.replaceWithNew(store, llvm.StoreOp, { value, addr, nontemporal, alignment });
});

/** A hint may name an element that does not exist, so its address is not marked as in bounds. */
export const lowerPrefetch = llvmPattern(memref.PrefetchOp, (prefetch, { memref: buffer, indices }, rewriter) => {
  const { isWrite, localityHint, isDataCache } = prefetch;
  const addr = elementAddress(rewriter, prefetch.memref.type, new MemRefDescriptor(buffer), indices);
  rewriter.replaceWithNew(prefetch, llvm.Prefetch, {
    addr,
    rw: Number(isWrite),
    hint: localityHint,
    cache: Number(isDataCache),
  });
});
