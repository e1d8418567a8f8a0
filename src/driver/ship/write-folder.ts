// Puts a shipped folder's files in place, among whatever else the user keeps there.
import { randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { NativeError } from "../../llvm/installation.ts";
import { BINARY_NAME, type Files, SIGNATURE } from "./files.ts";

/** The binaries of an earlier build. It throws if a file that would be replaced is someone else's. */
async function earlierBinaries(folder: string): Promise<string[]> {
  const present = await readdir(folder);
  const binaries: string[] = [];
  for (const name of ["index.mjs", "index.d.mts"].filter((each) => present.includes(each))) {
    const text = await readFile(join(folder, name), "utf8");
    // What is left of a file that was cut short is ours too.
    if (!text.includes(SIGNATURE) && !SIGNATURE.startsWith(text))
      throw new NativeError(`the folder's ${name} was not written by memref-llvm; remove it, or choose another folder`);
    binaries.push(...(text.match(BINARY_NAME) ?? []));
  }
  return binaries;
}

/**
 * Writes every file under another name, and only then renames them. A binary never replaces a different one, and
 * index.mjs goes last, so that the folder holds a whole build at every moment.
 */
export async function writeFolder(folder: string, files: Files): Promise<void> {
  const created = await mkdir(folder, { recursive: true });
  const earlier = await earlierBinaries(folder);
  const suffix = randomBytes(8).toString("hex");
  const scratch = (name: string): string => join(folder, `${name}.${suffix}`);
  try {
    for (const [name, contents] of files) await writeFile(scratch(name), contents);
    for (const name of files.keys()) await rename(scratch(name), join(folder, name));
  } catch (error) {
    for (const path of created ? [created] : [...files.keys()].map(scratch))
      await rm(path, { recursive: true, force: true });
    throw error;
  }
  for (const name of earlier) if (!files.has(name)) await rm(join(folder, name), { force: true });
}
