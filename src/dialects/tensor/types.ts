import {
  DYNAMIC,
  type Explicit,
  instanceOf,
  isTensorType,
  TensorType,
  type Type,
  typeRule,
  type UnrankedTensorType,
  type Verdict,
} from "../../ir/index.ts";
import { shapesAgree } from "../shapes.ts";

/** A ranked or unranked tensor type. */
export type BaseTensorType = TensorType | UnrankedTensorType;

/** A tensor whose rank is known. */
export const rankedTensor: Explicit<TensorType> = instanceOf("a ranked tensor", TensorType);
/** A ranked or unranked tensor. */
export const anyTensor: Explicit<BaseTensorType> = typeRule("a tensor", isTensorType);

/** What is wrong, if two types that an op connects have different element types. */
export function checkSameElements(from: { elementType: Type }, to: { elementType: Type }): Verdict {
  return from.elementType === to.elementType ? undefined : `needs one element type, but has ${from} and ${to}`;
}

/** What is wrong, if values of two types cannot have the same shape. */
export function checkShapesAgree(from: Type, to: Type): Verdict {
  return shapesAgree(from, to) ? undefined : `needs shapes that can be equal, but has ${from} and ${to}`;
}

/** Whether `precise` says all that `vague` does about a tensor, and perhaps more. */
export function refines(precise: Type, vague: Type): boolean {
  if (!(precise instanceof TensorType && vague instanceof TensorType)) return false;
  return (
    precise.with({ shape: vague.shape }) === vague &&
    precise.rank === vague.rank &&
    vague.shape.every((size, dim) => size === DYNAMIC || size === precise.shape[dim])
  );
}
