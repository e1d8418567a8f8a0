// Takes a source through a pass list, one stage at a time.
import { CompileError, type Diagnostic, type Operation, verify } from "../../ir/index.ts";
import type { Job, Message, Progress, Step } from "../protocol.ts";
import { listingOf } from "./listing.ts";
import { managerOf, PASS_LIST, readPassList, stagesOf } from "./pass-list.ts";
import { SourceMap } from "./source-map.ts";

function messagesOf({ severity, message, location: { position }, notes }: Diagnostic, job: Job): Message[] {
  const editor = position?.file.name === PASS_LIST ? "passes" : "source";
  const { line = 0, column = 0 } = position && (editor === "passes" || position.file.name === job.name) ? position : {};
  return [{ severity, text: message, editor, line, column }, ...notes.flatMap((note) => messagesOf(note, job))];
}

function countOps(module: Operation): number {
  let count = 0;
  module.regions[0].walk(() => void count++);
  return count;
}

/** What `action` gives, and how long it took. */
export function timed<T>(action: () => T): [result: T, milliseconds: number] {
  const start = performance.now();
  return [action(), performance.now() - start];
}

/** Runs a job, and tells of each step as it is done. Whatever happens, the last report is "finished". */
export function run(job: Job, tell: (progress: Progress) => void): void {
  const messages: Message[] = [];
  const report = (diagnostic: Diagnostic): void => void messages.push(...messagesOf(diagnostic, job));
  const flush = (): void => void (messages.length > 0 && tell({ kind: "messages", messages: messages.splice(0) }));
  let running: string | undefined;
  let previous = "";
  const record = ({ module, file }: SourceMap, step: Pick<Step, "name" | "group" | "milliseconds">): void => {
    const listing = listingOf(module, file);
    const isChanged = listing.text !== previous;
    previous = listing.text;
    flush();
    const size = countOps(module);
    tell({ kind: "step", step: { ...step, language: "mlir", size, listing: isChanged ? listing : undefined } });
  };
  try {
    const [map, milliseconds] = timed(
      () => new SourceMap(job.name, job.source, job.allowsUnregisteredDialects, report),
    );
    tell({ kind: "parsed", owners: map.owners() });
    record(map, { name: "input", milliseconds });
    for (const stage of readPassList(job.passes, job.target).flatMap(stagesOf)) {
      const name = (running = stage.pass.name);
      tell({ kind: "starting", name });
      const [, milliseconds] = timed(() => managerOf(stage).run(map.module, { verifyEach: false }));
      verify(map.module);
      record(map, { name, group: stage.group, milliseconds });
    }
    running = undefined;
  } catch (error) {
    if (error instanceof CompileError) error.diagnostics.forEach(report);
    else
      messages.push({
        severity: "error",
        text: `a fault in the compiler: ${error}`,
        editor: "source",
        line: 0,
        column: 0,
      });
  }
  flush();
  tell({ kind: "finished", failedStep: running });
}
