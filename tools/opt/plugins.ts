import { resolve } from "node:path";
import { pathToFileURL } from "node:url";
import type { AnyPassDefinition, Dialect } from "../../src/tool-support.ts";
import { UsageError } from "../cli/report.ts";

/** What some plugins export. */
export interface Plugins {
  readonly passes: readonly AnyPassDefinition[];
  readonly dialects: readonly Dialect[];
}

const isPass = (value: unknown): value is AnyPassDefinition => typeof value === "function" && "passName" in value;
const isDialect = (value: unknown): value is Dialect =>
  value instanceof Object && "ops" in value && value.ops instanceof Map;

async function loadPlugin(path: string): Promise<unknown[]> {
  const module: object = await import(pathToFileURL(resolve(path)).href).catch((error: unknown) => {
    throw new UsageError(`cannot load the plugin '${path}': ${error instanceof Error ? error.message : error}`);
  });
  const exported = Object.values(module)
    .flat()
    .filter((value) => isPass(value) || isDialect(value));
  if (exported.length === 0)
    throw new UsageError(`the plugin '${path}' exports nothing made by definePass or defineDialect`);
  return exported;
}

/** Imports JavaScript modules, and gathers the passes and dialects that they export, alone or in arrays. */
export async function loadPlugins(paths: readonly string[]): Promise<Plugins> {
  const exported = (await Promise.all(paths.map(loadPlugin))).flat();
  return { passes: exported.filter(isPass), dialects: exported.filter(isDialect) };
}
