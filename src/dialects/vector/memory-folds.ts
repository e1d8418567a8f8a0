import {
  defineFold,
  type Fold,
  type FoldOutcome,
  IN_PLACE,
  MemRefType,
  sameElements,
  type Value,
  type VectorType,
  type ViewOf,
} from "../../ir/index.ts";
import * as memref from "../memref/index.ts";
import { knownConstant } from "../mixed-values.ts";
import { MaskOp } from "./mask-ops.ts";
import { LoadOp, MaskedLoadOp, MaskedStoreOp, StoreOp } from "./memory-ops.ts";
import { type Transfer, TransferReadOp, TransferWriteOp, transferDims } from "./transfer-ops.ts";

/** For each dimension of a transfer's vector, whether it is declared or known to stay in bounds. */
export function knownInBounds({ base, indices, permutation_map, in_bounds }: Transfer, vector: VectorType): boolean[] {
  const dims = transferDims(permutation_map);
  const fits = dims.map((dim, i) => {
    const start = dim === undefined ? undefined : knownConstant(indices[dim]);
    if (in_bounds[i] || dim === undefined || start === undefined) return in_bounds[i];
    return start >= 0 && start + vector.shape[i] <= base.type.shape[dim];
  });
  const allFit = dims.every((dim, i) => dim === undefined || fits[i]);
  return fits.map((fit) => fit || allFit);
}

function foldTransfer(transfer: Transfer, vector: VectorType): FoldOutcome {
  const in_bounds = knownInBounds(transfer, vector);
  if (sameElements(in_bounds, transfer.in_bounds)) return memref.foldMemRefCasts(transfer.op);
  Object.assign(transfer, { in_bounds });
  return IN_PLACE;
}

type Read = ViewOf<typeof TransferReadOp>;
type Write = ViewOf<typeof TransferWriteOp>;

/** Whether a read and a write move the same elements to and from the same lanes, and leave none out. */
function areMirrored(read: Read, write: Write): boolean {
  const isWhole = ({ op, mask, in_bounds }: Transfer): boolean =>
    !mask && op.parentOp?.info !== MaskOp && !in_bounds.includes(false);
  return (
    isWhole(read) &&
    isWhole(write) &&
    read.vector.type === write.valueToStore.type &&
    read.permutation_map.equals(write.permutation_map) &&
    sameElements(read.indices, write.indices)
  );
}

/** Reading what was just written to a tensor gives the vector that was written. */
function writtenVector(read: Read): Value | undefined {
  const write = TransferWriteOp.producerOf(read.base);
  return write && areMirrored(read, write) ? write.valueToStore : undefined;
}

/** Writing back what was read from a tensor gives that tensor. */
function unchangedTensor(write: Write): Value | undefined {
  const read = TransferReadOp.producerOf(write.valueToStore);
  return write.result && read?.base === write.base && areMirrored(read, write) ? write.base : undefined;
}

/** A cast that tells the last stride must stay, since the op is not valid without it. */
function foldPlainAccess({ op, base }: Pick<Transfer, "op" | "base">): FoldOutcome {
  const source = memref.CastOp.producerOf(base)?.source;
  return source?.is(MemRefType) && source.type.strided?.strides.at(-1) === 1 ? memref.foldMemRefCasts(op) : undefined;
}

/** The folds of the ops that read and write buffers and tensors. */
export const memoryFolds: readonly Fold[] = [
  defineFold(TransferReadOp, (read) => writtenVector(read) ?? foldTransfer(read, read.vector.type)),
  defineFold(TransferWriteOp, (write) => unchangedTensor(write) ?? foldTransfer(write, write.valueToStore.type)),
  defineFold(LoadOp, foldPlainAccess),
  defineFold(StoreOp, foldPlainAccess),
  ...[MaskedLoadOp, MaskedStoreOp].map((root): Fold => ({ root, folder: memref.foldMemRefCasts })),
];
