import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { FrontEnd } from "../../src/driver/tool-build.ts";
import {
  type AnyPassDefinition,
  Context,
  type Dialect,
  PassManager,
  PassRegistry,
  standardDialects,
  standardPasses,
} from "../../src/driver/tool-support.ts";
import { type Command, type CommandLine, type Flag, type FlagValues, rejectUnknownFlags } from "./command-line.ts";
import { UsageError } from "./report.ts";

const group = "Plugins:";

/** The flags that name plugins. */
export const PLUGIN_FLAGS = {
  "load-dialect-plugin": { type: "list", group, help: "Add the dialects and passes that a JavaScript module exports" },
  "load-pass-plugin": { type: "list", group, help: "The same. Each pass becomes a flag, which runs it" },
} as const;

/** What some plugins export. */
export interface Plugins {
  readonly passes: readonly AnyPassDefinition[];
  readonly dialects: readonly Dialect[];
}

const isPass = (value: unknown): value is AnyPassDefinition => typeof value === "function" && "passName" in value;
const isDialect = (value: unknown): value is Dialect =>
  value instanceof Object && "ops" in value && value.ops instanceof Map;

/**
 * Makes "memref-llvm" mean this copy of the package, wherever a plugin lies and whatever is installed beside it.
 * With another copy's classes, no op or type of ours would match.
 */
async function shareThisPackage(): Promise<void> {
  const hooks = `export const resolve = (specifier, context, next) =>
    next(specifier, specifier.split("/")[0] === "memref-llvm" ? { ...context, parentURL: ${JSON.stringify(import.meta.url)} } : context);`;
  const { register } = await import("node:module");
  register(`data:text/javascript,${encodeURIComponent(hooks)}`);
}

function refuseClashes<T>(noun: string, members: readonly T[], nameOf: (member: T) => string): void {
  const names = [...new Set(members)].map(nameOf);
  const taken = names.find((name, i) => names.indexOf(name) < i);
  if (taken) throw new UsageError(`a plugin defines the ${noun} '${taken}', but there is one of that name already`);
}

function whyNotLoaded(path: string, error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const isTypeScript = "code" in error && error.code === "ERR_UNKNOWN_FILE_EXTENSION" && /\.m?ts$/.test(path);
  return isTypeScript
    ? `Node.js ${process.version} does not read TypeScript; compile it, or install tsx and set NODE_OPTIONS=--import=tsx`
    : error.message;
}

async function loadPlugin(path: string): Promise<unknown[]> {
  const module: object = await import(pathToFileURL(resolve(path)).href).catch((error: unknown) => {
    throw new UsageError(`cannot load the plugin '${path}': ${whyNotLoaded(path, error)}`);
  });
  const exported = Object.values(module)
    .flat()
    .filter((value) => isPass(value) || isDialect(value));
  if (exported.length === 0)
    throw new UsageError(`the plugin '${path}' exports nothing made by definePass or defineDialect`);
  return exported;
}

/** Imports JavaScript modules, and gathers the passes and dialects that they export, alone or in arrays. */
export async function loadPlugins(flags: FlagValues<typeof PLUGIN_FLAGS>): Promise<Plugins> {
  const paths = [...(flags["load-dialect-plugin"] ?? []), ...(flags["load-pass-plugin"] ?? [])];
  if (paths.length === 0) return { passes: [], dialects: [] };
  await shareThisPackage();
  const exported = (await Promise.all(paths.map(loadPlugin))).flat();
  const [passes, dialects] = [exported.filter(isPass), exported.filter(isDialect)];
  refuseClashes("pass", [...standardPasses, ...passes], ({ passName }) => passName);
  refuseClashes("dialect", [...new Context({ dialects: standardDialects }).dialects, ...dialects], ({ name }) => name);
  return { passes, dialects };
}

/** What plugins add to a tool whose own passes are fixed: their dialects, and those of their passes that flags name. */
export async function loadFrontEnd(
  command: Command<Readonly<Record<string, Flag>>>,
  { flags, extraFlags }: CommandLine<typeof PLUGIN_FLAGS>,
): Promise<FrontEnd | undefined> {
  const { dialects, passes } = await loadPlugins(flags);
  const registry = new PassRegistry(passes);
  rejectUnknownFlags(command, extraFlags, registry.names);
  if (dialects.length + extraFlags.length === 0) return undefined;
  const chosen = extraFlags.map(({ name, value }) => registry.createPass(name, value));
  return { dialects, passes: new PassManager().add(...chosen) };
}
