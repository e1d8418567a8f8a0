// A CPU has no DMA engine, so a transfer is a loop that has ended by the time anyone waits for it.
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  type Builder,
  CompileError,
  IntegerAttr,
  opError,
  type RewritePattern,
  rewritePattern,
  type Value,
} from "../../../ir/index.ts";
import { IndexArithmetic } from "../arith/indices.ts";

/** Gives the element that lies some distance after a fixed one. */
type Cursor = (distance: Mixed) => { memref: Value; indices: Value[] };

/** Distances count elements in row-major order, whatever the layout, so a transfer runs on from one row into the next. */
function cursorAt(b: Builder, { memref: buffer, indices }: memref.DmaAddress): Cursor {
  const math = new IndexArithmetic(b);
  const sizes = memref.mixedSizes(b, buffer);
  const start = math.linearize(indices, sizes);
  const isFlattened = sizes.length > 1 && memref.hasIdentityLayout(buffer.type);
  const viewSizes = isFlattened ? [math.product(sizes)] : sizes;
  const view = isFlattened
    ? memref.reinterpretCast(b, buffer, { offsets: [0], sizes: viewSizes, strides: [1] })
    : buffer;
  return (distance) => ({
    memref: view,
    indices: math.delinearize(math.add(start, distance), viewSizes).map((index) => math.value(index)),
  });
}

/** By MLIR's convention, a memory space with a higher number is faster. */
function speedOf({ memref: { type } }: memref.DmaAddress): bigint {
  if (!type.memorySpace) return 0n;
  return type.memorySpace instanceof IntegerAttr ? type.memorySpace.value : 1n;
}

const copyAtOnce = rewritePattern(memref.DmaStartOp, (dma, b) => {
  const { source, target, numElements, strided } = memref.dmaTransferOf(dma);
  if (source.memref.type.elementType !== target.memref.type.elementType)
    throw new CompileError(
      opError(dma.op, `cannot copy ${source.memref.type} to ${target.memref.type}, because their element types differ`),
    );
  const math = new IndexArithmetic(b);
  const [from, to] = [cursorAt(b, source), cursorAt(b, target)];
  const copyRun = (length: Mixed, sourceStart: Mixed, targetStart: Mixed): void => {
    scf.buildFor(b, math.upTo(length), (i) => {
      const value = b.value(memref.LoadOp, from(math.add(sourceStart, i)));
      b.create(memref.StoreOp, { value, ...to(math.add(targetStart, i)) });
    });
  };
  if (strided) {
    const { stride, elementsPerStride } = strided;
    scf.buildFor(b, { ...math.upTo(numElements, elementsPerStride), initArgs: [math.value(0)] }, (packed, [spread]) => {
      const length = math.min(elementsPerStride, math.sub(numElements, packed));
      if (speedOf(target) < speedOf(source)) copyRun(length, packed, spread);
      else copyRun(length, spread, packed);
      return [math.value(math.add(spread, stride))];
    });
  } else copyRun(numElements, 0, 0);
  b.erase(dma);
});

/** Patterns that run `dma_start` as a copy and drop `dma_wait`. The stride is that of the slower memory, or else of the source. */
export const synchronousDmaPatterns: readonly RewritePattern[] = [
  copyAtOnce,
  rewritePattern(memref.DmaWaitOp, (wait, rewriter) => rewriter.erase(wait)),
];
