import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import { MemRefType, NO_MATCH, type RewritePattern, rewritePattern } from "../../../ir/index.ts";
import { applyConversion, ConversionTarget, TypeConverter } from "../../framework/conversion/index.ts";
import { definePass } from "../../framework/pass.ts";

/** Turns a reshape to a known rank into loads of its sizes and a reinterpret_cast with row-major strides. */
const expandReshape: RewritePattern = rewritePattern(memref.ReshapeOp, ({ op, source, shape, result }, b) => {
  if (!result.is(MemRefType)) return NO_MATCH;
  const { type } = result;
  const sizes: Mixed[] = [...type.shape];
  const strides: Mixed[] = sizes.map(() => 1);
  for (let dim = type.rank - 1; dim >= 0; dim--) {
    const isDynamic = type.isDynamicDim(dim);
    const size = isDynamic
      ? memref.loadSize(b, shape, arith.constantIndex(b, dim))
      : arith.constantIndex(b, type.shape[dim]);
    if (isDynamic) sizes[dim] = size;
    if (dim === 0) break;
    const stride = strides[dim];
    strides[dim - 1] =
      typeof stride === "number" && !isDynamic
        ? stride * type.shape[dim]
        : b.value(arith.MulIOp, { lhs: memref.materializeIndex(b, stride), rhs: size });
  }
  const slice = memref.sliceParts({ offsets: [0], sizes, strides });
  b.replaceWithNew(op, memref.ReinterpretCastOp, { source, result: type, ...slice });
});

export const memrefExpand = definePass("memref-expand", {
  summary: "Rewrites each memref.reshape to a known rank as a memref.reinterpret_cast.",
  run(op) {
    const target = new ConversionTarget()
      .legal(arith.dialect, memref.dialect)
      .legalIf(memref.ReshapeOp, ({ result }) => !result.is(MemRefType));
    applyConversion(op, { target, patterns: [expandReshape], converter: new TypeConverter() });
  },
});
