import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import * as scf from "../../../dialects/scf/index.ts";
import { type RewritePattern, rewritePattern, type Value } from "../../../ir/index.ts";
import { applyConversion, ConversionTarget, TypeConverter } from "../../framework/conversion/index.ts";
import { booleanOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";

function firstElements(size: Mixed): memref.Slice {
  return { offsets: [0], sizes: [size], strides: [1] };
}

/** Turns a realloc into a new buffer and a copy if it grows, and otherwise into a shorter view of the old buffer. */
export function reallocPattern(emitDeallocs = true): RewritePattern {
  return rewritePattern(memref.ReallocOp, ({ op, source, dynamicResultSize, alignment, result: { type } }, b) => {
    const oldSize = source.type.hasStaticShape
      ? source.type.shape[0]
      : b.value(memref.DimOp, { source, index: arith.constantIndex(b, 0) });
    const newSize = dynamicResultSize ?? type.shape[0];
    const shrink = (): Value[] => [
      b.value(memref.ReinterpretCastOp, { source, result: type, ...memref.sliceParts(firstElements(newSize)) }),
    ];
    const grow = (): Value[] => {
      const buffer = b.value(memref.AllocOp, {
        memref: type,
        dynamicSizes: dynamicResultSize && [dynamicResultSize],
        alignment,
      });
      b.create(memref.CopyOp, { source, target: memref.subView(b, buffer, firstElements(oldSize)) });
      if (emitDeallocs) b.create(memref.DeallocOp, { memref: source });
      return [buffer];
    };
    // Where the types show that the old elements do not fit, the branch that copies them would not verify.
    if (memref.checkInBounds(type.shape, firstElements(oldSize))) return b.replace(op, shrink());
    const [lhs, rhs] = [oldSize, newSize].map((size) => memref.materializeIndex(b, size));
    b.replace(op, scf.buildIf(b, b.value(arith.CmpIOp, { predicate: "ult", lhs, rhs }), grow, shrink).results);
  });
}

export const expandRealloc = definePass("expand-realloc", {
  summary: "Rewrites each memref.realloc as an allocation and a copy, made only when the buffer grows.",
  options: { emitDeallocs: booleanOption("Frees the old buffer after the copy.", true) },
  run(op, { emitDeallocs }) {
    const target = new ConversionTarget().legal(arith.dialect, scf.dialect, memref.dialect).illegal(memref.ReallocOp);
    applyConversion(op, { target, patterns: [reallocPattern(emitDeallocs)], converter: new TypeConverter() });
  },
});
