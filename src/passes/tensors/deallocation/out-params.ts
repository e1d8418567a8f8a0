import * as func from "../../../dialects/func/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  Builder,
  CompileError,
  DYNAMIC,
  exitsOf,
  FunctionType,
  MemRefType,
  type Operation,
  opError,
  symbolName,
  typesOf,
  type Value,
  visibilityOf,
} from "../../../ir/index.ts";
import { CallGraph, type Func } from "../../analysis/calls.ts";
import { booleanOption, type OptionValues } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";

const options = {
  addResultAttr: booleanOption("Mark each new parameter with 'bufferize.result'."),
  hoistStaticAllocs: booleanOption("Use the parameter in the place of a returned allocation of static shape."),
  hoistDynamicAllocs: booleanOption("Likewise for one whose sizes are arguments of the function."),
  modifyPublicFunctions: booleanOption("Change public functions too."),
};
type Options = OptionValues<typeof options>;

/** A result that becomes a parameter. */
interface Output {
  readonly position: number;
  readonly type: MemRefType;
  /** The positions of the arguments that are its dynamic sizes. */
  readonly sizes: readonly number[];
}

/** The allocation that a function's only return gives at `position`. */
function returnedAllocation({ body }: Func, position: number): ReturnType<typeof memref.AllocOp.match> {
  const exits = exitsOf(body);
  return exits.length === 1 ? memref.AllocOp.producerOf(exits[0].operand(position)) : undefined;
}

function outputsOf(function_: Func, { hoistDynamicAllocs }: Options): Output[] {
  return function_.function_type.results.flatMap((type, position) => {
    if (!(type instanceof MemRefType)) return [];
    const sizes = hoistDynamicAllocs ? (returnedAllocation(function_, position)?.dynamicSizes ?? []) : [];
    const areArguments = sizes.every((size) => !size.definingOp && size.block === function_.body.first);
    return { position, type, sizes: areArguments ? sizes.map((size) => size.index) : [] };
  });
}

function changeFunction(function_: Func, outputs: readonly Output[], options: Options): void {
  const { op, body, function_type, arg_attrs, res_attrs } = function_;
  const { context } = op;
  const without = <T>(list: readonly T[]): T[] =>
    list.filter((_, i) => !outputs.some(({ position }) => position === i));
  for (const { position, type, sizes } of body.isEmpty ? [] : outputs) {
    const target = body.entry.addArgument(type, op.loc);
    const allocation = (type.hasStaticShape ? options.hoistStaticAllocs : sizes.length > 0)
      ? returnedAllocation(function_, position)
      : undefined;
    allocation?.memref.replaceAllUsesWith(target);
    allocation?.op.erase();
    for (const exit of allocation ? [] : exitsOf(body))
      Builder.before(exit).create(memref.CopyOp, { source: exit.operand(position), target });
  }
  for (const exit of exitsOf(body)) exit.setOperands(without(exit.operands));

  const mark = options.addResultAttr ? context.unit : undefined;
  const attributes = [
    ...function_type.inputs.map((_, i) => arg_attrs?.[i] ?? context.emptyDictionary),
    ...outputs.map(({ position }) => (res_attrs?.[position] ?? context.emptyDictionary).with("bufferize.result", mark)),
  ];
  const inputs = [...function_type.inputs, ...outputs.map(({ type }) => type)];
  function_.function_type = FunctionType.get(context, inputs, without(function_type.results));
  function_.arg_attrs = attributes.some(({ entries }) => entries.length > 0) ? attributes : undefined;
  function_.res_attrs = res_attrs && without(res_attrs);
}

function changeCall(op: Operation, outputs: readonly Output[]): void {
  const b = Builder.before(op);
  const { callee, no_inline } = func.CallOp.view(op);
  const buffers = outputs.map(({ position, type, sizes }): Value => {
    const plain = MemRefType.get(type.shape, type.elementType, undefined, type.memorySpace);
    const isSized = type.shape.filter((size) => size === DYNAMIC).length === sizes.length;
    if (!isSized || !memref.canCast(plain, type))
      throw new CompileError(opError(op, `cannot allocate its result, a ${type}, for ${symbolName(callee)} to fill`));
    const allocation = b.value(memref.AllocOp, { memref: plain, dynamicSizes: sizes.map((i) => op.operand(i)) });
    const buffer = memref.castTo(b, allocation, type);
    op.result(position).replaceAllUsesWith(buffer);
    return buffer;
  });
  const kept = op.results.filter(({ index }) => !outputs.some(({ position }) => position === index));
  const call = b.create(func.CallOp, {
    callee,
    no_inline,
    operands: [...op.operands, ...buffers],
    results: typesOf(kept),
  });
  for (const [i, result] of kept.entries()) result.replaceAllUsesWith(call.results[i]);
  op.erase();
}

export const bufferResultsToOutParams = definePass("buffer-results-to-out-params", {
  summary: "Turns each ranked memref result into a last parameter, which the caller allocates and the function fills.",
  ownText: true,
  anchor: "builtin.module",
  options,
  run(module, options) {
    const graph = new CallGraph(module);
    for (const function_ of graph.components.flat()) {
      const isPublic = visibilityOf(function_.op) === "public";
      if (function_.body.isEmpty || graph.isAddressTaken(function_) || (isPublic && !options.modifyPublicFunctions))
        continue;
      const outputs = outputsOf(function_, options);
      if (outputs.length === 0) continue;
      changeFunction(function_, outputs, options);
      for (const call of graph.callsOf(function_)) changeCall(call, outputs);
    }
  },
});
