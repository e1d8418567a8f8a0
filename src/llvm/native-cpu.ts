// The `Target` that options name: this machine, another CPU of its architecture, or another architecture.
import { featuresAfter } from "../host/x86-features.ts";
import { AARCH64, TARGETS, type Target, WASM32, X86_64 } from "../target/index.ts";
import { libc } from "./ffi.ts";
import { lazy, NativeError } from "./installation.ts";
import { armCpus, isX86Cpu, x86Features } from "./known-cpus.ts";
import { libLLVM, llvmVersion, takeMessage } from "./library.ts";

/** What the option `target` may be. */
export const TARGET_NAMES: readonly string[] = ["native", ...TARGETS.map(({ name }) => name)];

/** Which machine to generate code for. */
export interface CpuOptions {
  /** "native", which is the default, "wasm32", "aarch64-linux-gnu" or "x86_64-linux-gnu". */
  readonly target?: string;
  /** A CPU of the target, such as "x86-64-v3". By default the host's for the target "native", and else the most basic. */
  readonly cpu?: string;
  /** Features to add to the CPU's or to take from them, in LLVM's form: "+fma,-avx512f". */
  readonly features?: string;
}

const getTriple = libLLVM("LLVMGetDefaultTargetTriple", "pointer");
const getCpu = libLLVM("LLVMGetHostCPUName", "pointer");
const getFeatures = libLLVM("LLVMGetHostCPUFeatures", "pointer");
const sysconf = libc("sysconf", "long", "int");

/** glibc's `sysconf` keys for the sizes of the data caches. */
const CACHE_KEYS = { l1Size: 188, l2Size: 191 } as const;

const isX86 = process.arch === "x64";
const HOST = isX86 ? X86_64 : AARCH64;

function cacheSize(cache: keyof typeof CACHE_KEYS): number {
  const size = sysconf(CACHE_KEYS[cache]);
  return size > 0 ? size : X86_64[cache];
}

/** The registers that these settings give. */
function vectorUnit(settings: readonly string[]): Pick<Target, "vectorSize" | "vectorRegisters"> {
  if (!isX86) return { vectorSize: 16, vectorRegisters: 32 };
  const features = featuresAfter(settings);
  if (features.includes("avx512f")) return { vectorSize: 64, vectorRegisters: 32 };
  return { vectorSize: features.includes("avx") ? 32 : 16, vectorRegisters: 16 };
}

const thisMachine = lazy(() => ({
  hasThreads: true,
  name: HOST.name,
  triple: takeMessage(getTriple()),
  cpu: takeMessage(getCpu()),
  features: takeMessage(getFeatures()),
  // Before version 18, LLVM aligns `i128` on x86 to 8 bytes, where C has 16.
  dataLayout: { ...X86_64.dataLayout, maxIntegerAlignment: isX86 && llvmVersion() < 18 ? 8 : 16 },
  l1Size: cacheSize("l1Size"),
  l2Size: cacheSize("l2Size"),
}));

function checkArmCpu(cpu: string): void {
  if (cpu === AARCH64.cpu || armCpus().includes(cpu)) return;
  throw new NativeError(`LLVM knows no AArch64 CPU named '${cpu}'; try generic, cortex-a72 or neoverse-n1`);
}

/** The features that come with a CPU's name, as settings. */
function impliedBy(cpu: string): string[] {
  if (!isX86) checkArmCpu(cpu);
  if (!isX86 || cpu === "generic") return [];
  if (isX86Cpu(cpu)) return x86Features(cpu).map((feature) => `+${feature}`);
  throw new NativeError(
    `LLVM knows no x86-64 CPU named '${cpu}'; try native, x86-64, x86-64-v3 or ${thisMachine().cpu}`,
  );
}

/** "avx2" means "+avx2". */
function parseSettings(features: string): string[] {
  return (features.match(/[^,\s]+/g) ?? []).map((setting) => (/^[+-]/.test(setting) ? setting : `+${setting}`));
}

/** Another CPU than the host's is taken to have caches of a common size. */
function hostTarget(cpu: string, features: string): Target {
  const isHost = cpu === "native";
  const base = isHost
    ? thisMachine()
    : { ...thisMachine(), cpu, features: "", l1Size: X86_64.l1Size, l2Size: X86_64.l2Size };
  const settings = [base.features, features].flatMap(parseSettings);
  return { ...base, features: settings.join(","), ...vectorUnit(isHost ? settings : [...impliedBy(cpu), ...settings]) };
}

function foreignTarget(base: Target, cpu: string, features: string): Target {
  if (cpu === "native") throw new NativeError(`the CPU 'native' is this machine's, and not one of ${base.name}`);
  if (base === AARCH64) checkArmCpu(cpu);
  return { ...base, cpu, features: [base.features, features].flatMap(parseSettings).join(",") };
}

function namedTarget(name: string): Target {
  const target = TARGETS.find((each) => each.name === name);
  if (!target) throw new NativeError(`there is no target '${name}'; the targets are ${TARGET_NAMES.join(", ")}`);
  return target;
}

/** The target that the options name. */
export function targetFor({ target = "native", cpu, features = "" }: CpuOptions = {}): Target {
  if (target === "native") return hostTarget(cpu ?? "native", features);
  const base = namedTarget(target);
  return base === HOST ? hostTarget(cpu ?? base.cpu, features) : foreignTarget(base, cpu ?? base.cpu, features);
}

/** Whether the options name WebAssembly. */
export function isWasm({ target }: CpuOptions): boolean {
  return target === WASM32.name;
}

/** Whether a target has the architecture of this process. */
export function isHostArchitecture({ name }: Target): boolean {
  return name === HOST.name;
}

/** Throws unless this process can run code for the target that the options name. */
export function checkRunnable({ target = "native" }: CpuOptions): void {
  if (target === "native" || target === HOST.name || namedTarget(target) === WASM32) return;
  throw new NativeError(`this machine cannot run code for ${target}; memref-compile writes it to a file`);
}
