// An op that applies to each element of its tensors becomes the same op on scalars, in a `linalg.generic`.
import * as arith from "../../../dialects/arith/index.ts";
import * as linalg from "../../../dialects/linalg/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import * as tensor from "../../../dialects/tensor/index.ts";
import {
  type Builder,
  type Context,
  DYNAMIC,
  elementTypeOf,
  IntegerType,
  isTensorType,
  type MatchResult,
  NO_MATCH,
  Operation,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  TensorType,
  Trait,
  type Type,
  typesOf,
  UnrankedTensorType,
  UnrealizedConversionCastOp,
  type Value,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";
import { expandOps } from "../../framework/rewrite/expand.ts";

/** Gives an element of each result from one of each operand. */
type ScalarFunction = (elements: readonly Value[]) => readonly Value[];

/** The tensors among `operands` have the shape of `model`. Scalars are the same for every element. */
function mapRanked(
  b: Builder,
  model: Value<TensorType>,
  operands: readonly Value[],
  elementTypes: readonly Type[],
  compute: ScalarFunction,
): readonly Value[] {
  const sizes = tensor.mixedSizes(b, model);
  const ranked = (operand: Value): Value =>
    operand.is(TensorType)
      ? operand
      : tensor.castTo(b, operand, TensorType.get(model.type.shape, elementTypeOf(operand.type)));
  const tensors = [...new Set(operands.filter(({ type }) => isTensorType(type)))];
  const parts = { inputs: tensors.map(ranked), outputs: elementTypes.map((type) => tensor.empty(b, sizes, type)) };
  return linalg.buildGeneric(b, parts, (elements) =>
    compute(operands.map((operand) => elements[tensors.indexOf(operand)] ?? operand)),
  );
}

/** Without a rank there is no loop nest, so this works on the elements in one row. */
function mapUnranked(
  b: Builder,
  model: Value,
  operands: readonly Value[],
  elementTypes: readonly Type[],
  compute: ScalarFunction,
): readonly Value[] {
  const { index } = b.context;
  const rank = b.value(tensor.RankOp, { tensor: model });
  const sizeOf = (dim: Value): Value => b.value(tensor.DimOp, { source: model, index: dim });
  const loop = { ...scf.countTo(b, rank), initArgs: [arith.constantIndex(b, 1)] };
  const total = scf.buildFor(b, loop, (dim, [lhs]) => [b.value(arith.MulIOp, { lhs, rhs: sizeOf(dim) })]).results;
  const rowShape = b.value(tensor.FromElementsOp, { elements: total, result: TensorType.get([1], index) });
  const asRow = (source: Value): Value =>
    isTensorType(source.type)
      ? b.value(tensor.ReshapeOp, {
          source,
          shape: rowShape,
          result: TensorType.get([DYNAMIC], source.type.elementType),
        })
      : source;
  const shape = tensor.buildGenerate(b, [rank], ([dim]) => sizeOf(dim));
  return mapElements(b, operands.map(asRow), elementTypes, compute).map((source, i) =>
    b.value(tensor.ReshapeOp, { source, shape, result: UnrankedTensorType.get(elementTypes[i]) }),
  );
}

function mapElements(
  b: Builder,
  operands: readonly Value[],
  elementTypes: readonly Type[],
  compute: ScalarFunction,
): readonly Value[] {
  const ranked = operands.find((operand) => operand.is(TensorType));
  if (ranked) return mapRanked(b, ranked, operands, elementTypes, compute);
  const [model] = operands.filter(({ type }) => isTensorType(type));
  return mapUnranked(b, model, operands, elementTypes, compute);
}

function replaceByMap(b: Rewriter, op: Operation, compute: ScalarFunction): void {
  const types = typesOf(op.results);
  const mapped = mapElements(b, op.operands, types.map(elementTypeOf), compute);
  b.replace(
    op,
    mapped.map((value, i) => tensor.castTo(b, value, types[i])),
  );
}

function expandElementwise(op: Operation, b: Rewriter): MatchResult {
  // A choice between whole tensors, by one `i1`, needs no loop.
  const first = arith.SelectOp.match(op)?.condition ?? op.operands.find(({ type }) => isTensorType(type));
  if (!first || !isTensorType(first.type)) return NO_MATCH;
  const types = typesOf(op.results).map(elementTypeOf);
  replaceByMap(
    b,
    op,
    (elements) => b.insert(new Operation(op.info, op.loc, elements, types, op.properties, op.attributes)).results,
  );
}

/** A pattern for each elementwise op that `context` knows. */
export function elementwisePatterns(context: Context): RewritePattern[] {
  return context.dialects
    .flatMap((dialect) => [...dialect.ops.values()])
    .filter(({ traits }) => traits & Trait.Elementwise)
    .map((root) => ({ root, benefit: 1, apply: expandElementwise }));
}

/** `arith.bitcast` knows only signless integers, and a sign is no more than a name for the same bits. */
export const expandBitcast: RewritePattern = rewritePattern(tensor.BitcastOp, ({ op, dest }, b) => {
  const signless = (type: Type): Type => (type instanceof IntegerType ? IntegerType.get(b.context, type.width) : type);
  const rename = (value: Value, type: Type): Value =>
    value.type === type ? value : b.create(UnrealizedConversionCastOp, { inputs: [value], outputs: [type] }).outputs[0];
  const { elementType } = dest.type;
  replaceByMap(b, op, ([element]) => [
    rename(
      b.folded(arith.BitcastOp, { in: rename(element, signless(element.type)), out: signless(elementType) }),
      elementType,
    ),
  ]);
});

export const convertElementwiseToLinalg = definePass("convert-elementwise-to-linalg", {
  summary: "Turns elementwise ops on tensors, such as arith.addf, into linalg.generic.",
  ownText: true,
  run: (root) => expandOps(root, elementwisePatterns(root.context)),
});
