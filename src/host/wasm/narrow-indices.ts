// An `index` has 32 bits in WebAssembly. JavaScript sees the same values as with any other code, so a memref of them is
// still a BigInt64Array there, and is converted on its way in and out.
import { arrayKindOf, type TypedArray } from "../array-kinds.ts";
import { Mismatch, mustBe } from "../codec.ts";
import type { Geometry, MemRefView } from "../views.ts";

const LIMIT = 2 ** 31;
const NARROW_KIND = arrayKindOf({ kind: "integer", width: 32, signedness: "signed" });

function fits(index: number | bigint): boolean {
  return -LIMIT <= index && index < LIMIT;
}

function checkAll(indices: Iterable<number | bigint>, noun: string): void {
  for (const index of indices)
    if (!fits(index)) throw new Mismatch(`has the ${noun} ${index}, but an index has only 32 bits in WebAssembly`);
}

/** An array as it is now, although memory may have grown since it was made. */
type Kept = () => TypedArray;

/** The conversions of one call or callback. */
export class NarrowIndices {
  /** How the code stores indices. */
  readonly kind = NARROW_KIND;
  /** One for each buffer, so that arrays overlap as their originals do. */
  #twins: Map<ArrayBufferLike, Int32Array> | undefined;
  #originals: Map<TypedArray, Kept> | undefined;
  readonly #expected: MemRefView[] = [];
  readonly #widened: [wide: BigInt64Array, narrow: Kept][] = [];

  constructor(private readonly keep: (data: TypedArray) => Kept) {}

  checkScalar(index: number | bigint): void {
    if (!fits(index)) throw mustBe(`an integer from ${-LIMIT} to ${LIMIT - 1} in WebAssembly`, index);
  }

  checkGeometry({ shape, stride, offset }: Geometry): void {
    checkAll(shape, "size");
    checkAll(stride, "stride");
    checkAll([offset], "offset");
  }

  /** A copy of `data` for the code. */
  narrow(data: TypedArray): Int32Array {
    checkAll(data, "element");
    const { buffer, byteOffset, length } = data;
    const whole = this.#twins?.get(buffer) ?? new Int32Array(Math.floor(buffer.byteLength / 8));
    const twin = whole.subarray(byteOffset / 8, byteOffset / 8 + length);
    for (let i = 0; i < length; i++) twin[i] = Number(data[i]);
    (this.#twins ??= new Map()).set(buffer, whole);
    (this.#originals ??= new Map()).set(twin, this.keep(data));
    return twin;
  }

  /** Passes on what has been written to those copies. */
  restoreNarrowed(): void {
    for (const [twin, original] of this.#originals ?? []) {
      const data = original();
      for (let i = 0; i < data.length; i++) if (Number(data[i]) !== twin[i]) data[i] = BigInt(twin[i]);
    }
  }

  /** Told of a view from the code, whose data is yet to be set. */
  expect(view: MemRefView): void {
    this.#expected.push(view);
  }

  /** Gives those views their data as JavaScript has it. */
  widenExpected(): void {
    for (const view of this.#expected) {
      const value = this.#originals?.get(view.data)?.() ?? this.#widen(view.data);
      Object.defineProperty(view, "data", { value, writable: true });
    }
  }

  /** Passes on what has been written to the widened arrays. */
  storeWidened(): void {
    for (const [wide, narrow] of this.#widened) {
      const data = narrow();
      for (let i = 0; i < data.length; i++) data[i] = Number(wide[i]);
    }
  }

  #widen(narrow: TypedArray): BigInt64Array {
    const wide = new BigInt64Array(narrow.length).map((_, i) => BigInt(narrow[i]));
    this.#widened.push([wide, this.keep(narrow)]);
    return wide;
  }
}
