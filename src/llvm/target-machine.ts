import type { Target } from "../target/index.ts";
import type { Pointer } from "./ffi.ts";
import { NativeError } from "./installation.ts";
import { libLLVM, llvmVersion, loadBackEnd, takeMessage } from "./library.ts";
import { targetFor } from "./native-cpu.ts";

/** `-O0` to `-O3`. */
export type OptLevel = 0 | 1 | 2 | 3;

/** What to generate code for. */
export interface TargetOptions {
  /** The host by default. */
  readonly target?: Target;
  /** 3 by default. */
  readonly optLevel?: OptLevel;
  /** Lets globals add up to more than 2 GiB, at a small cost in reaching them. */
  readonly largeData?: boolean;
}

/** A code generator for one CPU and level. Machine code is position-independent, to suit the JIT and any linker. */
export interface TargetMachine {
  readonly handle: Pointer;
  readonly triple: string;
  readonly dataLayout: string;
  readonly optLevel: OptLevel;
  readonly target: Target;
  readonly largeData: boolean;
}

const getTarget = libLLVM("LLVMGetTargetFromTriple", "int", "string", "memory", "memory");
const create = libLLVM(
  "LLVMCreateTargetMachine",
  "pointer",
  "pointer",
  "string",
  "string",
  "string",
  "int",
  "int",
  "int",
);
const createDataLayout = libLLVM("LLVMCreateTargetDataLayout", "pointer", "pointer");
const describeDataLayout = libLLVM("LLVMCopyStringRepOfTargetData", "pointer", "pointer");
const disposeDataLayout = libLLVM("LLVMDisposeTargetData", "void", "pointer");

/** Features to set on any CPU of an architecture, each with the first version of LLVM that knows it. */
const OVERRIDES: readonly (readonly [architecture: string, features: string, since: number])[] = [
  // LLVM takes gathers to be fast, but on AMD's CPUs, and on Intel's since their microcode fix of 2023, single loads beat them.
  ["x86_64", "+prefer-no-gather,+prefer-no-scatter", 18],
  // The instructions for bf16 flush subnormal numbers to zero, and LLVM uses them all the same.
  ["x86_64", "-avx512bf16", 9],
  ["x86_64", "-avxneconvert", 16],
  // Where it turns a select into a branch, it moves an `alloca` that is selected along, even into a loop.
  ["aarch64", "-enable-select-opt", 16],
];
/** LLVM's name for the back end of each architecture. */
const BACK_ENDS: Record<string, string> = { x86_64: "X86", aarch64: "AArch64", wasm32: "WebAssembly" };
const RELOCATION = { static: 1, pic: 2 } as const;
const CODE_MODEL = { small: 3, large: 6 } as const;

function createTargetMachine(target: Target, optLevel: OptLevel, largeData: boolean): TargetMachine {
  const { triple, cpu, features } = target;
  const [architecture] = triple.split("-");
  const isX86 = architecture === "x86_64";
  loadBackEnd(BACK_ENDS[architecture]);
  const backEnd = new BigUint64Array(1);
  const message = new BigUint64Array(1);
  if (getTarget(triple, backEnd, message)) throw new NativeError(takeMessage(message[0]));
  const codeModel = largeData && isX86 ? CODE_MODEL.large : CODE_MODEL.small;
  const overrides = OVERRIDES.filter(([owner, , since]) => owner === architecture && llvmVersion() >= since);
  const tuned = [features, ...overrides.map(([, override]) => override)].filter(Boolean).join(",");
  const relocation = architecture === "wasm32" ? RELOCATION.static : RELOCATION.pic;
  const handle = create(backEnd[0], triple, cpu, tuned, optLevel, relocation, codeModel);

  const layout = createDataLayout(handle);
  const dataLayout = takeMessage(describeDataLayout(layout));
  disposeDataLayout(layout);
  return { handle, triple, dataLayout, optLevel, target, largeData };
}

// Machines are kept for the life of the process: a new one spends longer on its tables than on a small kernel.
const machines = new Map<string, TargetMachine>();

/** The target machine for these options. */
export function targetMachine(options: TargetOptions = {}): TargetMachine {
  const { target = targetFor(), optLevel = 3, largeData = false } = options;
  if (![0, 1, 2, 3].includes(optLevel)) throw new RangeError(`optLevel must be 0, 1, 2 or 3, but is ${optLevel}`);
  const key = [optLevel, largeData, target.triple, target.cpu, target.features].join(" ");
  const machine = machines.get(key) ?? createTargetMachine(target, optLevel, largeData);
  machines.set(key, machine);
  return machine;
}

/** The copies of each machine that no thread is using. */
const spares = new Map<TargetMachine, TargetMachine[]>();

/** Lends out a copy of a machine. One machine serves one thread at a time, since it fills its tables as it goes. */
export async function borrowMachine<T>(like: TargetMachine, use: (machine: TargetMachine) => Promise<T>): Promise<T> {
  const idle = spares.get(like) ?? [];
  spares.set(like, idle);
  const machine = idle.pop() ?? createTargetMachine(like.target, like.optLevel, like.largeData);
  try {
    return await use(machine);
  } finally {
    idle.push(machine);
  }
}
