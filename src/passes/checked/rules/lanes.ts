import * as arith from "../../../dialects/arith/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { DenseElementsAttr, type Shape, tabulate, type Value, VectorType } from "../../../ir/index.ts";
import { reshape } from "../../expand/vector/rows.ts";
import type { Checker } from "../checker.ts";

/** Computes on one row with a lane for each of a mask's. */
export class Lanes {
  private readonly type: VectorType;
  private mask: Value;

  constructor(
    private readonly c: Checker,
    mask: Value<VectorType>,
  ) {
    this.type = VectorType.get([mask.type.elementCount], c.builder.context.i64);
    this.mask = this.flatten(mask);
  }

  flatten(source: Value<VectorType>): Value {
    return reshape(this.c.builder, source, this.type.with({ elementType: source.type.elementType }));
  }

  /** Gather's indices are signed. */
  widen(source: Value<VectorType>): Value {
    const isIndex = source.type.elementType === source.type.context.index;
    return this.c.cast(isIndex ? arith.IndexCastOp : arith.ExtSIOp, this.flatten(source), 64);
  }

  /** Each lane's position along one dimension of a tile. */
  coordinates(extents: Shape, dim: number): Value {
    const bits = tabulate(this.type.elementCount, (lane) => BigInt(vector.positionAt(extents, lane)[dim]));
    return this.c.builder.value(arith.ConstantOp, { value: DenseElementsAttr.fromBits(this.type, bits) });
  }

  /** Turns off the lanes in which `start + row` is outside a dimension of `size`. */
  clip(row: Value, start: Mixed, size: Mixed): void {
    const { c, type } = this;
    const [first, limit] = [start, size].map((entry) =>
      c.builder.value(vector.BroadcastOp, { source: c.cast(arith.IndexCastOp, c.value(entry), 64), vector: type }),
    );
    this.mask = c.binary(arith.AndIOp, this.mask, c.compare("ult", c.binary(arith.AddIOp, first, row), limit));
  }

  private reduce(kind: vector.CombiningKind, row: Value, neutral: bigint): Value {
    const { c } = this;
    const active = c.select(this.mask, row, c.like(row, neutral));
    return c.cast(
      arith.IndexCastOp,
      c.builder.value(vector.ReductionOp, { kind, vector: active }),
      row.type.context.index,
    );
  }

  /** The least and the greatest of the lanes that are on. */
  range(row: Value): [Value, Value] {
    return [this.reduce("minsi", row, 2n ** 63n - 1n), this.reduce("maxsi", row, -(2n ** 63n))];
  }

  /** The number of lanes that are on. */
  count(): Value {
    return this.reduce("add", arith.constant(this.c.builder, this.type, 1), 0n);
  }

  isIdle(): Value | boolean {
    return this.c.holds(this.count(), "eq", 0);
  }
}
