import type { ViewOf } from "../../api/declare.ts";
import * as func from "../../api/dialects/func.ts";
import {
  ArrayAttr,
  type BlockArgument,
  CompileError,
  errorAt,
  isMemRefType,
  MemRefType,
  type Value,
} from "../../api/ir.ts";
import { bufferBytes, X86_64 } from "../../api/lowering.ts";
import { bigIntegerOption, definePass, type PassOption } from "../../api/passes.ts";
import * as tt from "../tt/index.ts";
import { ADDRESS_LIMIT, BumpAllocator } from "./bump-allocator.ts";

interface Memory {
  readonly base: bigint;
  readonly alignment: bigint;
  readonly capacities: Readonly<Record<tt.MemorySpace, bigint>>;
}

function refuse(argument: BlockArgument, reason: string): never {
  throw new CompileError(errorAt(argument.loc, `argument #${argument.index}, a ${argument.type}, ${reason}`));
}

function spaceOf(argument: BlockArgument & Value<MemRefType>): tt.MemorySpace {
  const { memorySpace } = argument.type;
  if (!memorySpace) return "system";
  return tt.MemorySpaceAttr.decode(memorySpace) ?? refuse(argument, "is in a memory space that is no #tt.memory_space");
}

function allocateArguments({ op, body }: ViewOf<typeof func.FuncOp>, { base, alignment, capacities }: Memory): void {
  const allocators = { dram: new BumpAllocator(base, capacities.dram), l1: new BumpAllocator(base, capacities.l1) };
  const allocate = (argument: BlockArgument): tt.ArgumentAllocation => {
    if (!argument.is(MemRefType) || !argument.type.hasStaticShape)
      return refuse(argument, "cannot be allocated, because its shape is dynamic");
    const memorySpace = spaceOf(argument);
    const size =
      bufferBytes(argument.type, X86_64.dataLayout) ??
      refuse(argument, "cannot be allocated, because its type does not tell its size");
    const capacity = capacities[memorySpace];
    // The host places what is in its own memory, so only the size counts there.
    const isOnHost = memorySpace === "system" || memorySpace === "mmio";
    const allocator = isOnHost ? new BumpAllocator(0n, capacity) : allocators[memorySpace];
    const address = size < ADDRESS_LIMIT ? allocator.allocate(size, alignment) : undefined;
    if (address !== undefined) return tt.ArgumentAllocationAttr.get(op.context, { address, size, memorySpace });
    return refuse(
      argument,
      `overflows ${memorySpace}: it needs ${size} bytes above address ${allocator.top}, and the capacity is ${capacity}`,
    );
  };
  const allocations = body.entry.arguments.filter(({ type }) => isMemRefType(type)).map(allocate);
  op.setAttribute(tt.ArgumentAllocationAttr.kind, ArrayAttr.get(op.context, allocations));
}

function bytesOption(summary: string, defaultValue: bigint, least = 0n): PassOption<bigint> {
  const option = bigIntegerOption(summary, defaultValue);
  const parse = (text: string): bigint | undefined => {
    const value = option.parse(text);
    return value !== undefined && value >= least && value <= ADDRESS_LIMIT ? value : undefined;
  };
  return { ...option, description: `an integer from ${least} to 2^64`, parse };
}

export const ttirAllocate = definePass("ttir-allocate", {
  summary: "Gives each memref argument an address in its memory space, and records them in 'tt.arg_alloc'.",
  options: {
    base: bytesOption("The first address in dram and in l1.", 262144n),
    alignment: bytesOption("What each address is a multiple of.", 32n, 1n),
    l1Capacity: bytesOption("The address at which l1 ends.", ADDRESS_LIMIT),
    dramCapacity: bytesOption("The address at which dram ends.", ADDRESS_LIMIT),
    systemCapacity: bytesOption("The most bytes for one argument in system memory.", ADDRESS_LIMIT),
    mmioCapacity: bytesOption("The most bytes for one argument in mmio.", ADDRESS_LIMIT),
  },
  run(root, { base, alignment, l1Capacity: l1, dramCapacity: dram, systemCapacity: system, mmioCapacity: mmio }) {
    root.walk((op) => {
      const fn = func.FuncOp.match(op);
      if (fn && !fn.body.isEmpty) allocateArguments(fn, { base, alignment, capacities: { l1, dram, system, mmio } });
    });
  },
});
