import {
  anyType,
  defineOp,
  IndexType,
  index,
  MemRefType,
  type OpParser,
  rankedMemRef,
  type Value,
  type ValueName,
  variadic,
} from "../../../ir/index.ts";
import { checkIndices } from "./rules.ts";

/** An element of a buffer. */
export interface DmaAddress {
  readonly memref: Value<MemRefType>;
  readonly indices: readonly Value[];
}

/** The operands of a `memref.dma_start`, by role. */
export interface DmaTransfer {
  readonly source: DmaAddress;
  readonly target: DmaAddress;
  readonly numElements: Value;
  readonly tag: DmaAddress;
  /** In the slower memory, runs of `elementsPerStride` elements start `stride` elements apart. */
  readonly strided?: { readonly stride: Value; readonly elementsPerStride: Value };
}

/** Sorts a flat list of operands, in which each memref's rank says how many indices follow; or says what is wrong. */
function readTransfer(operands: readonly Value[]): DmaTransfer | string {
  const rest = [...operands];
  const indices = (amount: number): Value[] | undefined => {
    const values = rest.splice(0, amount);
    return values.length === amount && values.every((value) => value.is(IndexType)) ? values : undefined;
  };
  const address = (): DmaAddress | undefined => {
    const memref = rest.shift();
    if (!memref?.is(MemRefType)) return undefined;
    const subscripts = indices(memref.type.rank);
    return subscripts && { memref, indices: subscripts };
  };
  const needs = (role: string): string => `needs a ranked memref as its ${role}, with an index for each dimension`;

  const [source, target, numElements, tag] = [address(), address(), indices(1)?.[0], address()];
  if (!source) return needs("source");
  if (!target) return needs("destination");
  if (!numElements) return "needs the number of elements as an index, after the destination";
  if (!tag) return needs("tag");
  if (rest.length === 0) return { source, target, numElements, tag };
  const pair = indices(2);
  if (!pair || rest.length > 0)
    return "takes either nothing after the tag, or two indices: a stride and the elements per stride";
  return { source, target, numElements, tag, strided: { stride: pair[0], elementsPerStride: pair[1] } };
}

/** The operands of a verified `memref.dma_start`, by role. */
export function dmaTransferOf({ operands }: { operands: readonly Value[] }): DmaTransfer {
  const transfer = readTransfer(operands);
  if (typeof transfer === "string") throw new TypeError(`'memref.dma_start' ${transfer}`);
  return transfer;
}

/** Reads `%memref[%i, %j]`. The type of the memref comes later in the text; that of the operands after it is known. */
function parseAddress(parser: OpParser): { memref: ValueName; after: Value[] } {
  return { memref: parser.operand(), after: parser.list("[]", () => parser.value(parser.context.index)) };
}

export const DmaStartOp = defineOp("memref.dma_start", {
  summary: "Starts to copy a run of elements from one buffer to another, under a tag that can be waited for.",
  operands: { operands: variadic(anyType) },
  verify({ operands }) {
    const transfer = readTransfer(operands);
    return typeof transfer === "string" ? transfer : undefined;
  },
  parse(parser) {
    const { index: indexType } = parser.context;
    const source = parseAddress(parser);
    parser.expect(",");
    const target = parseAddress(parser);
    parser.expect(",");
    target.after.push(parser.value(indexType));
    parser.expect(",");
    const tag = parseAddress(parser);
    while (parser.accept(",")) tag.after.push(parser.value(indexType));
    const attributes = parser.attrDict();
    parser.expect(":");
    const parts = [source, target, tag];
    const memrefs = parser.resolveAll(
      parts.map((part) => part.memref),
      parser.types(),
    );
    return { operands: parts.flatMap(({ after }, i) => [memrefs[i], ...after]), attributes };
  },
  print(dma, printer) {
    const { source, target, numElements, tag, strided } = dmaTransferOf(dma);
    printer.print` ${source.memref}[${source.indices}], ${target.memref}[${target.indices}], `;
    printer.print`${numElements}, ${tag.memref}[${tag.indices}]`;
    if (strided) printer.print`, ${strided.stride}, ${strided.elementsPerStride}`;
    printer.attrDict(dma.op);
    printer.print` : ${source.memref.type}, ${target.memref.type}, ${tag.memref.type}`;
  },
});

export const DmaWaitOp = defineOp("memref.dma_wait", {
  summary: "Waits until the transfer with this tag is complete.",
  operands: { tagMemRef: rankedMemRef, tagIndices: variadic(index), numElements: index },
  format: "$tagMemRef `[` $tagIndices `]` `,` $numElements attr-dict `:` type($tagMemRef)",
  verify: ({ tagMemRef, tagIndices }) => checkIndices({ memref: tagMemRef, indices: tagIndices }),
});
