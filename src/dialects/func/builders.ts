import { type Builder, FunctionType, type Type, typesOf, type Value, type ViewOf } from "../../ir/index.ts";
import { type ValuesFor, valuesFor } from "../tuples.ts";
import { CallOp, FuncOp, ReturnOp } from "./ops.ts";

/** Builds a `func.func`. `body` gets the arguments, and what it returns gives the function its results. */
export function buildFunc<const Inputs extends readonly Type[] = readonly Type[]>(
  b: Builder,
  name: string,
  inputs: Inputs,
  // biome-ignore lint/suspicious/noConfusingVoidType: a function without results just ends
  body: (args: ValuesFor<Inputs>) => readonly Value[] | void,
): ViewOf<typeof FuncOp> {
  let results: readonly Type[] = [];
  const region = b.region(inputs, (args) => {
    const operands = body(valuesFor(inputs, args)) ?? [];
    results = typesOf(operands);
    b.create(ReturnOp, { operands });
  });
  return b.create(FuncOp, {
    sym_name: name,
    function_type: FunctionType.get(b.context, inputs, results),
    body: region,
  });
}

/** Builds a call of a function, and gives its results. */
export function buildCall(b: Builder, callee: ViewOf<typeof FuncOp>, operands: readonly Value[]): readonly Value[] {
  return b.create(CallOp, { callee: callee.sym_name, operands, results: callee.function_type.results }).results;
}
