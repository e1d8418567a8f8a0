// Where the ops in destination-passing style keep their destinations.
import type { DestinationModel, Operation } from "../ir/index.ts";

/** For an op whose operands start with a source and then its one destination. */
export function secondOperand({ op }: { readonly op: Operation }): DestinationModel {
  return { destinations: op.operandUses.slice(1, 2) };
}

/** For an op whose last group of operands are its destinations. */
export function lastOperands({ op }: { readonly op: Operation }): DestinationModel {
  const { fields } = op.info.operands;
  const outputs = op.info.valuesNamed(op, fields[fields.length - 1].name);
  return { destinations: op.operandUses.slice(op.operandCount - outputs.length) };
}
