import { existsSync, readFileSync } from "node:fs";
import Parser from "yargs-parser";
import packageJson from "../../package.json" with { type: "json" };
import { didYouMean } from "../../src/driver/tool-support.ts";
import { describeFailure } from "./files.ts";
import { showHelp } from "./help.ts";
import { UsageError } from "./report.ts";

/** One flag of a tool. A `list` may be repeated, and takes values with commas between them. */
export interface Flag {
  readonly type: "boolean" | "string" | "list";
  /** Leave it out for a flag of upstream's that is accepted and changes nothing. */
  readonly help?: string;
  readonly group?: string;
  /** What a string flag means when it is given without `=`; such a flag never takes the next argument. */
  readonly bareValue?: string;
  /** Another name for the flag. */
  readonly alias?: string;
}

type FlagValue<F> = F extends { type: "boolean" } ? boolean : F extends { type: "list" } ? string[] : string;

/** The flags that were given, by name. */
export type FlagValues<Flags> = { readonly [Name in keyof Flags]?: FlagValue<Flags[Name]> };

/** What a tool takes. */
export interface Command<Flags extends Readonly<Record<string, Flag>>> {
  readonly name: string;
  readonly summary: string;
  readonly flags: Flags;
  /** A command and what it does. */
  readonly examples?: readonly (readonly [string, string])[];
  /** Text for the end of `--help`, in lines of at most `width`. */
  readonly epilogue?: (width: number) => string;
}

/** A flag that the command does not declare, in its place on the command line. */
export interface ExtraFlag {
  readonly name: string;
  readonly value: string | undefined;
}

/** What a command line says. */
export interface CommandLine<Flags> {
  /** The file to read; `-` for standard input. */
  readonly input: string;
  /** Whether a file or `-` was named. */
  readonly hasInput: boolean;
  readonly flags: FlagValues<Flags>;
  readonly extraFlags: readonly ExtraFlag[];
}

const QUOTED = /\\.|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'/gs;
const WORD = new RegExp(`(?:${QUOTED.source}|\\S)+`, "gs");

/** Puts the words of a file in the place of each `@file`. As in LLVM, a word that names no file stays as it is. */
function expandResponseFiles(words: readonly string[], open: readonly string[] = []): string[] {
  return words.flatMap((word) => {
    const path = word.slice(1);
    if (!word.startsWith("@") || !existsSync(path)) return word;
    if (open.includes(path)) throw new UsageError(`'${word}' includes itself`);
    let text: string;
    try {
      text = new TextDecoder().decode(readFileSync(path));
    } catch (error) {
      throw describeFailure("read", path, error);
    }
    const unquote = (quoted: string): string =>
      quoted.replace(QUOTED, (part) => (part[0] === "\\" ? part : part.slice(1, -1)).replace(/\\(.)/gs, "$1"));
    return expandResponseFiles((text.match(WORD) ?? []).map(unquote), [...open, path]);
  });
}

/** Rewrites LLVM's spellings, `-name`, `-name value` and `-O3`, as `--name=value`, and sets unknown flags aside in order. */
function normalize(
  words: readonly string[],
  flags: Readonly<Record<string, Flag>>,
): { known: string[]; extraFlags: ExtraFlag[] } {
  const known: string[] = [];
  const extraFlags: ExtraFlag[] = [];
  for (let i = 0; i < words.length; i++) {
    if (words[i] === "--") return { known: [...known, ...words.slice(i)], extraFlags };
    const [, spelling, given] = /^--?(O)(\d)$/.exec(words[i]) ?? /^--?([^=]+)(?:=(.*))?$/s.exec(words[i]) ?? [];
    const name = spelling && (Object.keys(flags).find((each) => flags[each].alias === spelling) ?? spelling);
    if (name === undefined) known.push(words[i]);
    else if (!Object.hasOwn(flags, name)) extraFlags.push({ name, value: given });
    else if (flags[name].type === "boolean") {
      if (!/^(1|0|true|false)$/i.test(given ?? "1"))
        throw new UsageError(`--${name} must be true or false, not '${given}'`);
      known.push(`--${name}=${/^(1|true)$/i.test(given ?? "1")}`);
    } else {
      const value = given ?? flags[name].bareValue ?? words[++i];
      if (value === undefined) throw new UsageError(`--${name} needs a value`);
      for (const item of flags[name].type === "list" ? value.split(",") : [value]) known.push(`--${name}=${item}`);
    }
  }
  return { known, extraFlags };
}

/** Fails on a flag that is neither the command's nor among `others`. */
export function rejectUnknownFlags(
  command: Command<Readonly<Record<string, Flag>>>,
  given: readonly ExtraFlag[],
  others: readonly string[] = [],
): void {
  const unknown = given.find(({ name }) => !others.includes(name));
  if (!unknown) return;
  const known = [...Object.keys(command.flags), ...others].map((name) => `--${name}`);
  throw new UsageError(
    `there is no flag '--${unknown.name}'${didYouMean(`--${unknown.name}`, known) || `; see '${command.name} --help'`}`,
  );
}

/** Reads the process's arguments. Gives nothing once it has answered `--help` or `--version`. */
export async function parseCommandLine<const Flags extends Readonly<Record<string, Flag>>>(
  command: Command<Flags>,
  options: { allowExtraFlags?: boolean } = {},
): Promise<CommandLine<Flags> | undefined> {
  const { known, extraFlags } = normalize(expandResponseFiles(process.argv.slice(2)), command.flags);
  const isGiven = (...names: string[]): boolean => extraFlags.some(({ name }) => names.includes(name));
  if (isGiven("help", "h")) return void (await showHelp(command));
  if (isGiven("version")) return void process.stdout.write(`${command.name} ${packageJson.version}\n`);
  if (!options.allowExtraFlags) rejectUnknownFlags(command, extraFlags);

  const named = (type: Flag["type"]): string[] =>
    Object.keys(command.flags).filter((name) => command.flags[name].type === type);
  const { _: files, ...flags } = Parser(known, {
    boolean: named("boolean"),
    string: named("string"),
    array: named("list"),
    coerce: Object.fromEntries(
      named("string").map((name) => [name, (value: string | string[]) => [value].flat().at(-1)]),
    ),
    configuration: {
      "camel-case-expansion": false,
      "greedy-arrays": false,
      "parse-numbers": false,
      "parse-positional-numbers": false,
      "boolean-negation": false,
    },
  });
  if (files.length > 1)
    throw new UsageError(`there can be only one input file, but these were given: ${files.join(", ")}`);
  // A typed view of what the parser was just told to produce.
  return { input: String(files[0] ?? "-"), hasInput: files.length > 0, flags: flags as FlagValues<Flags>, extraFlags };
}
