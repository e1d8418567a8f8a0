// How a dialect that the lowering has never heard of takes part in it.
import { type Context, type Dialect, type Operation, verify } from "../../ir/index.ts";
import type { LLVMPattern } from "./pattern.ts";
import type { LLVMTypeConverter } from "./type-converter.ts";

/** What a dialect adds to `--lower-to-llvm` and to `compile`, in any context that has the dialect. */
export interface LLVMLowering {
  /**
   * Rewrites the dialect's ops in terms of other dialects. It runs on a module that has such an op, before loops are
   * optimised and before signatures are read, so it may change a function's arguments.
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

/** Runs each `expand` that the module needs, once. One dialect may expand into another. */
export function expandDialects(module: Operation): void {
  const pending = new Set(module.context.dialects.filter((dialect) => lowerings.get(dialect)?.expand));
  while (pending.size > 0) {
    let next: Dialect | undefined;
    module.walk(({ info: { dialect } }) => {
      if (dialect && !next && pending.has(dialect)) next = dialect;
    });
    if (!next) return;
    pending.delete(next);
    lowerings.get(next)?.expand?.(module);
    verify(module);
  }
}
