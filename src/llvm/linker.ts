import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { NativeError } from "./installation.ts";

/** One of the system's linkers. */
export interface Linker {
  readonly command: string;
  /** What messages call the result: "shared library". */
  readonly product: string;
}

/** One run of a linker. No text of the user's may be in it, other than in the files' contents. */
export interface Linking extends Linker {
  /** Files for `words` to name. */
  readonly files: Readonly<Record<string, Uint8Array | string>>;
  readonly words: readonly string[];
}

/** The files that a command may stand for, in the order of the PATH. */
export function placesOnPath(command: string): string[] {
  return process.env.PATH?.split(delimiter).map((folder) => resolve(folder, command)) ?? [];
}

/** Gives the linker if it is on the PATH, and otherwise says which packages to install. */
export function requireLinker({ debianPackages, ...linker }: Linker & { readonly debianPackages: string }): Linker {
  const { command, product } = linker;
  if (placesOnPath(command).some(existsSync)) return linker;
  throw new NativeError(
    `a ${product} is linked by '${command}', which is not installed (on Debian: ${debianPackages})`,
  );
}

/** Runs a linker in a folder of its own, and gives what it wrote. */
export function runLinker({ command, product, files, words }: Linking): Buffer {
  const cwd = mkdtempSync(join(tmpdir(), "memref-compile-"));
  try {
    for (const [name, contents] of Object.entries(files)) writeFileSync(join(cwd, name), contents);
    const { error, status, stderr } = spawnSync(command, ["-o", "linked", ...words], { cwd, encoding: "utf8" });
    if (error) throw new NativeError(`a ${product} is linked by '${command}', which did not run: ${error.message}`);
    if (status !== 0) throw new NativeError(`'${command}' could not link the ${product}:\n${stderr.trimEnd()}`);
    return readFileSync(join(cwd, "linked"));
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
