// How a dialect that the lowering has never heard of takes part in it.
import {
  type Context,
  type Dialect,
  FunctionType,
  type Operation,
  type Type,
  TypeAttr,
  typesOf,
  verify,
} from "../../ir/index.ts";
import { Bufferizable } from "../tensors/bufferizable.ts";
import type { LLVMPattern } from "./pattern.ts";
import type { LLVMTypeConverter } from "./type-converter.ts";

/** What a dialect adds to `--lower-to-llvm` and to `compile`, in any context that has the dialect. */
export interface LLVMLowering {
  /**
   * Rewrites the dialect's ops in terms of other dialects. It runs on a module that has an op or type of the dialect,
   * before loops are optimised and signatures are read, so it may change a function's arguments. If the dialect has
   * `Bufferizable` ops, it may leave them as they are while they are on tensors: it runs again once they are on buffers.
   */
  expand?(module: Operation): void;
  /** Adds rules for the dialect's types and memory spaces to each new converter. */
  configure?(converter: LLVMTypeConverter): void;
  /** For the ops that go straight to the LLVM dialect. */
  readonly patterns?: readonly LLVMPattern[];
}

const lowerings = new WeakMap<Dialect, LLVMLowering>();

/** Says how a dialect is lowered, as MLIR's `ConvertToLLVMPatternInterface` does. */
export function implementLLVMLowering(dialect: Dialect, lowering: LLVMLowering): void {
  lowerings.set(dialect, lowering);
}

/** The lowerings of a context's dialects, by the dialect's name. */
export function loweringsIn(context: Context): Map<string, LLVMLowering> {
  const found = new Map<string, LLVMLowering>();
  for (const dialect of context.dialects) {
    const lowering = lowerings.get(dialect);
    if (lowering) found.set(dialect.name, lowering);
  }
  return found;
}

/** The types that an op brings in: those of its results, its blocks' arguments and its attributes that are types. */
export function typesDefinedBy(op: Operation): Type[] {
  const blocks = op.regions.flatMap((region) => region.blocks);
  const named = op.properties.flatMap((property) => (property instanceof TypeAttr ? property.value : []));
  return [
    ...typesOf([...op.results, ...blocks.flatMap((block) => block.arguments)]),
    ...named.flatMap((type) => (type instanceof FunctionType ? [...type.inputs, ...type.results] : type)),
  ];
}

function firstInUse(module: Operation, dialects: readonly Dialect[]): Dialect | undefined {
  const withTypes = dialects.filter(({ types }) => types.size > 0);
  let found: Dialect | undefined;
  module.walk((op) => {
    if (op.info.dialect && dialects.includes(op.info.dialect)) found ??= op.info.dialect;
    for (const dialect of withTypes)
      if (!found && typesDefinedBy(op).some(({ kind }) => dialect.types.has(kind))) found = dialect;
  });
  return found;
}

/** Runs each `expand` that the module needs, once. One dialect may expand into another. */
export function expandDialects(module: Operation): void {
  let pending = module.context.dialects.filter((dialect) => lowerings.get(dialect)?.expand);
  while (pending.length > 0) {
    const next = firstInUse(module, pending);
    if (!next) return;
    pending = pending.filter((dialect) => dialect !== next);
    lowerings.get(next)?.expand?.(module);
    verify(module);
  }
}

/** Expands what has waited for its tensors to become buffers. Few contexts have such ops, and the others pay for no walk. */
export function expandBufferizedOps(module: Operation): void {
  const mayWait = (dialect: Dialect): boolean =>
    lowerings.has(dialect) && [...dialect.ops.values()].some((op) => Bufferizable.isImplementedBy(op));
  if (module.context.dialects.some(mayWait)) expandDialects(module);
}
