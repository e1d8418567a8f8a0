import { isUpstreamPass, missingPassMessage, PassManager, type PassRegistry } from "../../src/driver/tool-support.ts";
import { type Command, type CommandLine, type Flag, rejectUnknownFlags } from "../cli/command-line.ts";
import { UsageError } from "../cli/report.ts";
import { type FLAGS, LEFT_OUT } from "./flags.ts";

/** The passes that a command line names, by a flag each or by `--pass-pipeline`. */
export function buildPipeline(
  command: Command<Readonly<Record<string, Flag>>>,
  { flags, extraFlags }: CommandLine<Pick<typeof FLAGS, "pass-pipeline" | "no-implicit-module">>,
  registry: PassRegistry,
): PassManager {
  for (const { name } of extraFlags.filter((flag) => !registry.lookup(flag.name))) {
    if (isUpstreamPass(name)) throw new UsageError(missingPassMessage(name));
    if (LEFT_OUT.test(name)) throw new UsageError(`--${name} is a flag of mlir-opt's that we do not have`);
  }
  rejectUnknownFlags(command, extraFlags, registry.names);
  const text = flags["pass-pipeline"];
  if (text === undefined)
    return new PassManager(flags["no-implicit-module"] ? "any" : undefined).add(
      ...extraFlags.map(({ name, value }) => registry.createPass(name, value)),
    );
  if (extraFlags.length > 0)
    throw new UsageError(`--pass-pipeline cannot be mixed with a pass flag such as --${extraFlags[0].name}`);
  return registry.parsePipeline(text);
}
