// Which tensors a module has. Each is an op's result or a function's argument, or has the type of one.
import * as bufferization from "../../dialects/bufferization/index.ts";
import {
  Callable,
  CompileError,
  FunctionType,
  isTensorType,
  type Operation,
  opError,
  TensorType,
  type Type,
} from "../../ir/index.ts";

type Test = (type: Type) => boolean;

function findInSignature({ inputs, results }: Pick<FunctionType, "inputs" | "results">, test: Test): Type | undefined {
  return [...inputs, ...results].map((type) => findInType(type, test)).find(Boolean);
}

function findInType(type: Type, test: Test): Type | undefined {
  return type instanceof FunctionType ? findInSignature(type, test) : test(type) ? type : undefined;
}

/** The first type that `op` brings in and that passes `test`. */
function findType(op: Operation, test: Test): Type | undefined {
  const signature = op.regions.length > 0 ? Callable.of(op)?.signature : undefined;
  let found = signature && findInSignature(signature, test);
  for (let i = 0; i < op.resultCount; i++) found ??= findInType(op.result(i).type, test);
  return found;
}

/** Whether there is anything for `tensors-to-buffers` to do. */
export function hasTensors(module: Operation): boolean {
  let isFound = false;
  module.walk((op) => {
    isFound ||= op.info.dialect === bufferization.dialect || findType(op, isTensorType) !== undefined;
  });
  return isFound;
}

function isSparse(type: Type): boolean {
  return type instanceof TensorType && String(type.encoding).startsWith("#sparse_tensor");
}

/** Any other encoding is only a label, but a sparse tensor is not passed or stored as a dense one is. */
export function refuseSparseTensors(module: Operation): void {
  const wayOut = "lower them first, with 'mlir-opt --sparsifier=enable-runtime-library=false'";
  module.walk((op) => {
    const type = findType(op, isSparse);
    if (type) throw new CompileError(opError(op, `uses ${type}, but sparse tensors are not supported; ${wayOut}`));
  });
}
