import type { ArrayClass, TypedArray } from "./array-kinds.ts";
import type { Heap } from "./loaded-code.ts";
import { isShape, type MemRefView, rowMajor } from "./views.ts";

/** Row-major elements that a module's functions work on in place, even in WebAssembly. It is an argument as it stands. */
export interface AllocatedMemRef<Data extends TypedArray = TypedArray> extends Readonly<MemRefView<Data>> {
  /** Read it anew after each call and allocation: when WebAssembly's memory grows, the earlier array becomes empty. */
  readonly data: Data;
  /** Gives the memory back, and leaves `data` empty. A second call does nothing. */
  free(): void;
}

/** Allocates zeros in a module's own memory, given their class and their count or shape. */
export type Allocate = <Data extends TypedArray>(
  Elements: ArrayClass<Data>,
  shape: number | readonly number[],
) => AllocatedMemRef<Data>;

/** The `allocate` of a module with this heap. */
export function allocator(heap: Heap): Allocate {
  return (Elements, sizes) => {
    const shape = [sizes].flat();
    if (typeof Elements !== "function" || !(Elements.BYTES_PER_ELEMENT > 0))
      throw new TypeError("allocate takes the class of a typed array first, such as Float32Array");
    if (!isShape(shape)) throw new TypeError("allocate takes a count or a shape: integers, none of them negative");
    const length = shape.reduce((product, size) => product * size, 1);
    const window = heap.newArray(Elements, length);
    return {
      get data() {
        return window.data;
      },
      shape,
      stride: rowMajor(shape),
      offset: 0,
      free: window.close,
    };
  };
}
