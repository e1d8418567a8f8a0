/** What the optimiser knows of the CPU. Sizes are in bytes. */
export interface Machine {
  readonly vectorSize: number;
  readonly vectorRegisters: number;
  readonly l1Size: number;
  readonly l2Size: number;
}

/** The widest vectors, in bytes, that do not slow the clock. LLVM chooses no wider ones by itself. */
export const NARROW_VECTOR_SIZE = 32;

/** What the optimiser can do to a nest. */
export const TRANSFORMATIONS = [
  "promote",
  "distribute",
  "interchange",
  "tile",
  "unroll-and-jam",
  "vectorize",
  "pack",
  "parallelize",
] as const;

export type Transformation = (typeof TRANSFORMATIONS)[number];
