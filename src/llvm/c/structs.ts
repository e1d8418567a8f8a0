// The structs of a header, and the functions that fill them in.
import { LLVMPointerType } from "../../dialects/llvm/index.ts";
import { FloatType, MemRefType, type Type, tabulate, UnrankedMemRefType } from "../../ir/index.ts";
import type { Target } from "../../target/index.ts";
import { declare, indexType, storedType } from "./types.ts";

/** A function that makes a struct. Its own names start with `memref_`, clear of a program's macros and globals. */
interface Constructor {
  readonly name: string;
  readonly parameters: readonly string[];
  /** One for each field. */
  readonly values: readonly string[];
}

/** A struct, by its name and the declarations of its fields. */
export interface Struct {
  readonly name: string;
  readonly fields: readonly string[];
  readonly make?: Constructor;
}

function unrankedStruct(index: string): Struct {
  return {
    name: "memref_unranked",
    fields: [`${index} rank`, "void *descriptor"],
    make: {
      name: "memref_unranked_from_ranked",
      parameters: [`${index} memref_rank`, "void *memref_descriptor"],
      values: ["memref_rank", "memref_descriptor"],
    },
  };
}

/** Elements that C has no type for are behind a `void *`. */
function rankedStruct({ elementType, rank }: MemRefType, target: Target): Struct {
  const isHalf = elementType instanceof FloatType && elementType.width === 16;
  const element = isHalf ? "uint16_t" : storedType(elementType, target);
  const [pointer, index] = [declare(element ?? "void", "*"), indexType(target)];
  const suffix = element === undefined ? "any" : elementType instanceof LLVMPointerType ? "ptr" : String(elementType);
  const name = `memref_${rank}d_${suffix}`;
  const extents = rank > 0 ? [`${index} sizes[${rank}]`, `${index} strides[${rank}]`] : [];
  const sizes = tabulate(rank, (i) => `memref_size${i}`);
  const strides = tabulate(rank, (i) => sizes.slice(i + 1).join(" * ") || "1");
  return {
    name,
    fields: [`${pointer}allocated`, `${pointer}aligned`, `${index} offset`, ...extents],
    make: {
      name: `${name}_row_major`,
      parameters: [`${pointer}memref_data`, ...sizes.map((size) => `${index} ${size}`)],
      values: ["memref_data", "memref_data", "0", ...(rank > 0 ? [sizes, strides].map(braces) : [])],
    },
  };
}

/** The struct for a memref's descriptor. */
export function descriptorStruct(type: Type, target: Target): Struct | undefined {
  if (type instanceof UnrankedMemRefType) return unrankedStruct(indexType(target));
  return type instanceof MemRefType ? rankedStruct(type, target) : undefined;
}

function braces(values: readonly string[]): string {
  return `{${values.join(", ")}}`;
}

/** Two headers may need the same definition, and one of them may be too old to have constructors. */
function once(name: string, lines: readonly string[]): string {
  return [`#ifndef DEFINED_${name}`, `#define DEFINED_${name}`, ...lines, "#endif"].join("\n");
}

/** The definitions of a struct and of its constructor. Unlike `inline`, `__inline` is a keyword under `-ansi` too. */
export function define({ name, fields, make }: Struct): string[] {
  const type = once(name, [`typedef struct ${name} {`, ...fields.map((field) => `  ${field};`), `} ${name};`]);
  if (!make) return [type];
  const maker = once(make.name, [
    `static __inline ${name} ${make.name}(${make.parameters.join(", ")}) {`,
    `  ${name} memref_made = ${braces(make.values)};`,
    "  return memref_made;",
    "}",
  ]);
  return [type, maker];
}
