// Addresses for buffers whose sizes are known at compile time. All of it is exact over 64 bits.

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
