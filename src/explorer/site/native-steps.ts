// The steps that the page cannot make itself, since it has no LLVM.
import { type TracedLine, withListings } from "../../driver/listings.ts";
import type { PipelineOptions } from "../../driver/pipeline.ts";
import { lowerToLLVM } from "../../passes/to-llvm/lower-to-llvm.ts";
import { managerOf, readPassList } from "../compiler/pass-list.ts";
import { timed } from "../compiler/run.ts";
import { SourceMap } from "../compiler/source-map.ts";
import type { Job, Step } from "../protocol.ts";

const INSTRUCTION = { llvm: /^ {2}\S/, assembly: /^\t\w/ };

function stepOf(name: string, language: "llvm" | "assembly", lines: TracedLine[], milliseconds: number): Step {
  const text = lines.map(([text]) => text).join("\n");
  const origins = lines.map(([, line]) => line || "").join("\n");
  const size = lines.filter(([text]) => INSTRUCTION[language].test(text)).length;
  return { name, group: "LLVM", language, milliseconds, size, listing: { text: text.trimEnd(), origins } };
}

/** The LLVM IR and the assembly of a job's result, after lowering whatever its passes have left. */
export function nativeSteps(
  { name, source, passes, target, allowsUnregisteredDialects }: Job,
  options: PipelineOptions,
): Step[] {
  const { module } = new SourceMap(name, source, allowsUnregisteredDialects, () => {});
  for (const listed of [...readPassList(passes, target), { pass: lowerToLLVM({ target }), anchors: [] }])
    managerOf(listed).run(module);
  const start = performance.now();
  return withListings(module, options, (llvm, assemble) => [
    stepOf("LLVM IR", "llvm", llvm, performance.now() - start),
    stepOf("assembly", "assembly", ...timed(assemble)),
  ]);
}
