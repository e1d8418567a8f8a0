// The page's list of passes: what `--pass-pipeline` takes, or flags, with any blanks or commas between them.
//
//     func.func(cse)  // a comment
//     canonicalize{top-down=false}
//     --lower-to-llvm=index-bitwidth=32
import { type ProgramPassOptions, passesBeforeLowering } from "../../driver/program-passes.ts";
import { standardPasses } from "../../driver/standard.ts";
import { CompileError, errorAt, SourceFile } from "../../ir/index.ts";
import { type AnyPassDefinition, definePass, type Pass } from "../../passes/framework/pass.ts";
import { PassManager } from "../../passes/framework/pass-manager.ts";
import { PassRegistry } from "../../passes/framework/registry.ts";
import { lowerToLLVM } from "../../passes/to-llvm/lower-to-llvm.ts";
import type { Target } from "../../target/index.ts";

/** A pass, and the ops that lead from the module to those that it runs on. */
export interface ListedPass {
  readonly pass: Pass;
  readonly anchors: readonly string[];
  /** The pipeline that it is a stage of. */
  readonly group?: string;
}

/** What the locations of a pass list's errors call it. */
export const PASS_LIST = "<passes>";

const MODULE = "builtin.module";
const OPTIONS = String.raw`(?:[^{}]|\{[^{}]*\})*`;
const TOKEN = new RegExp(
  [
    String.raw`(?<blank>[\s,]+|(?://|#).*)`,
    String.raw`(?<anchor>[\w.$]+)\s*\(`,
    String.raw`(?<close>\))`,
    String.raw`--?(?<flag>[\w-]+)=(?:"(?<double>[^"]*)"|'(?<single>[^']*)'|(?<bare>\S*))`,
    String.raw`-{0,2}(?<name>[\w.$-]+)(?:\s*\{(?<options>${OPTIONS})\})?`,
    "[^]",
  ].join("|"),
  "gu",
);

/** A definition whose passes work for `target` and explain themselves, unless they are told otherwise. */
function forExploring(definition: AnyPassDefinition, target: Target): AnyPassDefinition {
  const create = (options: object = {}): Pass =>
    Reflect.apply(definition, undefined, [{ target, explain: true, ...options }]);
  return Object.assign(create, definition);
}

/** The passes of `memref-opt`, and those steps of the compiler's own pipeline that have no flag. */
function registryFor(target: Target): PassRegistry {
  const registry = new PassRegistry(standardPasses.map((definition) => forExploring(definition, target)));
  for (const checked of [false, true])
    for (const { name, anchor, run } of passesBeforeLowering({ checked, fastMath: true }, target))
      if (!registry.lookup(name)) registry.register(definePass(name, { summary: "", anchor, run }));
  return registry;
}

/** Reads a list. Bad input throws a `CompileError`. */
export function readPassList(text: string, target: Target): ListedPass[] {
  const [file, registry] = [new SourceFile(PASS_LIST, text), registryFor(target)];
  const faultAt = (offset: number, message: string): Error => new CompileError(errorAt(file.locate(offset), message));
  const passes: ListedPass[] = [];
  const open: string[] = [];
  for (const { 0: token, index, groups = {} } of text.matchAll(TOKEN)) {
    const name = groups.name ?? groups.flag;
    if (groups.anchor) open.push(groups.anchor);
    else if (name) {
      const options = groups.options ?? groups.double ?? groups.single ?? groups.bare;
      try {
        passes.push({ pass: registry.createPass(name, options), anchors: open.slice(open[0] === MODULE ? 1 : 0) });
      } catch (error) {
        throw error instanceof CompileError ? faultAt(index, error.diagnostics[0].message) : error;
      }
    } else if (!groups.blank && !(groups.close && open.pop()))
      throw faultAt(index, token === "{" ? "this '{' is never closed" : `expected a pass, not '${token}'`);
  }
  if (open.length > 0) throw faultAt(text.trimEnd().length, `expected the ')' of '${open.at(-1)}('`);
  return passes;
}

/**
 * The list of what `memref-run` and `memref-compile` do with these options: a pass on each line, with only the options
 * that differ from what the page assumes.
 */
export function standardPassList(options: ProgramPassOptions, target: Target): string {
  const registry = registryFor(target);
  const settingsOf = (pass: Pass): string[] => String(pass).match(/[\w-]+=(?:\{[^}]*\}|[^\s}]*)/g) ?? [];
  const write = (pass: Pass): string => {
    const assumed = settingsOf(registry.createPass(pass.name));
    const settings = settingsOf(pass).filter((setting) => !assumed.includes(setting));
    return settings.length > 0 ? `${pass.name}{${settings.join(" ")}}` : pass.name;
  };
  const passes = [...passesBeforeLowering({ ...options, explainLoops: true }, target), lowerToLLVM({ target })];
  return passes.map(write).join("\n");
}

/** The stages of a pipeline, and of those within it. Any other pass is its own one stage. */
export function stagesOf(listed: ListedPass): ListedPass[] {
  const { pass, group = pass.name } = listed;
  const isNested = pass.anchor !== undefined && pass.anchor !== (listed.anchors.at(-1) ?? MODULE);
  const anchors = isNested ? [...listed.anchors, pass.anchor] : listed.anchors;
  return pass.stages?.flatMap((stage) => stagesOf({ pass: stage, anchors, group })) ?? [listed];
}

/** A pass manager for modules, which runs just this pass. */
export function managerOf({ pass, anchors }: ListedPass): PassManager {
  const manager = new PassManager();
  anchors.reduce((outer, anchor) => outer.nest(anchor), manager).add(pass);
  return manager;
}
