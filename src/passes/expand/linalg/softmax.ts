import * as arith from "../../../dialects/arith/index.ts";
import type * as linalg from "../../../dialects/linalg/index.ts";
import * as math from "../../../dialects/math/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  CompileError,
  FloatType,
  MemRefType,
  opError,
  type Rewriter,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";

/** Goes over each line three times: for its largest element `m`, for the sum of `exp(x - m)`, and to divide by that. */
export function lowerSoftmax({ op, input, output, dimension }: ViewOf<typeof linalg.SoftmaxOp>, b: Rewriter): void {
  const { elementType, shape } = input.type;
  if (!(input.type instanceof MemRefType && output.type instanceof MemRefType)) return;
  if (!(elementType instanceof FloatType)) throw new CompileError(opError(op, `needs floats, but has ${elementType}`));
  const [lowerBound, step] = [arith.constantIndex(b, 0), arith.constantIndex(b, 1)];
  const ranges = shape.map((_, dim) => ({ lowerBound, upperBound: memref.dimValue(b, input, dim), step }));
  const load = (buffer: Value, indices: readonly Value[]): Value => b.value(memref.LoadOp, { memref: buffer, indices });

  scf.buildLoopNest(b, ranges.toSpliced(dimension, 1), (line) => {
    const at = (position: Value): Value[] => line.toSpliced(dimension, 0, position);
    const fold = (start: number, combine: (indices: readonly Value[], total: Value) => Value): Value => {
      const loop = { ...ranges[dimension], initArgs: [arith.constant(b, elementType, start)] };
      return scf.buildFor(b, loop, (position, [total]) => [combine(at(position), total)]).results[0];
    };
    const largest = fold(-Infinity, (indices, lhs) => b.value(arith.MaxNumFOp, { lhs, rhs: load(input, indices) }));
    const sum = fold(0, (indices, lhs) => {
      const value = b.value(math.ExpOp, {
        operand: b.value(arith.SubFOp, { lhs: load(input, indices), rhs: largest }),
      });
      b.create(memref.StoreOp, { value, memref: output, indices });
      return b.value(arith.AddFOp, { lhs, rhs: value });
    });
    scf.buildFor(b, ranges[dimension], (position) => {
      const value = b.value(arith.DivFOp, { lhs: load(output, at(position)), rhs: sum });
      b.create(memref.StoreOp, { value, memref: output, indices: at(position) });
    });
  });
  b.erase(op);
}
