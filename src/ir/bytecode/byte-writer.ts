import { stringToBytes } from "../text/strings.ts";
import { ALIGNED_SECTION, PADDING } from "./format.ts";

/** A growing run of bytes. Each method writes what its namesake in `ByteReader` reads. */
export class ByteWriter {
  length = 0;
  private buffer = new Uint8Array(64);

  /** A view of all that has been written. */
  get contents(): Uint8Array {
    return this.buffer.subarray(0, this.length);
  }

  private reserve(more: number): void {
    if (this.length + more <= this.buffer.length) return;
    const larger = new Uint8Array(Math.max(2 * this.buffer.length, this.length + more + 4096));
    larger.set(this.contents);
    this.buffer = larger;
  }

  byte(byte: number): void {
    this.reserve(1);
    this.buffer[this.length++] = byte;
  }

  bytes(bytes: ArrayLike<number>): void {
    this.reserve(bytes.length);
    this.buffer.set(bytes, this.length);
    this.length += bytes.length;
  }

  /** Bytes, after their number. */
  blob(bytes: Uint8Array): void {
    this.integer(bytes.length);
    this.bytes(bytes);
  }

  /** The low `size` bytes of `value`, lowest first. */
  fixed(value: bigint, size: number): void {
    for (let i = 0; i < size; i++) this.byte(Number(BigInt.asUintN(8, value >> BigInt(8 * i))));
  }

  bigInteger(value: bigint): void {
    const size = Math.ceil(value.toString(2).length / 7);
    if (size > 8) this.fixed(value << 8n, 9);
    else this.fixed(((value << 1n) | 1n) << BigInt(size - 1), size);
  }

  integer(value: number): void {
    if (value < 2 ** 28) {
      const size = Math.ceil((32 - Math.clz32(value | 1)) / 7);
      const encoded = (2 * value + 1) << (size - 1);
      for (let i = 0; i < size; i++) this.byte(encoded >>> (8 * i));
    } else this.bigInteger(BigInt(value));
  }

  signed(value: bigint): void {
    const wrapped = BigInt.asIntN(64, value);
    this.bigInteger(BigInt.asUintN(64, (wrapped << 1n) ^ (wrapped >> 63n)));
  }

  flagged(value: number, flag: boolean): void {
    this.integer(2 * value + Number(flag));
  }

  /** Numbers, after how many they are. */
  list(values: readonly number[]): void {
    this.integer(values.length);
    for (const value of values) this.integer(value);
  }

  text(text: string): void {
    this.bytes(stringToBytes(text));
    this.byte(0);
  }

  align(alignment: number): void {
    while (this.length % alignment !== 0) this.byte(PADDING);
  }

  section(id: number, { contents }: ByteWriter, alignment = 1): void {
    this.byte(alignment > 1 ? id | ALIGNED_SECTION : id);
    this.integer(contents.length);
    if (alignment > 1) this.integer(alignment);
    this.align(alignment);
    this.bytes(contents);
  }
}
