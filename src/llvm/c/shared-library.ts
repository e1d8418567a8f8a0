import { existsSync, readFileSync } from "node:fs";
import { AARCH64, type Target, X86_64 } from "../../target/index.ts";
import { packagePath } from "../installation.ts";
import { type Linker, requireLinker, runLinker } from "../linker.ts";
import { isHostArchitecture } from "../native-cpu.ts";
import { runtimePath } from "../runtime.ts";

/** What the runtime needs. Since glibc 2.34 the last two are a part of libc. */
export const SYSTEM_LIBRARIES = ["-lm", "-ldl", "-lpthread"];

const CROSS_PACKAGES: Readonly<Record<string, string>> = {
  [AARCH64.name]: "gcc-aarch64-linux-gnu libc6-dev-arm64-cross",
  [X86_64.name]: "gcc-x86-64-linux-gnu libc6-dev-amd64-cross",
};

/** The C compiler that links for a target. Throws if it is not installed. */
export function sharedLibraryLinker(target: Target): Linker {
  const product = "shared library";
  if (isHostArchitecture(target)) return requireLinker({ command: "cc", debianPackages: "gcc libc6-dev", product });
  const debianPackages = CROSS_PACKAGES[target.name];
  return requireLinker({ command: `${target.name}-gcc`, debianPackages, product });
}

/** The runtime's archive. The build makes one for another machine only if its compiler was installed by then. */
function runtimeFor(target: Target, linker: Linker): Buffer {
  if (isHostArchitecture(target)) return readFileSync(runtimePath("static"));
  const built = packagePath("build", target.name, "libmemref_runtime.a");
  if (existsSync(built)) return readFileSync(built);
  return runLinker({ ...linker, command: packagePath("scripts", "build-runtime.sh"), files: {}, words: [target.name] });
}

/** Links an object file and the parts of the runtime that it uses. */
export function linkSharedLibrary(object: Uint8Array, target: Target): Buffer {
  const linker = sharedLibraryLinker(target);
  const files = { "module.o": object, "runtime.a": runtimeFor(target, linker) };
  // Each library keeps its copy of the runtime to itself.
  const words = ["-shared", ...Object.keys(files), "-Wl,--exclude-libs,ALL", ...SYSTEM_LIBRARIES];
  return runLinker({ ...linker, files, words });
}
