// Tenstorrent's memory spaces, and where in them a function's arguments lie.
import {
  type AttributeSite,
  arrayAttr,
  type Dialect,
  defineAttribute,
  defineDialect,
  defineEnumAttribute,
  dialectAttr,
  type EnumValue,
  enumeration,
  enumParameter,
  uint64Parameter,
  type Verdict,
} from "../../api/declare.ts";
import * as func from "../../api/dialects/func.ts";
import { type DictionaryAttr, isMemRefType, type NamedAttribute, type Type } from "../../api/ir.ts";
import { implementLLVMLowering } from "../../api/lowering.ts";

const memorySpaces = enumeration("a memory space", ["system", "mmio", "dram", "l1"]);

/** The name of a memory space. */
export type MemorySpace = EnumValue<typeof memorySpaces>;

/** `#tt.memory_space<l1>` */
export const MemorySpaceAttr = defineEnumAttribute("tt.memory_space", memorySpaces);

/** `#tt.arg_alloc<262144, 32768, l1>` */
export const ArgumentAllocationAttr = defineAttribute("tt.arg_alloc", {
  summary: "The address, size in bytes and memory space of one argument.",
  parameters: { address: uint64Parameter, size: uint64Parameter, memorySpace: enumParameter(memorySpaces) },
});

/** The address, size and memory space of one argument. */
export type ArgumentAllocation = InstanceType<typeof ArgumentAllocationAttr>;

const allocationList = arrayAttr(dialectAttr(ArgumentAllocationAttr));

/** Where a function's `attributes` put each of its `inputs`: nowhere, for one that is no memref or has no entry. */
export function argumentAllocations(
  attributes: DictionaryAttr,
  inputs: readonly Type[],
): (ArgumentAllocation | undefined)[] {
  const list = attributes.get(ArgumentAllocationAttr.kind);
  const entries = list && allocationList.decode(list);
  let next = 0;
  return inputs.map((type) => (isMemRefType(type) ? entries?.[next++] : undefined));
}

function verifyAttribute([name, value]: NamedAttribute, { on, op }: AttributeSite): Verdict {
  if (name !== ArgumentAllocationAttr.kind) return undefined;
  if (on !== "op" || !op.getAttribute("function_type")) return `cannot have '${name}' there: it belongs on a function`;
  const entries = allocationList.decode(value);
  if (!entries) return `needs '${name}' to be ${allocationList.description}, but it is ${value}`;
  // There may be fewer, since a kernel's global operands become arguments that the function did not allocate.
  const memrefs = func.FuncOp.match(op)?.function_type.inputs.filter(isMemRefType).length ?? Infinity;
  return entries.length > memrefs ? `has more entries in '${name}' than it has memref arguments` : undefined;
}

/** Tenstorrent's memory spaces and argument allocations. */
export const dialect: Dialect = defineDialect("tt", {
  attributes: [MemorySpaceAttr, ArgumentAllocationAttr],
  isPartial: true,
  verifyAttribute,
});

// The host has one memory for all of them.
implementLLVMLowering(dialect, {
  configure: (converter) =>
    converter.addMemorySpaceConversion((space) => (MemorySpaceAttr.decode(space) ? 0 : undefined)),
});
