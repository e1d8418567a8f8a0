import type { Target } from "../../../target/index.ts";

/** The widest vectors, in bytes, that do not slow the clock. LLVM chooses no wider ones by itself. */
export const NARROW_VECTOR_SIZE = 32;

/** The machine, keeping to such vectors. */
export function withNarrowVectors(machine: Target): Target {
  return { ...machine, vectorSize: Math.min(machine.vectorSize, NARROW_VECTOR_SIZE) };
}

/** What the optimiser can do to a nest. */
export const TRANSFORMATIONS = [
  "lay-out",
  "fuse",
  "promote",
  "distribute",
  "interchange",
  "tile",
  "skew",
  "unroll-and-jam",
  "vectorize",
  "pack",
  "parallelize",
] as const;

export type Transformation = (typeof TRANSFORMATIONS)[number];
