// The named ops that apply one function to each element. The unsigned extremes have no op of their own.
import { defineOp } from "../../ir/index.ts";
import type { ScalarFn } from "./attributes.ts";
import { elementwiseModel, formOf } from "./elementwise.ts";
import { type NamedDefinition, namedDeclaration } from "./named.ts";
import { Structured } from "./structured.ts";

function applying(fn: ScalarFn): NamedDefinition {
  const name = `linalg.${fn.replace(/_signed$/, "")}`;
  const summary = `Computes '${fn}' element by element.`;
  const definition = defineOp(name, { summary, ...namedDeclaration(name, formOf(fn)) });
  Structured.implement(definition, elementwiseModel);
  return definition;
}

export const ExpOp = applying("exp");
export const LogOp = applying("log");
export const AbsOp = applying("abs");
export const CeilOp = applying("ceil");
export const FloorOp = applying("floor");
export const NegFOp = applying("negf");
export const ReciprocalOp = applying("reciprocal");
export const RoundOp = applying("round");
export const SqrtOp = applying("sqrt");
export const RsqrtOp = applying("rsqrt");
export const SquareOp = applying("square");
export const TanhOp = applying("tanh");
export const ErfOp = applying("erf");
export const AddOp = applying("add");
export const SubOp = applying("sub");
export const MulOp = applying("mul");
export const DivOp = applying("div");
export const DivUnsignedOp = applying("div_unsigned");
export const MaxOp = applying("max_signed");
export const MinOp = applying("min_signed");
export const PowFOp = applying("powf");
export const SelectOp = applying("select");
