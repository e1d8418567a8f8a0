// Compiles a program once for each machine, and makes the files of a folder that JavaScript imports.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import packageJson from "../../../package.json" with { type: "json" };
import { type Binary, type Build, SHIPMENT_VERSION, type Shipment } from "../../host/shipped/shipment.ts";
import type { BridgeOptions } from "../../llvm/artefact.ts";
import { packagePath } from "../../llvm/installation.ts";
import { targetFor } from "../../llvm/native-cpu.ts";
import { shippedLibrary, shippedRuntime } from "../../llvm/shipped-library.ts";
import { type Compilation, linkError } from "../compilation.ts";
import type { PipelineOptions } from "../pipeline.ts";
import { declarationsFor } from "./declarations.ts";
import { type MachineOptions, type Variant, variantsFor } from "./variants.ts";

/** What a folder's code is like. */
export interface ShipOptions extends Omit<PipelineOptions, keyof MachineOptions>, MachineOptions {}

/** Compiles the program that is being shipped. */
export type Compiler = (options: PipelineOptions & BridgeOptions) => Promise<Compilation>;

/** Files by their names. Each comes after those that it refers to. */
export type Files = Map<string, Uint8Array | string>;

/** How the two files of text begin. */
export const SIGNATURE = "// Written by memref-llvm";

/** The name of any binary. */
export const BINARY_NAME = /\bmemref-[\w.-]+-[0-9a-f]{12}\.(?:so|node|wasm)\b/g;

function addBinary(files: Files, stem: string, extension: string, bytes: Uint8Array): Binary {
  const sha256 = createHash("sha256").update(bytes).digest("hex");
  const ending = `-${sha256.slice(0, 12)}.${extension}`;
  const name = [...files.keys()].find((each) => each.endsWith(ending)) ?? `memref-${stem}${ending}`;
  files.set(name, bytes);
  return { name, size: bytes.length, sha256 };
}

function addBuild(
  files: Files,
  { options, needs }: Variant,
  compilation: Compilation,
  manifest: number,
  debugInfo: boolean | undefined,
): Build {
  if (!needs) return { target: "wasm32", code: addBinary(files, "wasm32", "wasm", compilation.objects[0]), manifest };
  const { cpu } = targetFor(options);
  const { bytes, prints } = shippedLibrary(compilation, debugInfo);
  const { soname, bytes: addon } = shippedRuntime();
  const runtime = { ...addBinary(files, "runtime", "node", addon), soname };
  const code = addBinary(files, cpu, "so", bytes);
  return { target: "native", architecture: process.arch, cpu, features: needs, code, runtime, prints, manifest };
}

/** The files of a shipped folder. */
export async function shippedFiles(compile: Compiler, options: ShipOptions): Promise<Files> {
  const { target, cpu, features, guardShapes = true, ...common } = options;
  const files: Files = new Map();
  const builds: Build[] = [];
  const manifests = new Map<string, Compilation["manifest"]>();
  for (const variant of variantsFor({ target, cpu, features })) {
    const compilation = await compile({ ...common, ...variant.options, guardShapes, importsAnything: true });
    const key = JSON.stringify(compilation.manifest);
    const manifest = [...manifests.set(key, compilation.manifest).keys()].indexOf(key);
    try {
      builds.push(addBuild(files, variant, compilation, manifest, options.debugInfo));
    } catch (error) {
      throw linkError(error, compilation);
    }
  }
  const shipment: Shipment = { version: SHIPMENT_VERSION, builds, manifests: [...manifests.values()] };
  const heading = `${SIGNATURE} ${packageJson.version}. Compile the source again rather than edit this.\n`;
  const loader = readFileSync(packagePath("dist", "shipped-loader.js"), "utf8");
  files.set("index.d.mts", heading + declarationsFor(shipment));
  return files.set("index.mjs", `${heading}const SHIPMENT = ${JSON.stringify(shipment)};\n\n${loader}`);
}
