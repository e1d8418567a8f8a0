// What a page opens on: the user's file, or else the examples.
import { readdirSync, readFileSync } from "node:fs";
import type { PipelineOptions } from "../../driver/pipeline.ts";
import { standardDialects } from "../../driver/standard.ts";
import { CompileError, Context, isBytecode, print } from "../../ir/index.ts";
import { readModule } from "../../ir/read-module.ts";
import { NativeError, packagePath } from "../../llvm/installation.ts";
import { targetFor } from "../../llvm/native-cpu.ts";
import { TARGETS, type Target } from "../../target/index.ts";
import { standardPassList } from "../compiler/pass-list.ts";
import type { Sample } from "../protocol.ts";
import { nativeSteps } from "./native-steps.ts";

/** How to explore a file. */
export interface ExploreOptions extends PipelineOptions {
  /** A pass list. By default it is the pipeline that the other options give. */
  readonly passes?: string;
  readonly allowsUnregisteredDialects?: boolean;
}

/** The machine that the options name. Without LLVM nothing is known of this one's CPU. */
export function targetToExplore(options: PipelineOptions): Target {
  try {
    return targetFor(options);
  } catch (error) {
    if (!(error instanceof NativeError) || options.cpu || options.features) throw error;
    return TARGETS.find(({ name }) => name === options.target) ?? TARGETS[0];
  }
}

/** A file's text, as an editor holds it. Bad input throws a `CompileError`. */
function textOf(fileName: string, bytes: Uint8Array, allowUnregisteredDialects: boolean): string {
  const module = readModule(new Context({ dialects: standardDialects, allowUnregisteredDialects }), bytes, {
    fileName,
  });
  return isBytecode(bytes) ? print(module) : new TextDecoder().decode(bytes).replace(/\r\n?/g, "\n");
}

/** A file, with what LLVM makes of it. A pass that fails is left for the page to show. */
export function sampleOf(name: string, bytes: Uint8Array, options: ExploreOptions): Sample {
  const target = targetToExplore(options);
  const { passes = standardPassList(options, target), allowsUnregisteredDialects = false } = options;
  const source = textOf(name, bytes, allowsUnregisteredDialects);
  const job = { name, title: name, source, passes, target, allowsUnregisteredDialects };
  try {
    return { ...job, nativeSteps: nativeSteps(job, options) };
  } catch (error) {
    if (!(error instanceof CompileError || error instanceof NativeError)) throw error;
    return { ...job, nativeSteps: [], whyNoNativeSteps: error.message.split("\n", 1)[0] };
  }
}

/** Each example starts with a comment that is its title, and may name its passes in a second. */
export function examples(options: ExploreOptions): Sample[] {
  const folder = packagePath("examples", "explore");
  return readdirSync(folder).map((name) => {
    const bytes = readFileSync(`${folder}/${name}`);
    const [, title, passes] = /^\/\/ (.*)(?:\n\/\/ Passes: (.*))?/.exec(String(bytes)) ?? [];
    return { ...sampleOf(name, bytes, { ...options, passes: options.passes ?? passes?.replaceAll(" ", "\n") }), title };
  });
}
