import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  type Builder,
  InsertionPoint,
  MemRefType,
  type Operation,
  Trait,
  typesOf,
  type Value,
  type VectorType,
} from "../../../ir/index.ts";
import { leadingShape, rowType } from "./rows.ts";

/** A vector on the stack, which can be read and written whole or row by row. */
export class RowBuffer {
  private readonly rows: Value;

  constructor(
    private readonly b: Builder,
    private readonly whole: Value,
    type: VectorType,
  ) {
    this.rows = b.value(vector.TypeCastOp, {
      memref: whole,
      result: MemRefType.get(leadingShape(type), rowType(type)),
    });
  }

  /** The row at a position or, without one, the whole vector. */
  load(position: readonly Value[] = []): Value {
    return this.b.value(memref.LoadOp, { memref: position.length > 0 ? this.rows : this.whole, indices: position });
  }

  /** Writes the row at a position or, without one, the whole vector. */
  store(value: Value, position: readonly Value[] = []): this {
    this.b.create(memref.StoreOp, { value, memref: position.length > 0 ? this.rows : this.whole, indices: position });
    return this;
  }
}

/** Makes a buffer for a vector of rank 2 or more. */
export type BufferAllocator = (type: VectorType) => RowBuffer;

function isParallel(op: Operation): boolean {
  return op.info === scf.ParallelOp || op.info === scf.ForallOp;
}

/**
 * Runs `build`, which replaces `op`, with buffers that do not make the stack grow in a loop. They are allocated
 * once for the function; or, where the steps of a loop may run at the same time, in a scope of their own.
 */
export function withRowBuffers(
  b: Builder,
  op: Operation,
  build: (allocate: BufferAllocator) => readonly Value[],
): readonly Value[] {
  const alloca = (type: VectorType): Value => b.value(memref.AllocaOp, { memref: MemRefType.get([], type) });
  const owner = op.findAncestor((ancestor) => isParallel(ancestor) || ancestor.hasTrait(Trait.IsolatedFromAbove));
  if (owner?.hasTrait(Trait.AllocationScope) && !isParallel(owner))
    return build(
      (type) =>
        new RowBuffer(
          b,
          b.at(InsertionPoint.atStart(owner.regions[0].entry), () => alloca(type)),
          type,
        ),
    );
  let results: readonly Value[] = [];
  const bodyRegion = b.region([], () => {
    results = build((type) => new RowBuffer(b, alloca(type), type));
    b.create(memref.AllocaScopeReturnOp, { results });
  });
  return b.create(memref.AllocaScopeOp, { results: typesOf(results), bodyRegion }).results;
}
