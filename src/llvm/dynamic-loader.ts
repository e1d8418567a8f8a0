// The system's loader of shared libraries.
import { libc } from "./ffi.ts";

/** As in C, with these flags. */
export const dlopen = libc("dlopen", "pointer?", "string", "int");
export const dlsym = libc("dlsym", "pointer?", "pointer?", "string");
export const RTLD = { lazy: 1, now: 2, noLoad: 4 } as const;

const dlerror = libc("dlerror", "string");

/** Opens a library, or says why that failed. */
export function tryToOpen(name: string, flags: number): { handle: bigint | null; error: string | null } {
  // Binding dlerror at its first call would clear the very error that we ask for.
  dlerror();
  const handle = dlopen(name, flags);
  return { handle, error: dlerror() };
}

/** Whether the loader finds a library. It does not load it. */
export function canBeLoaded(name: string): boolean {
  return tryToOpen(name, RTLD.lazy | RTLD.noLoad).error === null;
}

/** Loads the library that `find` names on another thread, so that it is there when it is asked for. It never fails. */
export async function loadAhead(find: () => string | undefined): Promise<void> {
  try {
    const name = find();
    if (name) await dlopen.offThread(name, RTLD.lazy);
  } catch {
    // Whoever asks for the library is told what is wrong.
  }
}
