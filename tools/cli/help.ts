import type { Options } from "yargs";
import packageJson from "../../package.json" with { type: "json" };
import type { Command, Flag } from "./command-line.ts";

/** The columns of the terminal that the output goes to, or that `COLUMNS` stands for. */
export function terminalWidth(): number | undefined {
  const columns = process.stdout.columns || Number(process.env.COLUMNS);
  return columns > 0 ? Math.max(Math.floor(columns), 40) : undefined;
}

/** A term and its meaning side by side, in lines of at most `width`. A term that is too long has a line to itself. */
export function inColumns(term: string, meaning: string, width: number): string {
  const indent = term === "" ? 0 : Math.min(44, Math.floor(0.4 * width));
  const lines =
    meaning.match(new RegExp(`\\S.{0,${Math.min(width - indent, 1 + meaning.length) - 1}}(?= |$)|\\S+`, "g")) ?? [];
  const lineBreak = "\n".padEnd(indent + 1);
  return (term.length < indent || term === "" ? term.padEnd(indent) : term + lineBreak) + lines.join(lineBreak);
}

/** Yargs proper takes longer to load than a small job takes to run, so only `--help` pays for it. */
export async function showHelp(command: Command<Readonly<Record<string, Flag>>>): Promise<void> {
  const { default: yargs } = await import("yargs");
  const program = yargs([]).scriptName(command.name).locale("en").version(packageJson.version);
  program.usage(
    `$0 [flags] [file]\n\n${command.summary} Without a file, it reads standard input. A flag takes one dash or two, and @FILE stands for the words in FILE.`,
  );
  for (const [name, { type, help, group, alias }] of Object.entries(command.flags)) {
    const options: Options = { describe: help, group, alias, type: type === "list" ? "array" : type };
    if (help) program.option(name, options);
  }
  for (const [example, meaning] of command.examples ?? []) program.example(example, meaning);
  const width = terminalWidth() ?? 80;
  const text = await program.wrap(width).getHelp();
  process.stdout.write(`${text}\n${command.epilogue ? `\n${command.epilogue(width)}\n` : ""}`);
}
