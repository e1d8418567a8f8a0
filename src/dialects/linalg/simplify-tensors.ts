// The canonicalisations of linalg ops on tensors.
import {
  InsertionPoint,
  IRMapping,
  type MatchResult,
  NO_MATCH,
  type Operation,
  type OpInfo,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sameElements,
  TensorType,
  tiedOperand,
  typesOf,
  type Value,
  type ViewOf,
} from "../../ir/index.ts";
import { foldMixedList } from "../mixed-values.ts";
import { shapesAgree } from "../shapes.ts";
import * as tensor from "../tensor/index.ts";
import { FillOp } from "./elementwise.ts";
import { GenericOp } from "./generic.ts";
import { BroadcastOp, TransposeOp } from "./moving.ts";
import { PackOp, type Tiling, tilingOf, UnPackOp } from "./relayout.ts";

/**
 * Gives `op` other operands, which differ only in the sizes that their types know, unless its own rules then fail:
 * the sizes may contradict each other in code that never runs, which must stay valid.
 */
function retype(rewriter: Rewriter, op: Operation, operands: readonly Value[]): MatchResult {
  const [before, types] = [op.operands, typesOf(op.results)];
  const assign = (values: readonly Value[]): void => {
    op.setOperands(values);
    for (const result of op.results) result.type = tiedOperand(result)?.value.type ?? result.type;
  };
  assign(operands);
  const { verify, verifyRegions } = op.info.hooks;
  const fault = verify?.(op.info.view(op)) ?? verifyRegions?.(op.info.view(op));
  assign(before);
  if (fault) return NO_MATCH;
  rewriter.modify(op, () => assign(operands));
  rewriter.point = InsertionPoint.after(op);
  for (const result of op.results) {
    const { uses } = result;
    const cast = tensor.castTo(rewriter, result, types[result.index]);
    for (const use of uses) rewriter.modify(use.owner, () => use.set(cast));
  }
}

/** Lets an op work on the sources of the casts that feed it, and casts its results instead. */
export function absorbingCasts(root: OpInfo): RewritePattern {
  return {
    root,
    benefit: 1,
    apply(op, rewriter) {
      const { operands } = op;
      const sources = operands.map((operand) => tensor.sourceOfForgetfulCast(operand) ?? operand);
      return sameElements(sources, operands) ? NO_MATCH : retype(rewriter, op, sources);
    },
  };
}

/** A generic that only hands on its inputs, element for element, gives those inputs. */
const eraseIdentityGeneric = rewritePattern(GenericOp, (generic, rewriter) => {
  const { op, indexing_maps: maps, result_tensors: results } = generic;
  const body = generic.region.entry;
  if (results.length === 0 || body.first !== body.last) return NO_MATCH;
  if (!maps[0].isPermutation || !maps.every((map) => map.equals(maps[0]))) return NO_MATCH;
  const yielded = body.last?.operands ?? [];
  const sources = yielded.flatMap((element) => (element.block === body ? [op.operand(element.index)] : []));
  const fits = (source: Value, i: number): boolean =>
    source.is(TensorType) && shapesAgree(source.type, results[i].type);
  if (sources.length !== results.length || !sources.every(fits)) return NO_MATCH;
  rewriter.replace(
    op,
    sources.map((source, i) => tensor.castTo(rewriter, source, results[i].type)),
  );
});

const extractOfFill = rewritePattern(tensor.ExtractOp, (extract, rewriter) => {
  const fill = FillOp.producerOf(extract.tensor);
  return fill ? rewriter.replace(extract, fill.inputs) : NO_MATCH;
});

/** Fills the reshaped output instead. */
function reshapeOfFill(
  { op, src }: ViewOf<typeof tensor.ExpandShapeOp> | ViewOf<typeof tensor.CollapseShapeOp>,
  rewriter: Rewriter,
): MatchResult {
  const fill = FillOp.producerOf(src);
  if (!fill) return NO_MATCH;
  const outputs = rewriter.clone(op, new IRMapping([src], fill.outputs)).results;
  rewriter.replaceWithNew(op, FillOp, { inputs: fill.inputs, outputs });
}

const simplifyTranspose = rewritePattern(TransposeOp, ({ op, input, init, permutation, result }, rewriter) => {
  if (result.length === 0) return NO_MATCH;
  const [inner, fill] = [TransposeOp.producerOf(input), FillOp.producerOf(input)];
  if (permutation.every((dim, i) => dim === i)) tensor.replaceWithCast(rewriter, op, input);
  else if (fill) rewriter.replaceWithNew(op, FillOp, { inputs: fill.inputs, outputs: [init] });
  else if (!inner) return NO_MATCH;
  else
    rewriter.replaceWithNew(op, TransposeOp, {
      input: inner.input,
      init,
      permutation: permutation.map((dim) => inner.permutation[dim]),
    });
});

const eraseIdentityBroadcast = rewritePattern(BroadcastOp, ({ op, input, dimensions, result }, rewriter) =>
  result.length > 0 && dimensions.length === 0 ? tensor.replaceWithCast(rewriter, op, input) : NO_MATCH,
);

function sameTiling(a: Tiling, b: Tiling): boolean {
  return (
    sameElements(a.outerDims, b.outerDims) &&
    sameElements(a.innerDims, b.innerDims) &&
    sameElements(foldMixedList(a.tiles), foldMixedList(b.tiles))
  );
}

/** With a padding value, the pack may set elements that the unpack dropped. */
const packOfUnPack = rewritePattern(PackOp, (pack, rewriter) => {
  const unpack = UnPackOp.producerOf(pack.source);
  const plain = pack.source.type;
  if (!unpack || pack.padding_value || unpack.source.type !== pack.dest.type) return NO_MATCH;
  return sameTiling(tilingOf(pack, plain), tilingOf(unpack, plain)) ? rewriter.replace(pack, unpack.source) : NO_MATCH;
});

/** With a padding value, only static sizes show that the unpack drops exactly what the pack added. */
const unPackOfPack = rewritePattern(UnPackOp, (unpack, rewriter) => {
  const pack = PackOp.producerOf(unpack.source);
  const plain = unpack.dest.type;
  if (pack?.source.type !== plain || (pack.padding_value && !plain.hasStaticShape)) return NO_MATCH;
  return sameTiling(tilingOf(pack, plain), tilingOf(unpack, plain)) ? rewriter.replace(unpack, pack.source) : NO_MATCH;
});

/** The patterns that are particular to one op. */
export const tensorPatterns: readonly RewritePattern[] = [
  eraseIdentityGeneric,
  extractOfFill,
  rewritePattern(tensor.ExpandShapeOp, reshapeOfFill),
  rewritePattern(tensor.CollapseShapeOp, reshapeOfFill),
  simplifyTranspose,
  eraseIdentityBroadcast,
  packOfUnPack,
  unPackOfPack,
];
