// WebAssembly reaches only its own memory, so an array from elsewhere is copied in before a call, and out after it.
import type { TypedArray } from "../array-kinds.ts";
import type { Loan, Pointer } from "../loaded-code.ts";
import type { Words } from "../slots.ts";
import type { WasmHeap } from "./heap.ts";

/** A copy lies as far past a multiple of this as its original does, so it is aligned as well. */
const ALIGNMENT = 16;

/** An array, and the word that is to point into it. */
interface Request {
  readonly current: () => TypedArray;
  readonly words: Words;
  readonly at: number;
  readonly byteOffset: number;
  /** Of the array's first element, in WebAssembly's memory. */
  address: number;
}

/** The bytes of one buffer that a group of overlapping arrays cover. They are copied as one, so they still overlap. */
interface Region {
  readonly buffer: ArrayBufferLike;
  readonly start: number;
  end: number;
  readonly members: Request[];
}

interface Copy {
  readonly original: Uint8Array;
  /** Only for memory that threads share: what it held at first. */
  readonly before: Uint8Array | undefined;
  readonly allocated: number;
  readonly address: number;
}

function regionsOf(requests: Request[]): Region[] {
  const regions: Region[] = [];
  for (const request of requests.sort((a, b) => a.current().byteOffset - b.current().byteOffset)) {
    const { buffer, byteOffset: start, byteLength } = request.current();
    const region = regions.find((each) => each.buffer === buffer && start < each.end);
    if (region) {
      region.end = Math.max(region.end, start + byteLength);
      region.members.push(request);
    } else regions.push({ buffer, start, end: start + byteLength, members: [request] });
  }
  return regions;
}

/** Another thread may be working on other parts of a shared array, so only what has changed goes back there. */
function copyBack({ original, before, address }: Copy, memory: Uint8Array): void {
  const after = memory.subarray(address, address + original.length);
  if (before) {
    for (let i = 0; i < after.length; i++) if (after[i] !== before[i]) original[i] = after[i];
  } else if (after.length > 0) original.set(after);
}

/** Nothing is allocated until all the arrays are known, since that may empty those that lie in the module's memory. */
export class LoanByCopy implements Loan {
  readonly #requests: Request[] = [];
  readonly #outside: Request[] = [];
  readonly #copies: Copy[] = [];
  #isOpen = false;

  constructor(private readonly heap: WasmHeap) {}

  add(data: TypedArray, words: Words, at: number, byteOffset: number): void {
    const request = { current: this.heap.keep(data), words, at, byteOffset, address: data.byteOffset };
    this.#requests.push(request);
    if (!this.heap.holds(data)) this.#outside.push(request);
  }

  open(): void {
    for (const region of regionsOf(this.#outside)) this.#makeRoom(region);
    // Before the copying, because the descriptor of an unranked memref is itself one of the arrays.
    for (const { words, at, address, byteOffset } of this.#requests) words.setInteger(at, address + byteOffset);
    for (const { original, before, address } of this.#copies) this.heap.bytes.set(before ?? original, address);
    this.#isOpen = true;
  }

  places(): [TypedArray, Pointer][] {
    return this.#requests.map(({ current, address }) => [current(), BigInt(address)]);
  }

  close(): void {
    for (const copy of this.#copies) {
      if (this.#isOpen) copyBack(copy, this.heap.bytes);
      this.heap.release(copy.allocated);
    }
  }

  #makeRoom({ buffer, start, end, members }: Region): void {
    const allocated = this.heap.allocate(end - start + ALIGNMENT);
    if (allocated === 0)
      throw new RangeError(`WebAssembly's memory has no room for an argument of ${end - start} bytes`);
    const address = allocated + (start % ALIGNMENT);
    // A buffer that has been transferred refuses even an empty view.
    const original = end > start ? new Uint8Array(buffer, start, end - start) : new Uint8Array();
    const isShared = buffer[Symbol.toStringTag] === "SharedArrayBuffer";
    this.#copies.push({ original, before: isShared ? original.slice() : undefined, allocated, address });
    for (const member of members) member.address += address - start;
  }
}
