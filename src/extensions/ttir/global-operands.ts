// On the host there is no launch, so a kernel takes its global operands after its own arguments:
//   func.func @k(%n: index) { %a = ttir.get_global_operand(3) : memref<4xf32> ... }
//   func.func @k(%n: index, %a: memref<4xf32>) { ... }
// A function that calls a kernel is part of the same launch: it takes those operands too, and passes them on.
import type { ViewOf } from "../../api/declare.ts";
import * as func from "../../api/dialects/func.ts";
import {
  CompileError,
  FunctionType,
  ModuleOp,
  noteAt,
  type Operation,
  opError,
  SKIP,
  type Value,
} from "../../api/ir.ts";
import { GetGlobalOperandOp } from "./ops.ts";

type Request = ViewOf<typeof GetGlobalOperandOp>;

class Kernel {
  /** For each index that the function or one of its callees asks for, the first op to do so. */
  readonly needs = new Map<number, Request>();
  readonly requests: Request[] = [];
  readonly callers: (readonly [Kernel, ViewOf<typeof func.CallOp>])[] = [];
  /** The new arguments by their operand's index, in ascending order. */
  readonly operands = new Map<number, Value>();

  constructor(readonly fn: ViewOf<typeof func.FuncOp>) {}

  /** Whether the function did not need this operand yet. */
  require(request: Request): boolean {
    const { op, operand_index, result } = request;
    const first = this.needs.get(operand_index);
    if (!first) this.needs.set(operand_index, request);
    else if (first.result.type !== result.type) {
      const note = noteAt(first.op.loc, `it is ${first.result.type} here`);
      throw new CompileError(opError(op, `gives operand ${operand_index} a second type, ${result.type}`, note));
    }
    return !first;
  }

  addArguments(): void {
    const { fn } = this;
    const { context } = fn.op;
    for (const [index, { op, result }] of [...this.needs].sort(([a], [b]) => a - b))
      this.operands.set(index, fn.body.entry.addArgument(result.type, op.loc));
    const inputs = fn.body.entry.arguments.map(({ type }) => type);
    fn.function_type = FunctionType.get(context, inputs, fn.function_type.results);
    const attributes = fn.arg_attrs;
    if (attributes) fn.arg_attrs = inputs.map((_, i) => attributes[i] ?? context.emptyDictionary);
  }

  operand(index: number): Value {
    const value = this.operands.get(index);
    if (!value) throw new Error(`@${this.fn.sym_name} was given no argument for operand ${index}`);
    return value;
  }
}

/** The functions of a module that need global operands, themselves or through their callees. */
function findKernels(module: Operation): Kernel[] {
  const functions = module.regions[0].entry.ops.flatMap((op) => func.FuncOp.match(op) ?? []);
  const byName = new Map(functions.map((fn) => [fn.sym_name, new Kernel(fn)]));
  const pending: (readonly [Kernel, Request])[] = [];
  const addresses: ViewOf<typeof func.ConstantOp>[] = [];
  for (const kernel of byName.values()) {
    kernel.fn.body.walk((op) => {
      const [request, call, address] = [GetGlobalOperandOp.match(op), func.CallOp.match(op), func.ConstantOp.match(op)];
      if (request) kernel.requests.push(request);
      if (call) byName.get(call.callee)?.callers.push([kernel, call]);
      if (address) addresses.push(address);
      return op.info === ModuleOp ? SKIP : undefined;
    });
    for (const request of kernel.requests) pending.push([kernel, request]);
  }
  for (const [kernel, request] of pending)
    if (kernel.require(request)) for (const [caller] of kernel.callers) pending.push([caller, request]);

  const address = addresses.find(({ value }) => byName.get(value)?.needs.size);
  if (address)
    throw new CompileError(opError(address.op, "names a kernel with global operands, which must be called directly"));
  return [...byName.values()].filter(({ needs }) => needs.size > 0);
}

function passOperands(module: Operation): void {
  const kernels = findKernels(module);
  for (const kernel of kernels) kernel.addArguments();
  for (const kernel of kernels) {
    for (const { op, operand_index, result } of kernel.requests) {
      result.replaceAllUsesWith(kernel.operand(operand_index));
      op.erase();
    }
    for (const [caller, call] of kernel.callers) {
      const { operands, arg_attrs, op } = call;
      call.operands = [...operands, ...[...kernel.operands.keys()].map((index) => caller.operand(index))];
      if (arg_attrs) call.arg_attrs = call.operands.map((_, i) => arg_attrs[i] ?? op.context.emptyDictionary);
    }
  }
}

/** Turns each `ttir.get_global_operand` into a trailing argument, one for each distinct index, in ascending order. */
export function globalOperandsToArguments(root: Operation): void {
  root.walkPostOrder((op) => op.info === ModuleOp && passOperands(op));
}
