import * as arith from "../../../dialects/arith/index.ts";
import * as linalg from "../../../dialects/linalg/index.ts";
import * as math from "../../../dialects/math/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  AffineMap,
  CompileError,
  FloatType,
  MemRefType,
  NO_MATCH,
  opError,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  TensorType,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { filled } from "../tensor/filling.ts";

function floatTypeOf({ op, input }: ViewOf<typeof linalg.SoftmaxOp>): FloatType {
  const { elementType } = input.type;
  if (elementType instanceof FloatType) return elementType;
  throw new CompileError(opError(op, `needs floats, but has ${elementType}`));
}

/** Goes over each line three times: for its largest element `m`, for the sum of `exp(x - m)`, and to divide by that. */
export function lowerSoftmax(softmax: ViewOf<typeof linalg.SoftmaxOp>, b: Rewriter): void {
  const { op, input, output, dimension } = softmax;
  if (!(input.type instanceof MemRefType && output.type instanceof MemRefType)) return;
  const elementType = floatTypeOf(softmax);
  const [lowerBound, step] = [arith.constantIndex(b, 0), arith.constantIndex(b, 1)];
  const ranges = input.type.shape.map((_, dim) => ({ lowerBound, upperBound: memref.dimValue(b, input, dim), step }));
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

/** The same arithmetic on tensors, as four structured ops. */
export const expandTensorSoftmax: RewritePattern = rewritePattern(linalg.SoftmaxOp, (softmax, b) => {
  const { input, output, dimension } = softmax;
  if (!input.is(TensorType) || !output.is(TensorType)) return NO_MATCH;
  const each = AffineMap.identity(input.type.rank);
  const line = each.withResults(each.results.toSpliced(dimension, 1));
  const lines = tensor.mixedSizes(b, input).toSpliced(dimension, 1);
  const fold = (source: Value, start: number, combine: arith.Binary): Value => {
    const totals = filled(b, lines, arith.constant(b, floatTypeOf(softmax), start));
    return linalg.buildGeneric(b, { inputs: [source], outputs: [totals], maps: [each, line] }, ([rhs], [lhs]) =>
      b.value(combine, { lhs, rhs }),
    )[0];
  };
  const largest = fold(input, -Infinity, arith.MaxNumFOp);
  const [powers] = linalg.buildGeneric(
    b,
    { inputs: [input, largest], outputs: [output], maps: [each, line, each] },
    ([lhs, rhs]) => b.value(math.ExpOp, { operand: b.value(arith.SubFOp, { lhs, rhs }) }),
  );
  const division = { inputs: [fold(powers, 0, arith.AddFOp)], outputs: [powers], maps: [line, each] };
  b.replace(
    softmax,
    linalg.buildGeneric(b, division, ([rhs], [lhs]) => b.value(arith.DivFOp, { lhs, rhs })),
  );
});
