// Ops that are the same on buffers as on tensors, but for their results.
import { Structured, type StructuredModel } from "../../../dialects/linalg/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { constantInteger, type Operation, sameElements, Trait, type Use } from "../../../ir/index.ts";
import { Bufferizable, type BufferizationModel, destinationAccess, type OperandAccess } from "../bufferizable.ts";

function structuredAccess({ inputs, maps, body }: StructuredModel, operand: Use): OperandAccess {
  const { index } = operand;
  const visitsEachOnce = maps[index].isPermutation;
  // The body of a `linalg.map` has no argument for its output.
  const isUsed = body.arguments.at(index)?.hasUses ?? false;
  return {
    ...destinationAccess(operand),
    reads: isUsed || (index >= inputs.length && !visitsEachOnce),
    isInStepWith: (written) => visitsEachOnce && maps[index].equals(maps[written.index]),
  };
}

/** How a structured op bufferizes, of whichever dialect it is. */
export function structuredModel(op: Operation): BufferizationModel | undefined {
  const structured = Structured.of(op);
  return structured && { access: (operand) => structuredAccess(structured, operand) };
}

Bufferizable.implement(vector.TransferReadOp, () => ({ access: destinationAccess }));
Bufferizable.implement(vector.GatherOp, () => ({ access: destinationAccess }));
Bufferizable.implement(vector.ScatterOp, () => ({ access: destinationAccess }));

Bufferizable.implement(vector.TransferWriteOp, (write) => ({
  access(base) {
    const coversAll =
      !write.mask &&
      !write.op.parentOp?.hasTrait(Trait.Predicates) &&
      write.permutation_map.isIdentity &&
      write.indices.every((index) => constantInteger(index) === 0n) &&
      sameElements(write.valueToStore.type.shape, write.base.type.shape);
    return { ...destinationAccess(base), reads: !coversAll };
  },
}));
