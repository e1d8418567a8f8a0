import { CompileError, type Operation, opError, type Value, VectorType } from "../../../ir/index.ts";

/** A vector becomes an op for each row or lane, here or in LLVM, so a short line could ask for any amount of work. */
const MAX_VECTOR_ELEMENTS = 2 ** 16;

/** Throws if `value`, which belongs to `op`, is a vector that is too large to lower. */
export function refuseHugeVector(op: Operation, { type }: Value): void {
  if (!(type instanceof VectorType) || type.elementCount <= MAX_VECTOR_ELEMENTS) return;
  const reason = `a vector can be lowered only up to ${MAX_VECTOR_ELEMENTS} elements; loop over a memref instead`;
  throw new CompileError(opError(op, `works on a ${type}, but ${reason}`));
}

/** Throws if `op` takes or gives a vector that is too large to lower. */
export function refuseHugeVectors(op: Operation): void {
  for (let i = 0; i < op.resultCount; i++) refuseHugeVector(op, op.result(i));
  for (let use = op.firstOperand; use; use = use.nextOperand) refuseHugeVector(op, use.value);
}
