// The ops with which a program steers its own bufferization.
import * as bufferization from "../../../dialects/bufferization/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import { mergeMixed } from "../../../dialects/mixed-values.ts";
import { MemRefType } from "../../../ir/index.ts";
import { Bufferizable } from "../bufferizable.ts";
import { anyLayoutType, rowMajorType } from "../rewrite/layouts.ts";

Bufferizable.implement(bufferization.AllocTensorOp, (alloc) => ({
  access: () => ({ reads: true }),
  origin: alloc.copy ? "allocated" : "uninitialized",
  rewrite(b) {
    const { copy, memory_space, result } = alloc;
    const { shape, elementType } = result.type;
    const buffer = copy
      ? b.copyAs(copy, rowMajorType(result.type, memory_space ?? b.buffer(copy).type.memorySpace))
      : b.allocate(mergeMixed(shape, alloc.dynamic_sizes), elementType, memory_space);
    b.replace(alloc, buffer);
  },
}));

// A tensor's buffer may be shared with others, so only deallocation can tell when to free it.
Bufferizable.implement(bufferization.DeallocTensorOp, (dealloc) => ({ rewrite: (b) => b.erase(dealloc) }));

Bufferizable.implement(bufferization.MaterializeInDestinationOp, (materialize) => ({
  access(operand) {
    const [source] = materialize.op.operandUses;
    return operand === source ? { reads: true } : { writes: true, insists: true, source, result: materialize.result };
  },
  rewrite(b) {
    const dest = b.copy(materialize.source, materialize.dest);
    b.replace(materialize, materialize.result ? dest : []);
  },
}));

Bufferizable.implement(bufferization.ToTensorOp, (conversion) => ({
  origin: !conversion.restrict ? "allocated" : conversion.writable ? "borrowed" : "readOnly",
  rewrite(b) {
    const { buffer, result, restrict } = conversion;
    const [{ type }, plain] = [buffer, rowMajorType(result.type, buffer.type.memorySpace)];
    if (!restrict)
      b.explainCopy(buffer, { reason: "without 'restrict' the memref may change while the tensor is in use" });
    if (!restrict || (type instanceof MemRefType && !type.strided))
      return b.replace(conversion, b.copyAs(buffer, plain));
    const isRanked = type instanceof MemRefType && plain instanceof MemRefType;
    const wanted = isRanked ? type.with({ shape: plain.shape }) : anyLayoutType(plain, type.memorySpace);
    b.replace(conversion, memref.castTo(b, buffer, wanted));
  },
}));

Bufferizable.implement(bufferization.ToBufferOp, (conversion) => ({
  access: () => ({ reads: true, writes: !conversion.read_only, escapes: true }),
  rewrite: (b) => b.replace(conversion, b.convert(conversion.tensor, conversion.buffer.type)),
}));
