import type { Constant, MachineCode } from "../host/artefact.ts";
import type { LinkedCode } from "../host/native-code.ts";
import { libc, type Pointer, writeMemory } from "./ffi.ts";
import { lazy, NativeError } from "./installation.ts";
import { JitModule } from "./jit.ts";
import { symbolSearch } from "./symbol-search.ts";

const allocate = libc("memalign", "pointer?", "size_t", "size_t");
const free = libc("free", "void", "pointer");

/** Less than this is linked in a millisecond or two, which is not worth another thread. */
const LARGE_OBJECTS = 1 << 16;

/** In the JIT, `abort` ends the call and not the process. */
const abortAddress = lazy(() => symbolSearch([])("memrefAbort") ?? 0n);

function roomFor({ bytes, alignment, symbol }: Constant): Pointer {
  const address = allocate(alignment, bytes.length);
  if (address === null) throw new NativeError(`there is no memory for the ${bytes.length} bytes of '${symbol}'`);
  return address;
}

/** Puts an artefact's code and constants in this process. Throws a `MissingSymbolsError` as `JitModule` does. */
export async function linkInProcess(code: MachineCode, sharedLibraries?: readonly string[]): Promise<LinkedCode> {
  const constants = new Map<string, Pointer>();
  let jit: JitModule | undefined;
  const dispose = (): void => {
    jit?.dispose();
    for (const address of constants.values()) free(address);
  };
  try {
    for (const constant of code.constants) {
      const address = roomFor(constant);
      constants.set(constant.symbol, address);
      await writeMemory.offThread(address, constant.bytes, constant.bytes.length);
    }
    const symbols = new Map([["abort", abortAddress()], ...constants]);
    jit = new JitModule(code.objects, { sharedLibraries, symbols });
    if (code.objects.reduce((size, { length }) => size + length, 0) >= LARGE_OBJECTS) await jit.linkOffThread();
    return { prints: jit.prints, lookup: jit.lookup.bind(jit), dispose };
  } catch (error) {
    dispose();
    throw error;
  }
}
