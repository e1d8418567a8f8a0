import { type Context, isBytecode, type Operation, type ParseOptions, parseModule, readBytecode } from "./index.ts";

/** How to read a module. */
export type ReadOptions = ParseOptions;

/** Reads a module from text, or from the bytes of a file, which may be text or bytecode. */
export function readModule(context: Context, source: string | Uint8Array, options: ReadOptions = {}): Operation {
  if (typeof source !== "string" && isBytecode(source)) return readBytecode(context, source, options);
  return parseModule(context, typeof source === "string" ? source : new TextDecoder().decode(source), options);
}
