// The machines that a folder has code for.
import { featuresAfter, isTestable } from "../../host/x86-features.ts";
import { NativeError } from "../../llvm/installation.ts";
import { x86Features } from "../../llvm/known-cpus.ts";
import { type CpuOptions, isHostArchitecture, targetFor } from "../../llvm/native-cpu.ts";
import { WASM32, X86_64 } from "../../target/index.ts";

/** Which machines to generate code for. */
export interface MachineOptions extends Pick<CpuOptions, "features"> {
  /** "native", which is the default and means Linux on this machine's architecture, "wasm32", or both. */
  readonly target?: string | readonly string[];
  /** The CPUs of the native code, such as "x86-64-v3". By default there is code for any CPU of the architecture. */
  readonly cpu?: string | readonly string[];
}

/** One compile of the program. */
export interface Variant {
  readonly options: CpuOptions;
  /** For native code, what the loader must find in a CPU. */
  readonly needs?: readonly string[];
}

/** Any CPU, and the two sizes of vector that later ones have. */
const X86_LEVELS = ["x86-64", "x86-64-v3", "x86-64-v4"];

/** What every x86-64 CPU has, and what to LLVM is no more than a way to use other features. */
const GIVEN = /^(64bit|cmov|cx8|fxsr|mmx|nopl|sse|sse2|x87|evex512)$/;

/** LLVM is kept from each feature that the loader has no test for. They are the likes of AMX, which it never picks itself. */
function x86Variant(cpu: string, features = ""): Variant {
  const target = targetFor({ cpu, features });
  const settings = target.features.split(",").filter(Boolean);
  const on = featuresAfter([...x86Features(target.cpu).map((name) => `+${name}`), ...settings]);
  const untestable = on.filter((name) => !isTestable(name) && !GIVEN.test(name));
  const asked = untestable.find((name) => features.split(/[\s,+]+/).includes(name));
  if (asked) throw new NativeError(`shipped code cannot use '${asked}', for which the loader has no test`);
  const options = { cpu, features: [features, ...untestable.map((name) => `-${name}`)].join(",") };
  return { options, needs: on.filter(isTestable).sort() };
}

function nativeVariants(cpus: readonly string[], features: string | undefined): Variant[] {
  if (targetFor().name !== X86_64.name) {
    if (cpus.some((cpu) => cpu !== "generic") || features)
      throw new NativeError("the loader can tell only x86-64 CPUs apart, so shipped code for others is for 'generic'");
    return [{ options: { cpu: "generic" }, needs: [] }];
  }
  const variants = (cpus.length > 0 ? cpus : X86_LEVELS).map((cpu) => x86Variant(cpu, features));
  const merit = ({ options, needs = [] }: Variant): number => targetFor(options).vectorSize * 1000 + needs.length;
  return variants.sort((a, b) => merit(b) - merit(a));
}

/** The compiles that the options ask for, with the best code first. */
export function variantsFor({ target = [], cpu = [], features }: MachineOptions): Variant[] {
  const names = [target].flat();
  const targets = (names.length > 0 ? names : ["native"]).map((name) => targetFor({ target: name }));
  const foreign = targets.find((each) => each.name !== WASM32.name && !isHostArchitecture(each));
  if (foreign)
    throw new NativeError(
      `a folder's native code is for the architecture that compiles it; to run on ${foreign.name}, add the target wasm32`,
    );
  const cpus = [...new Set([cpu].flat())];
  if (!targets.some(isHostArchitecture)) {
    if (cpus.length > 0) throw new NativeError("a CPU is for native code, and the only target is wasm32");
    return [{ options: { target: WASM32.name, features } }];
  }
  const fallback = targets.every(isHostArchitecture) ? [] : [{ options: { target: WASM32.name } }];
  return [...nativeVariants(cpus, features), ...fallback];
}
