// Ops that keep their tensors. They are joined to the buffers around them by `to_tensor` and `to_buffer`.
import * as bufferization from "../../../dialects/bufferization/index.ts";
import { type BaseMemRefType, InsertionPoint, type Operation, type Type, type Value } from "../../../ir/index.ts";
import type { BufferizationModel } from "../bufferizable.ts";
import { isTensor } from "../in-place/uses.ts";
import type { BufferRewriter } from "./buffer-rewriter.ts";

/** Chooses the type of a tensor's buffer where nothing tells its layout. */
export type LayoutChoice = (tensor: Type) => BaseMemRefType;

/** Makes all users of `tensor` use its buffer. */
export function adoptTensor(b: BufferRewriter, tensor: Value, typeOf: LayoutChoice): void {
  const { uses } = tensor;
  const buffer = b.value(bufferization.ToBufferOp, { tensor, buffer: typeOf(tensor.type), read_only: true });
  for (const use of uses) use.set(buffer);
}

/** Such an op may keep or give back any of its operands, so no buffer that it has seen is written again. */
export function foreignModel(op: Operation, typeOf: LayoutChoice): BufferizationModel {
  const tensors = op.operandUses.filter(({ value }) => isTensor(value)).map((use) => ({ use, type: use.value.type }));
  return {
    access: () => ({ reads: true, escapes: true }),
    origin: "readOnly",
    rewrite(b) {
      for (const { use, type } of tensors) {
        const original = bufferization.ToBufferOp.producerOf(use.value)?.tensor;
        const parts = { buffer: use.value, result: type, restrict: true };
        use.set(original?.type === type ? original : b.value(bufferization.ToTensorOp, parts));
      }
      b.point = InsertionPoint.after(op);
      for (const result of op.results.filter(isTensor)) adoptTensor(b, result, typeOf);
    },
  };
}
