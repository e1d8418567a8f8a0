// The contents of constants, read and rearranged as bytes.
import * as memref from "../../dialects/memref/index.ts";
import {
  type DenseElementsAttr,
  DYNAMIC,
  denseElementSize,
  ElementsAttr,
  type MemRefType,
  productOf,
  type SymbolTables,
  type Value,
} from "../../ir/index.ts";

/** The elements of `attribute`, if it has any. */
export function denseContents(attribute: unknown): DenseElementsAttr | undefined {
  const dense = attribute instanceof ElementsAttr ? attribute.toDense() : undefined;
  return typeof dense === "string" ? undefined : dense;
}

/** The contents of the constant global that `view` shows with a static offset and static strides, if it does. */
export function constantBehind(view: Value<MemRefType>, symbols: SymbolTables): DenseElementsAttr | undefined {
  const { strided } = view.type;
  if (!strided || [strided.offset, ...strided.strides].includes(DYNAMIC)) return undefined;
  let source: Value = view;
  for (let step = memref.ViewLike.of(source.definingOp); step; step = memref.ViewLike.of(source.definingOp)) {
    // It moves the pointer from which offsets count.
    if (source.definingOp?.info === memref.ViewOp) return undefined;
    source = step.source;
  }
  const access = memref.GetGlobalOp.producerOf(source);
  const global = access && memref.GlobalOp.match(symbols.lookup(access.op, access.name));
  return global?.constant && memref.hasIdentityLayout(global.type) ? denseContents(global.initial_value) : undefined;
}

/** One dimension of a walk through an array: so many steps of so many elements. */
export interface Walk {
  readonly extent: number;
  readonly stride: number;
}

/** The same steps by as few walks as can take them, and so with the longest inner loop. */
function joined(walks: readonly Walk[]): Walk[] {
  const fewest = [{ extent: 1, stride: 0 }];
  for (const { extent, stride } of walks.filter((walk) => walk.extent !== 1)) {
    const last = fewest[fewest.length - 1];
    if (last.extent === 1 || last.stride === extent * stride)
      Object.assign(last, { extent: last.extent * extent, stride });
    else fewest.push({ extent, stride });
  }
  return fewest;
}

type Words = Uint32Array | Uint8Array;

/** From this length on, a call that moves a whole run is quicker than a loop. */
const LONG_RUN = 64;

/** Fills `to`, which is zeros, from `first` up to `end`. */
function copyRun(from: Words, start: number, stride: number, to: Words, first: number, end: number): void {
  const isLong = end - first >= LONG_RUN && start >= 0;
  if (isLong && stride === 0) to.fill(from[start] ?? 0, first, end);
  else if (isLong && stride === 1) to.set(from.subarray(start, start + end - first), first);
  else for (let i = first; i < end; i++, start += stride) if (start >= 0 && start < from.length) to[i] = from[start];
}

/** The bytes of the elements that nested `walks` meet, starting at `offset`. Whatever lies outside the array is zero. */
export function gather(source: DenseElementsAttr, offset: number, walks: readonly Walk[]): Uint8Array<ArrayBuffer> {
  const size = denseElementSize(source.type);
  const Class = size % 4 === 0 ? Uint32Array : Uint8Array;
  const perElement = size / Class.BYTES_PER_ELEMENT;
  const scale = source.isSplat ? 0 : perElement;
  const inWords = joined([
    ...walks.map(({ extent, stride }) => ({ extent, stride: stride * scale })),
    { extent: perElement, stride: 1 },
  ]);
  // The copy is aligned, as the bytes of a file need not be.
  const from = new Class(new Uint8Array(source.bytes).buffer);
  const to = new Class(productOf(inWords.map(({ extent }) => extent)));
  const walk = (level: number, start: number, filled: number): number => {
    const { extent, stride } = inWords[level];
    if (level + 1 === inWords.length) copyRun(from, start, stride, to, filled, (filled += extent));
    else for (let i = 0; i < extent; i++) filled = walk(level + 1, start + i * stride, filled);
    return filled;
  };
  walk(0, offset * scale, 0);
  return new Uint8Array(to.buffer);
}
