import * as affine from "../../../dialects/affine/index.ts";
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as ub from "../../../dialects/ub/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import {
  AffineMap,
  type Builder,
  constantInteger,
  evaluateAffineExpr,
  type MemRefType,
  type RewritePattern,
  rewritePattern,
  UNDEFINED_RESULT,
  type Value,
  type VectorType,
  type ViewOf,
} from "../../../ir/index.ts";
import { applyConversion, ConversionTarget, TypeConverter } from "../../framework/conversion/index.ts";
import { booleanOption } from "../../framework/options.ts";
import { definePass } from "../../framework/pass.ts";
import {
  EXACT_FORMULAS,
  expandAffineExpr,
  expandAffineMap,
  expandExtremum,
  type Formulas,
  UPSTREAM_FORMULAS,
} from "./expand-expr.ts";
import { expandIndexOpsPatterns } from "./expand-index-ops.ts";
import { controlLowerings } from "./lower-control.ts";

/** An apply of constants is folded, to poison if it divides by zero. */
function valueOfApply(
  b: Builder,
  { map, mapOperands }: ViewOf<typeof affine.AffineApplyOp>,
  formulas: Formulas,
): Value {
  const [expr] = map.results;
  const known = expr.isBinary() ? evaluateAffineExpr(expr, map.dimCount, mapOperands.map(constantInteger)) : undefined;
  if (known === UNDEFINED_RESULT) return b.value(ub.PoisonOp, { result: b.context.index });
  return known === undefined
    ? expandAffineExpr(b, expr, { map, operands: mapOperands }, formulas)
    : arith.constantIndex(b, known);
}

/** The properties of a transfer, for an access whose lanes may lie apart in memory. `vector.load` and `store` refuse those. */
function transferFor(
  { rank, strided }: MemRefType,
  lanes: VectorType,
): Pick<vector.Transfer, "permutation_map" | "in_bounds"> | undefined {
  if (!strided || strided.strides.at(-1) === 1 || lanes.elementCount === 1 || lanes.rank > rank) return undefined;
  return { permutation_map: AffineMap.minorIdentity(rank, lanes.rank), in_bounds: lanes.shape.map(() => true) };
}

function lowerings(formulas: Formulas): RewritePattern[] {
  const subscriptsOf = (b: Builder, { map, indices }: affine.AffineAccess): Value[] =>
    expandAffineMap(b, { map, operands: indices }, formulas);
  return [
    ...controlLowerings(formulas),
    ...expandIndexOpsPatterns,
    rewritePattern(affine.AffineApplyOp, (apply, b) => b.replace(apply, valueOfApply(b, apply, formulas))),
    rewritePattern(affine.AffineMinOp, (min, b) => b.replace(min, expandExtremum(b, "min", min, formulas))),
    rewritePattern(affine.AffineMaxOp, (max, b) => b.replace(max, expandExtremum(b, "max", max, formulas))),
    rewritePattern(affine.AffineLoadOp, (load, b) => {
      b.replaceWithNew(load, memref.LoadOp, { memref: load.memref, indices: subscriptsOf(b, load) });
    }),
    rewritePattern(affine.AffineStoreOp, (store, b) => {
      b.replaceWithNew(store, memref.StoreOp, {
        value: store.value,
        memref: store.memref,
        indices: subscriptsOf(b, store),
      });
    }),
    rewritePattern(affine.AffineVectorLoadOp, (load, b) => {
      const { type } = load.result;
      const place = { base: load.memref, indices: subscriptsOf(b, load) };
      const transfer = transferFor(load.memref.type, type);
      if (transfer) {
        const padding = b.value(ub.PoisonOp, { result: type.elementType });
        b.replaceWithNew(load, vector.TransferReadOp, { ...place, ...transfer, padding, vector: type });
      } else b.replaceWithNew(load, vector.LoadOp, { ...place, result: type });
    }),
    rewritePattern(affine.AffineVectorStoreOp, (store, b) => {
      const parts = { valueToStore: store.value, base: store.memref, indices: subscriptsOf(b, store) };
      const transfer = transferFor(store.memref.type, store.value.type);
      if (transfer) b.replaceWithNew(store, vector.TransferWriteOp, { ...parts, ...transfer });
      else b.replaceWithNew(store, vector.StoreOp, parts);
    }),
    rewritePattern(affine.AffinePrefetchOp, (prefetch, b) => {
      const { isWrite, localityHint, isDataCache } = prefetch;
      const place = { memref: prefetch.memref, indices: subscriptsOf(b, prefetch) };
      b.replaceWithNew(prefetch, memref.PrefetchOp, { ...place, isWrite, localityHint, isDataCache });
    }),
  ];
}

/** Turn each affine op into arith, scf, memref and vector ops. */
export const lowerAffinePatterns: readonly RewritePattern[] = lowerings(EXACT_FORMULAS);

export const lowerAffine = definePass("lower-affine", {
  summary: "Turns affine ops into arith, scf, memref and vector ops.",
  isSeparable: true,
  options: { exact: booleanOption("Be right at the least index too, where MLIR's formulas overflow.") },
  run(op, { exact }) {
    const target = new ConversionTarget()
      .illegal(affine.dialect)
      .legal(arith.dialect, memref.dialect, scf.dialect, vector.dialect);
    const patterns = exact ? lowerAffinePatterns : lowerings(UPSTREAM_FORMULAS);
    applyConversion(op, { target, patterns, converter: new TypeConverter() });
  },
});
