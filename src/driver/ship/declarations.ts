// The index.d.mts of a shipped folder. It stands alone, as the folder does.
import { FAULT_KINDS } from "../../dialects/checked/index.ts";
import { arrayKindOf } from "../../host/array-kinds.ts";
import type { Import, Manifest, Parameter, Prototype, ValueType } from "../../host/artefact.ts";
import type { Shipment } from "../../host/shipped/shipment.ts";
import { bareArrayGeometry } from "../../host/views.ts";
import { parameterNames } from "../../llvm/c/names.ts";

/** Whether JavaScript gives a value to compiled code, or gets one from it. More forms are taken than are made. */
type Direction = "gives" | "gets";

const RESERVED = new Set(
  `arguments await break case catch class const continue debugger default delete do else enum eval export extends false
  finally for function if implements import in instanceof interface let new null package private protected public return
  static super switch this throw true try typeof var void while with yield`.split(/\s+/),
);

function typeOf(type: ValueType, direction: Direction): string {
  const gives = direction === "gives";
  switch (type.kind) {
    case "integer":
      return type.width === 1 ? "boolean" : type.width > 32 ? "bigint" : "number";
    case "index":
      return gives ? "number | bigint" : "number";
    case "pointer":
      return gives ? "ArrayBufferView | bigint | null" : "bigint";
    case "vector":
      return `${gives ? "ArrayLike" : "Array"}<${typeOf(type.lane, direction)}>`;
    case "memref":
    case "unranked": {
      const { names } = arrayKindOf(type.element);
      if (!gives) return `MemRefView<${names[0]}>`;
      const bare = type.kind === "unranked" || bareArrayGeometry(type) ? names : [];
      return [...bare, `MemRefArgument<${names.join(" | ")}>`].join(" | ");
    }
    default:
      return "number";
  }
}

function argumentsOf({ arguments: parameters }: Prototype, direction: Direction): string {
  const names = parameterNames(
    parameters.map(({ name }) => name),
    (name) => RESERVED.has(name),
  );
  return parameters.map(({ type }, i) => `${names[i]}: ${typeOf(type, direction)}`).join(", ");
}

function resultOf({ results }: Prototype, direction: Direction): string {
  const types = results.map(({ type }) => typeOf(type, direction));
  return types.length > 1 ? `[${types.join(", ")}]` : (types[0] ?? "void");
}

/** A member under a comment. Nothing in the name or the comment's lines can end either. */
function member(name: string, type: string, lines: readonly string[], isOptional = false): string {
  const plain = (text: string): string => text.replace(/[^ -~]|(?<=\*)\//gu, "?");
  const key = /^[A-Za-z_]\w*$/.test(name) ? name : JSON.stringify(name).replace(/[\u2028\u2029]/g, unicodeEscape);
  const comment = lines.map((line) => `   * ${plain(line)}\n`).join("");
  return `  /**\n${comment}   */\n  readonly ${key}${isOptional ? "?" : ""}: ${type};\n`;
}

function unicodeEscape(character: string): string {
  return `\\u${character.charCodeAt(0).toString(16)}`;
}

function described({ label, arguments: inputs, results }: Prototype): string[] {
  return [`\`${label}\``, ...[...inputs, ...results].map((each: Parameter) => `- \`${each.label}\``)];
}

function functionsOf({ entries, uncallable }: Manifest): string {
  const callable = entries.map((entry) =>
    member(
      entry.name,
      `CompiledFunction<[${argumentsOf(entry, "gives")}], ${resultOf(entry, "gets")}>`,
      described(entry),
    ),
  );
  const others = uncallable.map(({ name, label, reason }) =>
    member(name, "never", [`\`${label}\` cannot be called: ${reason}.`]),
  );
  return [...callable, ...others].join("");
}

function importOf(callback: Import): string {
  const type = `(${argumentsOf(callback, "gets")}) => ${resultOf(callback, "gives")}`;
  const optional = callback.enable ? ["", "Without it, the runtime's or the C library's function is called."] : [];
  return member(callback.name, type, [...described(callback), ...optional], callback.enable !== undefined);
}

function union(words: Iterable<string>): string {
  return Array.from(new Set(words), (word) => `"${word}"`).join(" | ");
}

/** The types of a shipment's index.mjs. */
export function declarationsFor({ builds, manifests }: Shipment): string {
  const imports = new Map<string, Import>();
  for (const each of manifests.flatMap(({ callbacks }) => callbacks))
    if (!imports.has(each.name) || !each.enable) imports.set(each.name, each);
  const optional = [...imports.values()].every(({ enable }) => enable) ? "?" : "";
  const targets = union(builds.map(({ target }) => target));
  return `/// <reference lib="esnext.disposable" />

/** The module's public functions. */
export interface Functions {
${functionsOf(manifests[0])}}

/** The functions that the module only declares. */
export interface Imports {
${Array.from(imports.values(), importOf).join("")}}

export interface LoadOptions {
  readonly imports${optional}: Imports;
  /** The path or URL of the folder with the binaries. By default they are beside the script that holds \`load\`. */
  readonly folder?: string | { readonly href: string };
  /** Loads only this kind of code. By default it is the best that can run here. */
  readonly target?: ${targets};
}

/** Loads the code, with globals of its own each time. */
export declare function load(options${optional}: LoadOptions): Promise<CompiledModule>;

export interface CompiledModule extends Disposable {
  readonly functions: Functions;
  /** The kind of code that was loaded. */
  readonly target: ${targets};
  /** The CPU that native code was compiled for. */
  readonly cpu: string | undefined;
  /** Gives zeros that the functions work on in place. That spares WebAssembly the copies of an ordinary array. */
  allocate<Data extends ArrayBufferView>(
    Elements: new (length: number) => Data,
    shape: number | readonly number[],
  ): AllocatedMemRef<Data>;
  /** Frees the code and its globals, once the calls that are running have ended. Any later call throws. */
  dispose(): void;
}

/** Calling it runs it on this thread. */
export interface CompiledFunction<Arguments extends unknown[], Result> {
  (...args: Arguments): Result;
  /** Runs native code on another thread. Leave its arrays alone until the promise settles. */
  async(...args: Arguments): Promise<Result>;
}

/** Element \`[i, j]\` is \`data[offset + i * stride[0] + j * stride[1]]\`. */
export interface MemRefView<Data> {
  data: Data;
  shape: number[];
  stride: number[];
  offset: number;
}

/** Row-major elements in the module's own memory. It is an argument as it stands. */
export interface AllocatedMemRef<Data> extends Readonly<MemRefView<Data>> {
  /** Read it anew after each call and allocation: when WebAssembly's memory grows, the earlier array becomes empty. */
  readonly data: Data;
  /** Gives the memory back, and leaves \`data\` empty. */
  free(): void;
}

/** A view that is row-major and starts at its data's first element, unless it says otherwise. */
export interface MemRefArgument<Data> {
  readonly data: Data;
  readonly shape: readonly number[];
  readonly stride?: readonly number[];
  /** Another spelling of \`stride\`. */
  readonly strides?: readonly number[];
  readonly offset?: number;
}

/** The code cannot be loaded. */
export declare class NativeError extends Error {}

/** The code stopped before its end. The module is still usable. */
export declare class NativeFault extends Error {}

/** A line of a fault's report. */
export interface FaultNote {
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  readonly reason: string;
}

/** A check or a \`cf.assert\` failed. */
export declare class ProgramFault extends NativeFault {
  readonly kind: ${union(FAULT_KINDS)};
  /** Where the buffer was allocated, and where it was freed. */
  readonly notes: readonly FaultNote[];
}
export interface ProgramFault extends FaultNote {}
`;
}
