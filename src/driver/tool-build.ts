// What surrounds a compile in the tools, which have nothing else to do meanwhile, and so need no helper process.
import { Context, type Diagnostic, type Dialect, type Operation } from "../ir/index.ts";
import { readModule } from "../ir/read-module.ts";
import { startLoadingBindings } from "../llvm/bindings.ts";
import { lazy } from "../llvm/installation.ts";
import { targetFor } from "../llvm/native-cpu.ts";
import type { PassManager } from "../passes/framework/pass-manager.ts";
import { fileOf, flatten, revive } from "./locations-in-transit.ts";
import type { PipelineOptions, Supervision } from "./pipeline.ts";
import { ProgressLine } from "./progress.ts";
import { standardDialects } from "./standard.ts";

/** Code of the user's: more dialects, and passes to run before all others. */
export interface FrontEnd {
  readonly dialects: readonly Dialect[];
  readonly passes: PassManager;
}

/** A file to compile. */
export interface ToolRequest<Options> {
  readonly source: Uint8Array;
  readonly fileName: string;
  /** Plain data, and with the file, all that the result depends on. */
  readonly options: Options;
  /** No key can cover what this code does, so with it the cache is not used. */
  readonly frontEnd?: FrontEnd;
  /** The cache's folder, if there is to be one. */
  readonly cache: string | undefined;
  report(diagnostic: Diagnostic): void;
}

/** Reads the file and gives what `build` makes of it, which must be plain data. It shows progress, and uses the cache. */
export async function buildFile<Options extends PipelineOptions, T>(
  { frontEnd, cache, report, ...request }: ToolRequest<Options>,
  build: (module: Operation, options: Options & Supervision) => Promise<T>,
): Promise<T> {
  const { source, fileName, options } = request;
  const run = async (tell: typeof report): Promise<T> => {
    const line = ProgressLine.onTerminal({ isThreadBusy: true });
    const onDiagnostic = (diagnostic: Diagnostic): void => {
      line?.hide();
      tell(diagnostic);
    };
    const context = new Context({ dialects: [...standardDialects, ...(frontEnd?.dialects ?? [])], onDiagnostic });
    const read = (): Operation => {
      const module = readModule(context, source, { fileName });
      frontEnd?.passes.run(module);
      return module;
    };
    try {
      line?.show("read");
      const module = read();
      // The system loads one library at a time, and the passes need libLLVM first, to know the target.
      targetFor(options);
      startLoadingBindings();
      return await build(module, { ...options, original: read, onStage: (name) => line?.show(name) });
    } finally {
      line?.end();
    }
  };
  if (!cache || frontEnd) return run(report);
  const { cached } = await import("./cache.ts");
  const files = lazy(() => [fileOf(source, fileName)]);
  return cached(
    cache,
    request,
    (plain) => report(revive(plain, files())),
    (note) => run((diagnostic) => note(flatten(diagnostic))),
  );
}
