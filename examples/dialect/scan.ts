// A dialect with one op on tensors, which is bufferized in place and then becomes a loop.
import {
  applyPatternsGreedily,
  arith,
  Bufferizable,
  DestinationLike,
  defineDialect,
  defineOp,
  destinationAccess,
  either,
  implementLLVMLowering,
  memref,
  NO_MATCH,
  optional,
  rankedMemRef,
  rankedTensor,
  rewritePattern,
  scf,
  type Value,
  where,
} from "memref-llvm/core";

export const SumOp = defineOp("scan.sum", {
  summary: "Adds to each element all those before it.",
  operands: { row: where(either(rankedTensor, rankedMemRef), "a row", (type) => type.rank === 1) },
  results: { sums: optional(rankedTensor) },
  effects: ({ row, sums }) =>
    sums
      ? []
      : [
          { kind: "read", value: row },
          { kind: "write", value: row },
        ],
  format: "$row attr-dict `:` type($row) (`->` type($sums)^)?",
});
DestinationLike.implement(SumOp, ({ op }) => ({ destinations: op.operandUses }));
Bufferizable.implement(SumOp, () => ({ access: destinationAccess }));

const expandSum = rewritePattern(SumOp, ({ op, row, sums }, b) => {
  if (sums) return NO_MATCH;
  const { add, sub } = arith.operators(b);
  const one = arith.constantIndex(b, 1);
  const at = (i: Value) => b.value(memref.LoadOp, { memref: row, indices: [i] });
  scf.buildFor(b, { lowerBound: one, upperBound: memref.dimValue(b, row, 0), step: one }, (i) => {
    b.create(memref.StoreOp, { value: add(at(sub(i, 1)), at(i)), memref: row, indices: [i] });
  });
  b.erase(op);
});

export const scan = defineDialect("scan", { ops: [SumOp] });
implementLLVMLowering(scan, { expand: (module) => applyPatternsGreedily(module, [expandSum]) });
