// What a shipped folder holds. It is plain data, which the folder's index.mjs carries along with the loader.
import type { Manifest } from "../artefact.ts";

/** Goes up with each change to these types. */
export const SHIPMENT_VERSION = 1;

/** A file of the folder. Its name ends in a part of its digest, so that no two contents ever share one. */
export interface Binary {
  readonly name: string;
  readonly size: number;
  readonly sha256: string;
}

interface BuildOf<Target> {
  readonly target: Target;
  readonly code: Binary;
  /** Which of the shipment's manifests describes it. */
  readonly manifest: number;
}

/** A shared library for Linux on one kind of CPU. */
export interface NativeBuild extends BuildOf<"native"> {
  /** As `process.arch` has it. */
  readonly architecture: string;
  readonly cpu: string;
  /** What a CPU must have to run it, by LLVM's names. */
  readonly features: readonly string[];
  /** The runtime as a Node.js addon, and the name by which the code asks the system's loader for it. */
  readonly runtime: Binary & { readonly soname: string };
  /** Whether it may write to standard output. */
  readonly prints: boolean;
}

/** The program, compiled for one kind of machine. */
export type Build = NativeBuild | BuildOf<"wasm32">;

/** A folder's contents. */
export interface Shipment {
  readonly version: number;
  /** The best first. */
  readonly builds: readonly Build[];
  readonly manifests: readonly Manifest[];
}
