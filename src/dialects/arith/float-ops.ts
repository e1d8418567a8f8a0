import { Trait } from "../../ir/index.ts";
import { floatBinary, floatUnary } from "./families.ts";

const { Commutative } = Trait;

export const NegFOp = floatUnary("arith.negf", "Flips the sign of a float.");
export const AddFOp = floatBinary("arith.addf", "Adds two floats.", Commutative);
export const SubFOp = floatBinary("arith.subf", "Subtracts one float from another.");
export const MulFOp = floatBinary("arith.mulf", "Multiplies two floats.", Commutative);
export const DivFOp = floatBinary("arith.divf", "Divides one float by another.");
export const RemFOp = floatBinary("arith.remf", "Gives the remainder, with the sign of the dividend.");
export const MaximumFOp = floatBinary("arith.maximumf", "Gives the greater float, or NaN if either is.", Commutative);
export const MinimumFOp = floatBinary("arith.minimumf", "Gives the lesser float, or NaN if either is.", Commutative);
export const MaxNumFOp = floatBinary("arith.maxnumf", "Gives the greater float, passing over a NaN.", Commutative);
export const MinNumFOp = floatBinary("arith.minnumf", "Gives the lesser float, passing over a NaN.", Commutative);
