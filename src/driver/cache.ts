// Compiled code in a folder that processes share without locks. An entry is a file named for its key: a SHA-256 of the
// key and of the rest of the file, and then a parcel. It is written under another name and renamed, and checked
// whenever it is read. So whatever goes wrong with the folder, the worst that follows is another compile.
import { createHash, randomBytes } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, utimes, writeFile } from "node:fs/promises";
import { join, resolve } from "node:path";
import { MANIFEST_VERSION } from "../host/artefact.ts";
import { lazy, packagePath } from "../llvm/installation.ts";
import { llvmRelease, preloadLibLLVM } from "../llvm/library.ts";
import { targetFor } from "../llvm/native-cpu.ts";
import type { PlainDiagnostic } from "./locations-in-transit.ts";
import { inSteps, ParcelReader, pack } from "./parcel.ts";
import type { PipelineOptions } from "./pipeline.ts";

/** It is a part of each key and of each file's name, so one format never reads another's entries. */
const FORMAT_VERSION = 1;

/** Beyond either, the entries that were used longest ago are deleted. */
const LIMITS = { bytes: 2 ** 30, entries: 2048 };

/** An entry of any version, or one that is being written. No other file of the folder is ever touched. */
const OUR_FILE = /^[0-9a-f]{64}\.memref\d+(\.[0-9a-f]{16})?$/;
const DIGEST_SIZE = 32;

/** A version number would not tell two builds between releases apart, so the compiler's own files stand for it. */
const COMPILER = [
  "dist/bin/compile-helper.script",
  "dist/bin/memref-compile.script",
  "dist/bin/memref-run.script",
  "build/memref_addon.node",
  "build/libmemref_runtime.a",
];

interface Entry<T> {
  readonly value: T;
  readonly diagnostics: readonly PlainDiagnostic[];
}

async function digestOf(pieces: readonly Uint8Array[]): Promise<Buffer> {
  const hash = createHash("sha256");
  for await (const slice of inSteps(pieces)) hash.update(slice);
  return hash.digest();
}

const compilerDigest = lazy(async () =>
  digestOf(await Promise.all(COMPILER.map((path) => readFile(packagePath(path)).catch(() => new Uint8Array())))),
);

async function keyFor(request: { readonly options: PipelineOptions }): Promise<Buffer> {
  const [compiler] = await Promise.all([compilerDigest(), preloadLibLLVM()]);
  const machine = JSON.stringify([FORMAT_VERSION, MANIFEST_VERSION, llvmRelease(), targetFor(request.options)]);
  return digestOf(pack({ compiler, machine, request }));
}

async function read<T>(path: string, key: Buffer): Promise<Entry<T> | undefined> {
  const file = await readFile(path);
  const parcel = file.subarray(DIGEST_SIZE);
  if (!(await digestOf([key, parcel])).equals(file.subarray(0, DIGEST_SIZE))) return undefined;
  const now = new Date();
  await utimes(path, now, now).catch(() => {});
  return new ParcelReader<Entry<T>>(inSteps([parcel])).next();
}

/** Deletes the oldest of our files, until there is room for another of `size` bytes. */
async function makeRoom(folder: string, size: number): Promise<void> {
  const files: { path: string; size: number; mtimeMs: number }[] = [];
  for (const name of await readdir(folder)) {
    const path = join(folder, name);
    const found = OUR_FILE.test(name) && (await stat(path).catch(() => undefined));
    if (found) files.push({ path, size: found.size, mtimeMs: found.mtimeMs });
  }
  let total = size;
  for (const [newer, file] of files.sort((a, b) => b.mtimeMs - a.mtimeMs).entries()) {
    total += file.size;
    if (total > LIMITS.bytes || newer + 1 >= LIMITS.entries) await rm(file.path, { force: true });
  }
}

async function write<T>(folder: string, path: string, key: Buffer, entry: Entry<T>): Promise<void> {
  const parcel = pack(entry);
  const size = parcel.reduce((sum, { length }) => sum + length, DIGEST_SIZE);
  if (size > LIMITS.bytes) return;
  await mkdir(folder, { recursive: true });
  await makeRoom(folder, size);
  const scratch = `${path}.${randomBytes(8).toString("hex")}`;
  try {
    await writeFile(scratch, [await digestOf([key, ...parcel]), ...parcel]);
    await rename(scratch, path);
  } finally {
    await rm(scratch, { force: true });
  }
}

/**
 * What `build` gives, or gave for the same `request`, which is plain data and all that the result depends on. Either
 * way, `report` hears the same warnings and remarks.
 */
export async function cached<T>(
  location: string,
  request: { readonly options: PipelineOptions },
  report: (diagnostic: PlainDiagnostic) => void,
  build: (report: (diagnostic: PlainDiagnostic) => void) => Promise<T>,
): Promise<T> {
  const folder = resolve(location);
  const key = await keyFor(request);
  const path = join(folder, `${key.toString("hex")}.memref${FORMAT_VERSION}`);
  const found = await read<T>(path, key).catch(() => undefined);
  if (found) {
    found.diagnostics.forEach(report);
    return found.value;
  }
  const diagnostics: PlainDiagnostic[] = [];
  const value = await build((diagnostic) => {
    diagnostics.push(diagnostic);
    report(diagnostic);
  });
  await write(folder, path, key, { value, diagnostics }).catch(() => {});
  return value;
}
