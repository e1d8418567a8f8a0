import type { ArrayClass, TypedArray } from "../array-kinds.ts";
import { Mismatch } from "../codec.ts";
import type { Heap, Loan, Pointer, Window } from "../loaded-code.ts";
import type { LinearMemory } from "./engine.ts";
import { LoanByCopy } from "./loan.ts";
import { NarrowIndices } from "./narrow-indices.ts";

/** What a module exports of its memory and of the C library's allocator. */
export interface HeapExports {
  readonly memory: LinearMemory;
  malloc(byteLength: number): number;
  free(address: number): void;
}

/** The most that a module's memory grows to. So an address is a positive `index`, and checked mode has its top bit. */
export const MOST_MEMORY = 2 ** 31;

/** The buffers that any module's memory has had, as far as anyone has been given a part of them. */
const exposedBuffers = new WeakSet<ArrayBufferLike>();

function bytesOf({ buffer, byteOffset, byteLength }: TypedArray): Uint8Array {
  return new Uint8Array(buffer, byteOffset, byteLength);
}

/** The memory of a WebAssembly module. No view of it may be held over anything that can allocate. */
export class WasmHeap implements Heap {
  readonly wordSize = 4;
  #bytes: Uint8Array = new Uint8Array();

  constructor(private readonly exports: HeapExports) {}

  /** All of the memory, until it next grows. */
  get bytes(): Uint8Array {
    if (this.#bytes.length === 0) this.#bytes = new Uint8Array(this.exports.memory.buffer);
    return this.#bytes;
  }

  /** Whether `data` lies in this memory. Throws a `Mismatch` if it did once, which would pass for an empty array. */
  holds({ buffer, length }: TypedArray): boolean {
    if (length === 0 && buffer.byteLength === 0 && exposedBuffers.has(buffer))
      throw new Mismatch("was emptied when WebAssembly's memory grew; pass the object whose 'data' it was");
    return buffer === this.bytes.buffer;
  }

  /** Gives an array as it is at the time of asking, even if it lies in this memory and that has grown. */
  readonly keep = (data: TypedArray): (() => TypedArray) => {
    if (!this.holds(data)) return () => data;
    // A typed view: TypeScript knows no more of a constructor than that it is a function.
    const window = this.#window(data.byteOffset, data.constructor as ArrayClass, data.length);
    return () => window.data;
  };

  /** As C's `malloc`, so it gives 0 when memory has run out. */
  allocate(byteLength: number): number {
    return byteLength < MOST_MEMORY ? this.exports.malloc(byteLength) : 0;
  }

  release(address: Pointer | number): void {
    this.exports.free(Number(address));
  }

  newLoan(): Loan {
    return new LoanByCopy(this);
  }

  newIndices(): NarrowIndices {
    return new NarrowIndices(this.keep);
  }

  duplicate(source: TypedArray): Pointer {
    const kept = this.keep(source);
    const address = BigInt(this.allocate(source.byteLength));
    if (address !== 0n) this.write(address, kept());
    return address;
  }

  read(address: Pointer, target: TypedArray): void {
    bytesOf(target).set(new Uint8Array(this.bytes.buffer, Number(address), target.byteLength));
  }

  write(address: Pointer, source: TypedArray): void {
    this.bytes.set(bytesOf(source), Number(address));
  }

  view(address: Pointer, Elements: ArrayClass, length: number): Window {
    return this.#window(Number(address), Elements, length);
  }

  newArray<Data extends TypedArray>(Elements: ArrayClass<Data>, length: number): Window<Data> {
    const byteLength = length * Elements.BYTES_PER_ELEMENT;
    const address = this.allocate(byteLength);
    if (address === 0) throw new RangeError(`WebAssembly's memory has no room for ${byteLength} more bytes`);
    this.bytes.fill(0, address, address + byteLength);
    return this.#window(address, Elements, length, () => this.release(address));
  }

  /** The C string at an address, or an empty one for a null pointer. */
  textAt(address: number): string {
    const { bytes } = this;
    return address === 0 ? "" : new TextDecoder().decode(bytes.subarray(address, bytes.indexOf(0, address)));
  }

  #window<Data extends TypedArray>(
    address: number,
    Elements: ArrayClass<Data>,
    length: number,
    onClose?: () => void,
  ): Window<Data> {
    const open = (): Data => {
      exposedBuffers.add(this.bytes.buffer);
      return new Elements(this.bytes.buffer, address, length);
    };
    let data = open();
    let isOpen = true;
    return {
      get data() {
        if (isOpen && data.length === 0) data = open();
        return data;
      },
      close(): void {
        if (isOpen) onClose?.();
        isOpen = false;
        data = new Elements(0);
      },
    };
  }
}
