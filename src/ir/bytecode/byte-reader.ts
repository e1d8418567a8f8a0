import { isAlignment } from "../builtin/resources.ts";
import { CompileError, errorAt } from "../diagnostics.ts";
import { FileLocation, type SourceFile } from "../location.ts";
import { bytesToString } from "../text/strings.ts";
import { ALIGNED_SECTION, PADDING } from "./format.ts";

/** Reads one stretch of a bytecode file, and never past its end. Offsets count from the start of the file. */
export class ByteReader {
  constructor(
    readonly file: SourceFile,
    readonly data: Uint8Array,
    public offset = 0,
    readonly end = data.length,
  ) {}

  get remaining(): number {
    return this.end - this.offset;
  }

  /** Gives up on a file that may be sound, but that holds something we do not take. */
  refuse(message: string): never {
    throw new CompileError(errorAt(new FileLocation(this.file, 0, 0), message));
  }

  /** Gives up on a file that breaks the format. */
  fail(fault: string): never {
    return this.refuse(`this bytecode is damaged near byte ${this.offset}: ${fault}`);
  }

  /** Steps over `length` bytes, and gives the offset of the first. */
  private skip(length: number): number {
    if (length > this.remaining) {
      if (this.end < this.data.length) this.fail("an item runs past the end of the part that holds it");
      this.refuse(`this bytecode is cut short or damaged: it ends at byte ${this.end}, in the middle of an item`);
    }
    this.offset += length;
    return this.offset - length;
  }

  byte(): number {
    return this.data[this.skip(1)];
  }

  /** A view of the next bytes. */
  bytes(length: number): Uint8Array {
    return this.data.subarray(this.skip(length), this.offset);
  }

  /** A reader of the next bytes, which this one steps over. */
  part(length: number): ByteReader {
    return new ByteReader(this.file, this.data, this.skip(length), this.offset);
  }

  /** An unsigned integer of up to 64 bits. Each zero at the low end of the first byte stands for one more byte. */
  bigInteger(): bigint {
    const first = this.byte();
    const more = first === 0 ? 8 : 31 - Math.clz32(first & -first);
    const rest = this.bytes(more).reduceRight((value, byte) => (value << 8n) | BigInt(byte), 0n);
    return first === 0 ? rest : ((rest << 8n) | BigInt(first)) >> BigInt(more + 1);
  }

  /** The same, where it must be exact as a number. */
  integer(): number {
    const { data, offset, remaining } = this;
    const first = data[offset];
    if (first & 1 && remaining >= 1) return data[this.offset++] >> 1;
    if (first & 2 && remaining >= 2) return (first >> 2) | (data[this.skip(2) + 1] << 6);
    if (first & 4 && remaining >= 3) return (first >> 3) | (data[this.skip(3) + 1] << 5) | (data[offset + 2] << 13);
    const value = Number(this.bigInteger());
    return Number.isSafeInteger(value) ? value : this.fail("a number is too large");
  }

  /** An integer whose lowest bit is its sign. */
  signed(): bigint {
    const zigzag = this.bigInteger();
    return (zigzag >> 1n) ^ -(zigzag & 1n);
  }

  /** An integer whose lowest bit is a flag. */
  flagged(): [value: number, flag: boolean] {
    const both = this.integer();
    return [Math.floor(both / 2), both % 2 === 1];
  }

  /** `length` items of at least a byte each, so that no length makes us allocate more than the file's size allows. */
  list<T>(item: () => T, length = this.integer()): T[] {
    if (length > this.remaining) this.fail(`a list of ${length} items has only ${this.remaining} bytes left`);
    const items: T[] = [];
    while (items.length < length) items.push(item());
    return items;
  }

  /** The item of a table that the next number names. */
  pick<T>(table: readonly T[], what: string, index = this.integer()): T {
    return index < table.length ? table[index] : this.fail(`there is no ${what} #${index}`);
  }

  /** Text that ends in a zero byte. */
  text(): string {
    const length = this.data.subarray(this.offset, this.end).indexOf(0);
    return bytesToString(this.bytes(length < 0 ? Infinity : length + 1).subarray(0, -1));
  }

  /** Steps over the padding before aligned data. */
  align(alignment: number): void {
    if (!isAlignment(alignment)) this.fail(`the alignment ${alignment} is not a power of two`);
    while (this.offset % alignment !== 0) if (this.byte() !== PADDING) this.fail("padding has been overwritten");
  }

  /** The number and the contents of a section. */
  section(): [id: number, contents: ByteReader] {
    const id = this.byte();
    const length = this.integer();
    if (id & ALIGNED_SECTION) this.align(this.integer());
    return [id & ~ALIGNED_SECTION, this.part(length)];
  }

  /** Checks that all of `what` has been read. */
  finish(what: string): void {
    if (this.remaining > 0) this.fail(`bytes are left over after ${what}`);
  }
}
