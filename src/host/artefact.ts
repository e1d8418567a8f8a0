// What compilation ends in. It is all plain data, so it can come from another process or from a file.

/** Goes up with each change to these types, to the slots, or to what compiled code expects of the runtime. */
export const MANIFEST_VERSION = 1;

/** The global in which a module with callbacks is told who runs them. native/addon/bridges.cpp defines it. */
export const CALLBACKS_SYMBOL = "memref-llvm.callbacks";

/** A size, stride or offset, which is `null` where the type leaves it open. */
export type Extent = number | null;

/** An integer of 1 to 64 bits. */
export interface IntegerType {
  readonly kind: "integer";
  readonly width: number;
  readonly signedness: "signless" | "signed" | "unsigned";
}

/** A type that a typed array can hold, provided that an integer has 1, 8, 16, 32 or 64 bits. */
export type ElementType = IntegerType | { readonly kind: "index" | "f16" | "bf16" | "f32" | "f64" };

/** A ranked memref. */
export interface MemRefType {
  readonly kind: "memref";
  readonly element: ElementType;
  readonly shape: readonly Extent[];
  /** Absent for a memref that is contiguous and row-major. */
  readonly strides?: readonly Extent[];
  readonly offset: Extent;
}

/** A type that JavaScript has a form for. */
export type ValueType =
  | ElementType
  | MemRefType
  | { readonly kind: "pointer" }
  | { readonly kind: "vector"; readonly lane: ValueType; readonly laneCount: number }
  | { readonly kind: "unranked"; readonly element: ElementType };

/** An argument or a result. */
export interface Parameter {
  readonly type: ValueType;
  /** An argument's name in the source text, without the `%`. */
  readonly name?: string;
  /** What messages call it: "argument #1 (%x: memref<?xf32>)". */
  readonly label: string;
}

/** A function, by its name and by what messages call it: "@saxpy". */
export interface Named {
  readonly name: string;
  readonly label: string;
}

/** A function that JavaScript calls, or stands in for. */
export interface Prototype extends Named {
  readonly arguments: readonly Parameter[];
  readonly results: readonly Parameter[];
}

/** A function with a bridge, `void symbol(uint64_t *slots)`, which reads its arguments and leaves its results there. */
export interface Entry extends Prototype {
  readonly symbol: string;
}

/** A declared function that JavaScript defines. */
export interface Import extends Prototype {
  /** Only for one that a library also defines. The code calls the library's until this has run. */
  readonly enable?: Entry;
}

/** How to call an artefact's code. It survives JSON. */
export interface Manifest {
  readonly version: number;
  readonly entries: readonly Entry[];
  /** The public functions that JavaScript cannot call, and why not. */
  readonly uncallable: readonly (Named & { readonly reason: string })[];
  /** The code calls each by its position here. */
  readonly callbacks: readonly Import[];
  readonly constructors: readonly Entry[];
  readonly destructors: readonly Entry[];
}

/** Read-only data that the code uses by its symbol. */
export interface Constant {
  readonly symbol: string;
  readonly alignment: number;
  readonly bytes: Uint8Array;
}

/** Object files and constants, to be linked together. */
export interface MachineCode {
  readonly objects: readonly Uint8Array[];
  readonly constants: readonly Constant[];
}

/** A compiled module. */
export interface Artefact extends MachineCode {
  readonly manifest: Manifest;
  /** Set for WebAssembly, which is linked already: its one object is the module, constants and all. */
  readonly isWasm?: boolean;
}
