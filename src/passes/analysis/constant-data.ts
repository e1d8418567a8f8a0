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

/** The bytes of the elements that nested `walks` meet, starting at `offset`. Whatever lies outside the array is zero. */
export function gather(source: DenseElementsAttr, offset: number, walks: readonly Walk[]): Uint8Array<ArrayBuffer> {
  const size = denseElementSize(source.type);
  const Words = size % 4 === 0 ? Uint32Array : Uint8Array;
  const perElement = size / Words.BYTES_PER_ELEMENT;
  const scale = source.isSplat ? 0 : perElement;
  const inWords = [
    ...walks.map(({ extent, stride }) => ({ extent, stride: stride * scale })),
    ...(perElement > 1 || walks.length === 0 ? [{ extent: perElement, stride: 1 }] : []),
  ];
  // The copy is aligned, as the bytes of a file need not be.
  const from = new Words(new Uint8Array(source.bytes).buffer);
  const to = new Words(productOf(inWords.map(({ extent }) => extent)));
  let filled = 0;
  const walk = (level: number, start: number): void => {
    const { extent, stride } = inWords[level];
    if (level + 1 < inWords.length) for (let i = 0; i < extent; i++) walk(level + 1, start + i * stride);
    else for (let i = 0; i < extent; i++) to[filled++] = from[start + i * stride] ?? 0;
  };
  walk(0, offset * scale);
  return new Uint8Array(to.buffer);
}
