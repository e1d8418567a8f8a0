import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as ub from "../../../dialects/ub/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  NO_MATCH,
  type RewritePattern,
  rewritePattern,
  sameElements,
  tabulate,
  type Value,
  VectorType,
} from "../../../ir/index.ts";
import { type Condition, IndexArithmetic } from "../arith/indices.ts";

/** One element of the memref that a transfer moves. */
interface Element {
  /** Where it lies in the transfer's vector. */
  readonly position: readonly number[];
  readonly indices: readonly Value[];
  readonly isMoved: Condition;
}

/** Whether the last dimensions of a transfer's vector are those of the vectors that its memref holds. */
function movesWholeVectors({ base, permutation_map }: vector.Transfer, type: VectorType): boolean {
  const element = base.type.elementType;
  return (
    element instanceof VectorType &&
    element.elementType === type.elementType &&
    sameElements(element.shape, type.shape.slice(permutation_map.results.length))
  );
}

function elementsOf(b: Builder, transfer: vector.OnBuffer<vector.Transfer>, type: VectorType): Element[] {
  const { base, mask, permutation_map } = transfer;
  const math = new IndexArithmetic(b);
  const dims = vector.transferDims(permutation_map);
  const inBounds = vector.knownInBounds(transfer, type);
  const leading = type.with({ shape: type.shape.slice(0, dims.length) });
  return tabulate(leading.elementCount, (number) => {
    const position = vector.positionAt(leading.shape, number);
    const indices = transfer.indices.map((index, dim) => math.value(math.add(index, position[dims.indexOf(dim)] ?? 0)));
    const conditions = dims.map(
      (dim, i) => dim === undefined || inBounds[i] || math.holds(indices[dim], "ult", memref.mixedSize(b, base, dim)),
    );
    if (mask) {
      const lane = vector.dimsInMemoryOrder(permutation_map).map((dim) => position[dim]);
      const place = vector.positionOf(lane.length > 0 ? lane : [0]);
      conditions.push(b.folded(vector.ExtractOp, { source: mask, ...place, result: b.context.i1 }));
    }
    return { position, indices, isMoved: math.all(conditions) };
  });
}

const lowerRead = rewritePattern(vector.TransferReadOp, (read, b) => {
  const { padding, vector: result } = read;
  if (!vector.isOnBuffer(read) || !movesWholeVectors(read, result.type)) return NO_MATCH;
  const insert = (dest: Value, { position, indices, isMoved }: Element): Value => {
    const load = (): Value[] => [b.value(memref.LoadOp, { memref: read.base, indices })];
    const [valueToStore] =
      typeof isMoved !== "boolean"
        ? scf.buildIf(b, isMoved, load, () => [padding]).results
        : isMoved
          ? load()
          : [padding];
    return b.folded(vector.InsertOp, { valueToStore, dest, ...vector.positionOf(position) });
  };
  b.replace(read, elementsOf(b, read, result.type).reduce(insert, b.value(ub.PoisonOp, { result: result.type })));
});

const lowerWrite = rewritePattern(vector.TransferWriteOp, (write, b) => {
  const source = write.valueToStore;
  if (!vector.isOnBuffer(write) || !movesWholeVectors(write, source.type)) return NO_MATCH;
  const { base } = write;
  for (const { position, indices, isMoved } of elementsOf(b, write, source.type)) {
    const store = (): void => {
      const value = b.folded(vector.ExtractOp, {
        source,
        ...vector.positionOf(position),
        result: base.type.elementType,
      });
      b.create(memref.StoreOp, { value, memref: base, indices });
    };
    if (isMoved === true) store();
    else if (isMoved) scf.buildIf(b, isMoved, store);
  }
  b.erase(write);
});

/** Leave loads and stores of the memref's elements. */
export const elementTransferPatterns: readonly RewritePattern[] = [lowerRead, lowerWrite];
