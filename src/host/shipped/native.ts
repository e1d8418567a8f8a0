// Puts a folder's machine code in this process, with the system's loader.
import type { LoadedCode, Pointer } from "../loaded-code.ts";
import { nativeCode, type RuntimeAddon } from "../native-code.ts";
import { featuresOf, type X86Cpu } from "../x86-features.ts";
import { type Folder, reasonOf } from "./folder.ts";
import type { NativeBuild } from "./shipment.ts";

/** The runtime, with the functions of native/runtime/node-shipping.c. */
interface ShippingAddon extends RuntimeAddon, X86Cpu {
  /** Loads a library anew, so that it has globals of its own. */
  openLibrary(bytes: Uint8Array, byteLength: number): Pointer;
  findSymbol(library: Pointer, name: string): Pointer;
  closeLibrary(library: Pointer): void;
}

/** A build is sound, but not for this machine. The message says why. */
export class Unfit extends Error {}

/** RTLD_NOW and RTLD_NODELETE. Node.js unloads a worker's addons when the worker ends, but the runtime's threads live on. */
const LOAD_FOR_GOOD = 0x1002;

/** A sound file that the system will not load needs another C library, or lies where nothing may be run. */
function withSystemLoader<T>(load: () => T): T {
  try {
    return load();
  } catch (error) {
    throw new Unfit(`the system would not load the native code: ${reasonOf(error)}`);
  }
}

function openAddon(name: string): ShippingAddon {
  // A typed view of what `dlopen` fills in.
  const module = { exports: {} as ShippingAddon };
  withSystemLoader(() => globalThis.process.dlopen(module, name, LOAD_FOR_GOOD));
  return module.exports;
}

/** This thread's runtime. A copy of the loader serves one folder, and so needs only one. */
let runtime: ShippingAddon | undefined;

function openRuntime(path: string, soname: string): ShippingAddon {
  openAddon(path);
  // Another folder may have loaded a copy first. Code is linked to the first of its name, and so must be called by it.
  return openAddon(soname);
}

/** Loads a build, or throws an `Unfit`. Nothing of the code runs, or is even read, unless the CPU has all that it needs. */
export async function loadNative(build: NativeBuild, folder: Folder): Promise<LoadedCode> {
  const { architecture, cpu, features, prints } = build;
  if (!folder.isOnDisk) throw new Unfit("native code runs only in Node.js, from a folder on disk");
  const { platform, arch } = globalThis.process;
  if (platform !== "linux" || arch !== architecture)
    throw new Unfit(`the code for linux on ${architecture} cannot run on ${platform} on ${arch}`);

  const runtimePath = await folder.pathOf(build.runtime);
  const addon = (runtime ??= openRuntime(runtimePath, build.runtime.soname));
  const present = features.length > 0 ? featuresOf(addon) : [];
  const lacking = features.filter((name) => !present.includes(name));
  if (lacking.length > 0) throw new Unfit(`the code for ${cpu} needs ${lacking.join(", ")}, which this CPU lacks`);

  const bytes = await folder.read(build.code);
  const library = withSystemLoader(() => addon.openLibrary(bytes, bytes.length));
  const lookup = (symbol: string): Pointer => addon.findSymbol(library, symbol);
  return nativeCode(addon, { prints, lookup, dispose: () => addon.closeLibrary(library) });
}
