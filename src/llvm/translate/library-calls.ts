// Calls of the C library and of the runtime that stand in for an instruction or an intrinsic.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { elementTypeOf, type Type, VectorType } from "../../ir/index.ts";
import { AttributePosition } from "../addon.ts";
import { libraryAlias } from "../own-names.ts";
import type { Emitter, Typed } from "./emitter.ts";

/** Like an intrinsic, such a function is taken not to set errno. `nobuiltin` keeps LLVM from computing it another way. */
const ATTRIBUTES = ["readnone", "nounwind", "willreturn", "speculatable", "nobuiltin"];

function declare(emitter: Emitter, name: string, type: native.FunctionType): native.Function {
  const { addon, api, module, symbols } = emitter;
  const symbol = symbols.has(name) ? libraryAlias(name) : name;
  const known = module.getFunction(symbol);
  if (known) return known;
  const func = api.Function.Create(type, Number(llvm.Linkage.toNumber("external")), symbol, module);
  for (const attribute of ATTRIBUTES) addon.addAttribute(func, AttributePosition.function, attribute);
  return func;
}

/** Calls a library's function that only computes its result, whatever the module itself means by the name. */
export function callLibrary(emitter: Emitter, name: string, result: Type, args: readonly Typed[]): native.Value {
  const inputs = args.map(({ type }) => type);
  const type = emitter.types.function(llvm.LLVMFunctionType.get(result, inputs));
  const values = args.map(({ value }) => value);
  return emitter.builder.CreateCall(type, declare(emitter, name, type), values);
}

/** Computes a scalar, or each lane of a vector from that lane of the arguments. A scalar argument goes to all lanes. */
export function mapLanes(
  { addon, builder, constants, ir }: Emitter,
  result: Type,
  args: readonly Typed[],
  compute: (scalars: readonly Typed[]) => native.Value,
): native.Value {
  if (!(result instanceof VectorType)) return compute(args);
  let vector: native.Value = constants.poison(result);
  for (let i = 0; i < result.elementCount; i++) {
    const lane = constants.of(ir.i32, i);
    const scalars = args.map(({ type, value }) => ({
      type: elementTypeOf(type),
      value: type instanceof VectorType ? addon.createExtractElement(builder, value, lane) : value,
    }));
    vector = addon.createInsertElement(builder, vector, compute(scalars), lane);
  }
  return vector;
}
