// Addresses for buffers whose sizes are known at compile time. All of it is exact over 64 bits.
import {
  ComplexType,
  DYNAMIC,
  FloatType,
  IndexType,
  IntegerType,
  type MemRefType,
  type Type,
  VectorType,
} from "../../../api/ir.ts";

/** The number of 64-bit addresses. */
export const ADDRESS_LIMIT: bigint = 2n ** 64n;

/** The least multiple of `alignment` that is not below `address`. */
function alignUp(address: bigint, alignment: bigint): bigint {
  return ((address + alignment - 1n) / alignment) * alignment;
}

/** Hands out ascending addresses from `base`, and takes none back. No buffer ends above `limit`. */
export class BumpAllocator {
  private next: bigint;

  constructor(
    base: bigint = 0n,
    private readonly limit: bigint = ADDRESS_LIMIT,
  ) {
    this.next = base;
  }

  /** Where the last buffer ends. */
  get top(): bigint {
    return this.next;
  }

  /** The address of a new buffer, or nothing if it does not fit. */
  allocate(size: bigint, alignment: bigint): bigint | undefined {
    const address = alignUp(this.next, alignment);
    if (address + size > this.limit || address >= ADDRESS_LIMIT) return undefined;
    this.next = address + size;
    return address;
  }
}

/** The least power of two of bytes that holds `bits`. */
function paddedBytes(bits: bigint): bigint {
  let bytes = 1n;
  while (bytes * 8n < bits) bytes *= 2n;
  return bytes;
}

function scalarWidth(type: Type): bigint | undefined {
  const isScalar = type instanceof IntegerType || type instanceof FloatType || type instanceof IndexType;
  return isScalar ? BigInt(type.width) : undefined;
}

/** The bytes from one element of a buffer to the next, padding included, for numbers and vectors of them. */
export function elementBytes(type: Type): bigint | undefined {
  if (type instanceof ComplexType) return 2n * (elementBytes(type.elementType) ?? 0n);
  const width = scalarWidth(type instanceof VectorType ? type.elementType : type);
  if (width === undefined) return undefined;
  if (!(type instanceof VectorType)) return width > 128n ? alignUp(width, 128n) / 8n : paddedBytes(width);
  const row = paddedBytes(width * BigInt(type.shape.at(-1) ?? 1));
  return type.shape.slice(0, -1).reduce((bytes, extent) => bytes * BigInt(extent), row);
}

/** The elements from a buffer's start to the last one that its layout reaches. */
function span({ shape, layout, strided }: MemRefType): bigint | undefined {
  if (shape.includes(DYNAMIC)) return undefined;
  if (!layout || shape.includes(0)) return shape.reduce((count, extent) => count * BigInt(extent), 1n);
  if (!strided || strided.offset === DYNAMIC || strided.strides.includes(DYNAMIC)) return undefined;
  let [first, last] = [BigInt(strided.offset), BigInt(strided.offset)];
  for (const [dim, stride] of strided.strides.entries()) {
    const reach = BigInt(stride) * BigInt(shape[dim] - 1);
    if (reach < 0n) first += reach;
    else last += reach;
  }
  return first < 0n ? undefined : last + 1n;
}

/** The bytes that a buffer needs, if its type tells. */
export function bufferBytes(type: MemRefType): bigint | undefined {
  const [count, size] = [span(type), elementBytes(type.elementType)];
  return count === undefined || size === undefined ? undefined : count * size;
}
