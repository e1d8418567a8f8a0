import { Context, type Operation, print, readModule, standardDialects } from "../../../../src/core.ts";

/** Reads into a context of its own, as another process would. */
export function read(source: string | Uint8Array): Operation {
  const context = new Context({ dialects: standardDialects, allowUnregisteredDialects: true });
  return readModule(context, source, { fileName: "input" });
}

/** Text that leaves nothing out. */
export function everything(module: Operation): string {
  return print(module, { generic: true, debugInfo: true });
}
