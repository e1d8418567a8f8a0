import type { DataLayout } from "./data-layout.ts";

/** The machine that code is made for, as plain data. Sizes are in bytes. */
export interface Target {
  /** What a pass option calls it. */
  readonly name: string;
  readonly triple: string;
  /** As LLVM names it. */
  readonly cpu: string;
  /** What the machine has beyond its CPU's name, or lacks, in LLVM's form: "+avx2,-sse4a". */
  readonly features: string;
  readonly dataLayout: DataLayout;
  /** The size of the widest vector register. */
  readonly vectorSize: number;
  readonly vectorRegisters: number;
  /** The sizes of the data caches of one core. */
  readonly l1Size: number;
  readonly l2Size: number;
  /** Set where no instruction loads or stores only some lanes of a vector, so that LLVM branches for each lane. */
  readonly lacksMaskedAccesses?: boolean;
  /** Set where LLVM has no code for a `bf16`, which is then bits that the lowering converts itself. */
  readonly lacksBF16?: boolean;
  readonly hasThreads: boolean;
}

/** Any x86-64 machine. Its vectors and caches are a fair middle: LLVM splits vectors that are too wide. */
export const X86_64: Target = {
  name: "x86_64-linux-gnu",
  triple: "x86_64-unknown-linux-gnu",
  cpu: "x86-64",
  features: "",
  dataLayout: { pointerSize: 8, indexWidth: 64, maxIntegerAlignment: 16, mallocAlignment: 16 },
  vectorSize: 32,
  vectorRegisters: 16,
  l1Size: 32 << 10,
  l2Size: 512 << 10,
  hasThreads: true,
};

/** Any 64-bit Arm machine that runs Linux. All of them have NEON. */
export const AARCH64: Target = {
  ...X86_64,
  name: "aarch64-linux-gnu",
  triple: "aarch64-unknown-linux-gnu",
  cpu: "generic",
  features: "+neon",
  vectorSize: 16,
  vectorRegisters: 32,
  lacksMaskedAccesses: true,
};

/** WebAssembly with SIMD. It has no registers or caches of its own, so these are what most machines under it have. */
export const WASM32: Target = {
  ...X86_64,
  name: "wasm32",
  triple: "wasm32-unknown-wasi",
  cpu: "generic",
  features: "+simd128",
  dataLayout: {
    pointerSize: 4,
    indexWidth: 32,
    maxIntegerAlignment: 16,
    mallocAlignment: 16,
    hasOneAddressSpace: true,
  },
  vectorSize: 16,
  lacksMaskedAccesses: true,
  lacksBF16: true,
  hasThreads: false,
};

/** The targets that have a name. The first is what a pass assumes when it is told of none. */
export const TARGETS: readonly [Target, ...Target[]] = [X86_64, AARCH64, WASM32];
