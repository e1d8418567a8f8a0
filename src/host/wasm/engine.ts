// What we use of the global `WebAssembly`. TypeScript declares it only together with the DOM.

/** A module's linear memory. Each time that it grows, `buffer` is another one, and the one before is emptied. */
export interface LinearMemory {
  readonly buffer: ArrayBuffer;
}

/** The functions that a module imports, by module and name. */
export type Imports = Record<string, Record<string, (...args: never[]) => unknown>>;

declare const WebAssembly: {
  compile(bytes: Uint8Array): Promise<object>;
  instantiate(module: object, imports: Imports): Promise<{ readonly exports: unknown }>;
  readonly Module: { imports(module: object): { readonly module: string; readonly name: string }[] };
  readonly RuntimeError: ErrorConstructor;
};

/** Instantiates a module, which the caller vouches to have these exports. `resolve` is asked for each import. */
export async function instantiate<Exports>(
  bytes: Uint8Array,
  resolve: (module: string, name: string) => Imports[string][string],
): Promise<Exports> {
  const compiled = await WebAssembly.compile(bytes);
  const imports: Imports = Object.create(null);
  for (const { module, name } of WebAssembly.Module.imports(compiled))
    imports[module] = { ...imports[module], [name]: resolve(module, name) };
  return (await WebAssembly.instantiate(compiled, imports)).exports as Exports;
}

/** Whether an exception is a trap. */
export function isTrap(error: unknown): error is Error {
  return error instanceof WebAssembly.RuntimeError;
}
