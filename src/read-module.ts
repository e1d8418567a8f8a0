import { type Context, type Operation, type ParseOptions, parseModule } from "./ir/index.ts";

/** How to read a module. */
export type ReadOptions = ParseOptions;

/** Reads a module from text, or from the bytes of a file. */
export function readModule(context: Context, source: string | Uint8Array, options: ReadOptions = {}): Operation {
  return parseModule(context, typeof source === "string" ? source : new TextDecoder().decode(source), options);
}
