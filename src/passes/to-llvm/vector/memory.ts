// Lowers the ops that move one row between a vector and a memref.
import * as llvm from "../../../dialects/llvm/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { NO_MATCH, type Value, VectorType } from "../../../ir/index.ts";
import { isRowTransfer } from "../../expand/vector/transfers.ts";
import { elementAddress, type LLVMPattern, type LLVMRewriter, llvmPattern, MemRefDescriptor } from "../index.ts";
import { splat } from "./elements.ts";
import { RowAccess, type RowPlace } from "./row-access.ts";

/** The access of `op` to a row of `type`, given its converted address. Gives nothing for an n-D vector or a tensor. */
function accessOf(
  rewriter: LLVMRewriter,
  op: { readonly base: Value; readonly alignment?: number },
  { rank, elementCount: width }: VectorType,
  place: Pick<RowPlace, "base" | "indices" | "dim" | "isVectorAligned">,
): RowAccess | undefined {
  if (rank > 1 || !vector.isOnBuffer(op)) return undefined;
  return new RowAccess(rewriter, { ...place, type: op.base.type, alignment: op.alignment, width });
}

function plainAccesses(isVectorAligned: boolean): LLVMPattern[] {
  const lowerLoad = llvmPattern(vector.LoadOp, (op, { base, indices }, rewriter) => {
    const {
      nontemporal,
      alignment,
      base: { type },
      result,
    } = op;
    if (type.elementType instanceof VectorType) {
      const addr = elementAddress(rewriter, type, new MemRefDescriptor(base, type), indices);
      return rewriter.replace(
        op,
        rewriter.value(llvm.LoadOp, { addr, nontemporal, alignment, res: rewriter.convertType(result.type) }),
      );
    }
    const access = accessOf(rewriter, op, result.type, { base, indices, isVectorAligned });
    return access ? rewriter.replace(op, access.read({ nontemporal })) : NO_MATCH;
  });

  const lowerStore = llvmPattern(vector.StoreOp, (op, { base, indices, valueToStore: value }, rewriter) => {
    const {
      nontemporal,
      alignment,
      base: { type },
    } = op;
    if (type.elementType instanceof VectorType) {
      const addr = elementAddress(rewriter, type, new MemRefDescriptor(base, type), indices);
      rewriter.create(llvm.StoreOp, { value, addr, nontemporal, alignment });
    } else {
      const access = accessOf(rewriter, op, op.valueToStore.type, { base, indices, isVectorAligned });
      if (!access) return NO_MATCH;
      access.write(value, { nontemporal });
    }
    rewriter.erase(op);
  });
  return [lowerLoad, lowerStore];
}

const lowerMaskedLoad = llvmPattern(vector.MaskedLoadOp, (op, { base, indices, mask, pass_thru }, rewriter) => {
  const access = accessOf(rewriter, op, op.result.type, { base, indices });
  return access ? rewriter.replace(op, access.read({ mask, others: pass_thru })) : NO_MATCH;
});

const lowerMaskedStore = llvmPattern(vector.MaskedStoreOp, (op, { base, indices, mask, valueToStore }, rewriter) => {
  const access = accessOf(rewriter, op, op.valueToStore.type, { base, indices });
  if (!access) return NO_MATCH;
  access.write(valueToStore, { mask });
  rewriter.erase(op);
});

const lowerGather = llvmPattern(vector.GatherOp, (op, { base, offsets, indices, mask, pass_thru }, rewriter) => {
  const access = accessOf(rewriter, op, op.result.type, { base, indices: offsets });
  return access ? rewriter.replace(op, access.gather(indices, mask, pass_thru)) : NO_MATCH;
});

const lowerScatter = llvmPattern(vector.ScatterOp, (op, { base, offsets, indices, mask, valueToStore }, rewriter) => {
  const access = accessOf(rewriter, op, op.valueToStore.type, { base, indices: offsets });
  if (!access) return NO_MATCH;
  access.scatter(indices, mask, valueToStore);
  rewriter.erase(op);
});

const lowerExpandLoad = llvmPattern(vector.ExpandLoadOp, (op, { base, indices, mask, pass_thru }, rewriter) => {
  const access = accessOf(rewriter, op, op.result.type, { base, indices });
  return access ? rewriter.replace(op, access.expand(mask, pass_thru)) : NO_MATCH;
});

const lowerCompressStore = llvmPattern(
  vector.CompressStoreOp,
  (op, { base, indices, mask, valueToStore }, rewriter) => {
    const access = accessOf(rewriter, op, op.valueToStore.type, { base, indices });
    if (!access) return NO_MATCH;
    access.compress(mask, valueToStore);
    rewriter.erase(op);
  },
);

function transferAccess(
  rewriter: LLVMRewriter,
  op: vector.Transfer,
  type: VectorType,
  base: Value,
  indices: readonly Value[],
): RowAccess | undefined {
  const [dim] = vector.transferDims(op.permutation_map);
  return isRowTransfer(op, type) ? accessOf(rewriter, op, type, { base, indices, dim }) : undefined;
}

const lowerTransferRead = llvmPattern(vector.TransferReadOp, (op, { base, indices, mask, padding }, rewriter) => {
  const access = transferAccess(rewriter, op, op.vector.type, base, indices);
  if (!access) return NO_MATCH;
  rewriter.replace(
    op,
    access.read({ mask, others: mask && splat(rewriter, rewriter.convertType(op.vector.type), padding) }),
  );
});

const lowerTransferWrite = llvmPattern(
  vector.TransferWriteOp,
  (op, { base, indices, mask, valueToStore }, rewriter) => {
    const access = transferAccess(rewriter, op, op.valueToStore.type, base, indices);
    if (!access) return NO_MATCH;
    access.write(valueToStore, { mask });
    rewriter.erase(op);
  },
);

const lowerTypeCast = llvmPattern(vector.TypeCastOp, (op, { memref }, rewriter) => {
  const source = new MemRefDescriptor(memref, op.memref.type);
  const [allocated, aligned] = [source.allocatedPtr(rewriter), source.alignedPtr(rewriter)];
  rewriter.replace(
    op,
    MemRefDescriptor.fromStaticShape(rewriter, rewriter.converter, op.result.type, allocated, aligned).value,
  );
});

/** The lowerings of the ops on memrefs. With `isVectorAligned`, plain loads and stores assume the alignment of their vector. */
export function memoryLowerings(isVectorAligned: boolean): readonly LLVMPattern[] {
  return [
    ...plainAccesses(isVectorAligned),
    lowerMaskedLoad,
    lowerMaskedStore,
    lowerGather,
    lowerScatter,
    lowerExpandLoad,
    lowerCompressStore,
    lowerTransferRead,
    lowerTransferWrite,
    lowerTypeCast,
  ];
}
