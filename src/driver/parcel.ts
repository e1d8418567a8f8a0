// Plain data as bytes, for a pipe or a file: a length, V8's serialisation of the data, and then the contents of its
// byte arrays. Those can be huge, so they stay out of the serialisation, which would copy them in one long step.
import { setImmediate } from "node:timers/promises";
import { Deserializer, Serializer } from "node:v8";

/** So many bytes are copied, hashed or encoded in a few milliseconds. */
const STEP = 1 << 21;

class Packer extends Serializer {
  readonly arrays: Uint8Array[] = [];

  _writeHostObject(array: Uint8Array): void {
    this.writeDouble(array.length);
    this.arrays.push(array);
  }
}

class Unpacker extends Deserializer {
  readonly arrays: Uint8Array[] = [];

  _readHostObject(): Uint8Array {
    const array = new Uint8Array(this.readDouble());
    this.arrays.push(array);
    return array;
  }
}

/** The pieces of a value's parcel. Its only typed arrays must be of bytes. */
export function pack(value: unknown): Uint8Array[] {
  const packer = new Packer();
  Reflect.apply(Reflect.get(packer, "_setTreatArrayBufferViewsAsHostObjects"), packer, [true]);
  packer.writeHeader();
  packer.writeValue(value);
  const outline = packer.releaseBuffer();
  return [new Uint8Array(Uint32Array.of(outline.length).buffer), outline, ...packer.arrays];
}

/** Reads one parcel after another from a stream. The caller vouches that each holds a `T`. */
export class ParcelReader<T> {
  readonly #chunks: AsyncIterator<Uint8Array>;
  #rest: Uint8Array = new Uint8Array();

  constructor(stream: AsyncIterable<Uint8Array>) {
    this.#chunks = stream[Symbol.asyncIterator]();
  }

  /** The next value, or nothing if the stream ends before all of it has come. */
  async next(): Promise<T | undefined> {
    const length = new Uint32Array(1);
    if (!(await this.#fill(new Uint8Array(length.buffer)))) return undefined;
    const outline = new Uint8Array(length[0]);
    if (!(await this.#fill(outline))) return undefined;
    const unpacker = new Unpacker(outline);
    unpacker.readHeader();
    const value = unpacker.readValue();
    for (const array of unpacker.arrays) if (!(await this.#fill(array))) return undefined;
    return value;
  }

  async #fill(target: Uint8Array): Promise<boolean> {
    for (let filled = 0; filled < target.length; ) {
      if (this.#rest.length === 0) {
        const { done, value } = await this.#chunks.next();
        if (done) return false;
        this.#rest = value;
      }
      const part = this.#rest.subarray(0, target.length - filled);
      target.set(part, filled);
      filled += part.length;
      this.#rest = this.#rest.subarray(part.length);
    }
    return true;
  }
}

/** The same bytes in small slices, with a turn of the event loop after each few milliseconds' worth. */
export async function* inSteps(pieces: readonly Uint8Array[]): AsyncGenerator<Uint8Array> {
  for (const piece of pieces) {
    for (let at = 0; at < piece.length; at += STEP) {
      if (at > 0) await setImmediate();
      yield piece.subarray(at, at + STEP);
    }
  }
}

/** Text as UTF-8, likewise in steps. */
export async function encodeInSteps(text: string): Promise<Uint8Array> {
  const bytes = new Uint8Array(Buffer.byteLength(text));
  for (let read = 0, written = 0; read < text.length; ) {
    if (read > 0) await setImmediate();
    // A character that the slice cuts in two would not have fitted.
    const step = new TextEncoder().encodeInto(
      text.slice(read, read + STEP + 2),
      bytes.subarray(written, written + STEP),
    );
    read += step.read;
    written += step.written;
  }
  return bytes;
}
