import { promisify } from "node:util";
import type * as koffi from "koffi";
import { lazy, requireNative } from "./installation.ts";

/** An address in native memory. */
export type Pointer = bigint;

/** What each C type is in JavaScript. */
interface CValues {
  void: undefined;
  bool: boolean;
  int: number;
  long: number;
  size_t: number;
  double: number;
  string: string;
  pointer: Pointer;
  "pointer?": Pointer | null;
  /** A typed array's own memory, for C to read or to write a result in. */
  memory: NodeJS.TypedArray;
}

type CType = keyof CValues;
type CArguments<Types extends readonly CType[]> = { [I in keyof Types]: CValues[Types[I]] };

/** A C function, bound at its first call. */
export interface CFunction<Result extends CType, Types extends readonly CType[]> {
  (...args: CArguments<Types>): CValues[Result];
  /** Makes the call on one of Node's worker threads. */
  offThread(...args: CArguments<Types>): Promise<CValues[Result]>;
}

/** Declares a C function by its name, result type and parameter types. */
export type Declare = <Result extends CType, const Types extends readonly CType[]>(
  name: string,
  result: Result,
  ...parameters: Types
) => CFunction<Result, Types>;

/** Loads koffi on first use. Throws a `NativeError` that says what to install. */
export const loadKoffi: () => typeof koffi = lazy(() => {
  const loaded = requireNative<typeof koffi>("the koffi package", "koffi");
  try {
    // C runs on a stack of koffi's, which by default is too small for LLVM and for kernels with a large alloca.
    loaded.config({ sync_stack_size: 16 << 20, async_stack_size: 16 << 20 });
  } catch {
    // The application has already used koffi, so its settings stand.
  }
  return loaded;
});

function koffiType(type: CType): string {
  if (type === "string") return "const char *";
  return type === "pointer" || type === "pointer?" || type === "memory" ? "void *" : type;
}

/** Declarations for a library. Each is bound at its first call, so it may name a function that some versions lack. */
export function functionsOf(library: () => koffi.LibraryHandle): Declare {
  return (name, result, ...parameters) => {
    const bound = lazy(() => library().func(name, koffiType(result), parameters.map(koffiType)));
    return Object.assign((...args: CArguments<typeof parameters>) => bound()(...args), {
      offThread: (...args: CArguments<typeof parameters>) => promisify(bound().async)(...args),
    });
  };
}

/** Copies bytes out of native memory. */
export function copyBytes(start: Pointer, length: number): Buffer {
  const copy = Buffer.allocUnsafeSlow(length);
  readMemory(copy, start, length);
  return copy;
}

/** Declares a function of the C library. */
export const libc: Declare = functionsOf(lazy(() => loadKoffi().load(null)));

/** Copies from native memory into a typed array. */
export const readMemory = libc("memcpy", "pointer", "memory", "pointer", "size_t");

/** Copies from a typed array into native memory. */
export const writeMemory = libc("memcpy", "pointer", "pointer", "memory", "size_t");
