// LLVM IR and assembly for reading: each line knows the source line that it came from, and the line tables are left out.
import type { Operation } from "../ir/index.ts";
import { loadBindings } from "../llvm/bindings.ts";
import { disassemble } from "../llvm/codegen.ts";
import { refuseFatalSettings } from "../llvm/fatal-settings.ts";
import { consume, emitUnit } from "../llvm/unit.ts";
import { type PipelineOptions, translateUnit } from "./pipeline.ts";

/** A line of code, and the number of its source line, or 0. */
export type TracedLine = readonly [text: string, sourceLine: number];

function traceLLVM(text: string): TracedLine[] {
  const places = text.matchAll(/^(!\d+) = (?:distinct )?!DI(?:Location|Subprogram)\((?:.*?, )?line: (\d+)/gm);
  const lineOf = new Map(Array.from(places, ([, node, line]) => [node, Number(line)]));
  const isDebugInfo = /^!(?:\d+ = (?:distinct )?!(?:DI|\{\}|\{i32 2, !"D)|llvm\.(?:dbg|module\.flags))/;
  return text
    .split("\n")
    .filter((line) => !isDebugInfo.test(line))
    .map((line) => {
      const [attachment = "", node = ""] = /,? !dbg (!\d+)/.exec(line) ?? [];
      return [line.replace(attachment, ""), lineOf.get(node) ?? 0];
    });
}

function traceAssembly(text: string): TracedLine[] {
  const lines: TracedLine[] = [];
  let [sourceLine, isDebugInfo] = [0, false];
  for (const line of text.split("\n")) {
    if (/^\t\.(?:section|text|data|bss)\b/.test(line)) isDebugInfo = /^\t\.section\t\.debug_/.test(line);
    const place = /^\t\.loc\t\d+ (\d+)/.exec(line);
    if (place || /^\.Lfunc_end/.test(line)) sourceLine = Number(place?.[1] ?? 0);
    if (!isDebugInfo && !/^(?:\t\.(?:loc|file|cfi_\w+)\b|\.L(?:tmp|func_begin)\d+:)/.test(line))
      lines.push([line, /^\t\w/.test(line) ? sourceLine : 0]);
  }
  return lines;
}

/** Hands `use` the ways to list a lowered module: first as it is translated, and then as LLVM compiles it. */
export function withListings<T>(
  module: Operation,
  options: PipelineOptions,
  use: (llvm: TracedLine[], assemble: () => TracedLine[]) => T,
): T {
  refuseFatalSettings(module);
  return consume(translateUnit(module, [], { ...options, debugInfo: true }), (unit) => {
    const llvm = traceLLVM(disassemble(loadBindings().addon.writeBitcode(unit.module)).toString());
    return use(llvm, () => traceAssembly(emitUnit(unit, "assembly", options).toString()));
  });
}
