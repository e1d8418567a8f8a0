import {
  type AffineMap,
  affineMapAttr,
  anyType,
  arrayAttr,
  bigIntegerAttr,
  checkTypesMatch,
  count,
  DenseElementsAttr,
  defineOp,
  FloatType,
  IntegerType,
  index,
  type OpParser,
  propertyKind,
  singleBlock,
  sumOf,
  TensorType,
  Trait,
  type Type,
  typesOf,
  type Value,
  variadic,
} from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import { parseCounters } from "../scf/parallel.ts";
import { type AppliedMap, dividesSafely, InlineMapReader, spellInline } from "./applied-map.ts";
import { type AffineBounds, AffineYieldOp, checkBounds } from "./control-ops.ts";

/** How many results of a map belong to each loop: `dense<[1, 2]> : tensor<2xi32>`. */
const groupSizesAttr = propertyKind<readonly number[]>({
  description: "dense i32 elements",
  decode: (attribute) =>
    attribute instanceof DenseElementsAttr && attribute.type.elementType === attribute.context.i32
      ? Array.from({ length: attribute.type.elementCount }, (_, i) => Number(attribute.bitsAt(i)))
      : undefined,
  encode: (sizes, context) =>
    DenseElementsAttr.fromBits(TensorType.get([sizes.length], context.i32), sizes.map(BigInt)),
});

interface ParallelBoundParts {
  readonly lowerBoundsMap: AffineMap;
  readonly upperBoundsMap: AffineMap;
  readonly mapOperands: readonly Value[];
}

/** The bounds of all the loops of an `affine.parallel`, in one map for each side. */
export function boundsOfParallel({ lowerBoundsMap, upperBoundsMap, mapOperands }: ParallelBoundParts): AffineBounds {
  return {
    lower: { map: lowerBoundsMap, operands: mapOperands.slice(0, lowerBoundsMap.inputCount) },
    upper: { map: upperBoundsMap, operands: mapOperands.slice(lowerBoundsMap.inputCount) },
  };
}

/** Cuts a list into consecutive groups of the given sizes. */
export function inGroups<T>(list: readonly T[], sizes: readonly number[]): T[][] {
  let end = 0;
  return sizes.map((size) => list.slice(end, (end += size)));
}

/** Reads `(0, max(%i, 4))`. */
function parseBounds(parser: OpParser, keyword: "max" | "min"): AppliedMap & { groups: number[] } {
  const reader = new InlineMapReader(parser, false);
  const groups = parser.list("()", () => (parser.accept(keyword) ? parser.list("()", reader.expr) : [reader.expr()]));
  return { ...reader.finish(groups.flat()), groups: groups.map((group) => group.length) };
}

function spellBounds(bounds: AppliedMap, sizes: readonly number[], keyword: "max" | "min"): string[] {
  return inGroups(spellInline(bounds), sizes).map((group) =>
    group.length === 1 ? group[0] : `${keyword}(${group.join(", ")})`,
  );
}

function checkGroups(side: string, map: AffineMap, sizes: readonly number[]): string | undefined {
  if (sizes.includes(0)) return `needs at least one expression in each ${side} bound`;
  const total = sumOf(sizes);
  return total === map.results.length
    ? undefined
    : `groups ${count(total, "expression")} into ${side} bounds, but their map has ${map.results.length}`;
}

function canReduce(kind: arith.AtomicRMWKind, type: Type): boolean {
  if (kind === "assign") return true;
  return type instanceof (arith.isFloatKind(kind) ? FloatType : IntegerType);
}

export const AffineParallelOp = defineOp("affine.parallel", {
  summary: "Runs its body for each point between affine bounds, in any order or at once, with optional reductions.",
  operands: { mapOperands: variadic(index) },
  results: { results: variadic(anyType) },
  properties: {
    reductions: arrayAttr(arith.atomicRMWKindAttr),
    lowerBoundsMap: affineMapAttr,
    lowerBoundsGroups: groupSizesAttr,
    upperBoundsMap: affineMapAttr,
    upperBoundsGroups: groupSizesAttr,
    steps: arrayAttr(bigIntegerAttr("i64", (context) => context.i64)),
  },
  regions: { region: singleBlock },
  traits: Trait.RecursiveEffects | Trait.AllocationScope,
  implicitTerminator: AffineYieldOp,
  speculatable: (loop) => Object.values(boundsOfParallel(loop)).every(dividesSafely),
  verify(loop) {
    const { op, results, reductions, lowerBoundsGroups, upperBoundsGroups, steps } = loop;
    const counters = typesOf(loop.region.entry.arguments);
    if ([lowerBoundsGroups, upperBoundsGroups, steps].some(({ length }) => length !== counters.length))
      return `has ${count(counters.length, "counter")}, and needs a lower bound, an upper bound and a step for each`;
    if (steps.some((step) => step <= 0n)) return "needs positive steps";
    if (reductions.length !== results.length)
      return `has ${count(results.length, "result")}, but ${count(reductions.length, "reduction")}`;
    const misfit = results.find(({ type }, i) => !canReduce(reductions[i], type));
    if (misfit) return `cannot reduce values of type ${misfit.type} with "${reductions[misfit.index]}"`;
    const passed = counters.map(() => op.context.index);
    return (
      checkTypesMatch("has a body with", "argument", counters, "the loop passes", passed) ??
      checkGroups("lower", loop.lowerBoundsMap, lowerBoundsGroups) ??
      checkGroups("upper", loop.upperBoundsMap, upperBoundsGroups) ??
      checkBounds(op, boundsOfParallel(loop))
    );
  },
  parse(parser) {
    const counters = parseCounters(parser);
    parser.expect("=");
    const lower = parseBounds(parser, "max");
    parser.expect("to");
    const upper = parseBounds(parser, "min");
    const step = (): bigint => parser.integerOf(parser.context.i64);
    return {
      lowerBoundsMap: lower.map,
      lowerBoundsGroups: lower.groups,
      upperBoundsMap: upper.map,
      upperBoundsGroups: upper.groups,
      mapOperands: [...lower.operands, ...upper.operands],
      steps: parser.accept("step") ? parser.list("()", step) : counters.map(() => 1n),
      reductions: parser.accept("reduce") ? parser.list("()", () => arith.AtomicRMWKind.parse(parser)) : [],
      results: parser.optionalArrowTypes(),
      region: parser.region(counters, AffineYieldOp),
      attributes: parser.attrDict(),
    };
  },
  print(loop, printer) {
    const { op, results, reductions, steps, region } = loop;
    const { lower, upper } = boundsOfParallel(loop);
    printer.print` (${region.entry.arguments}) = (${spellBounds(lower, loop.lowerBoundsGroups, "max")})`;
    printer.print` to (${spellBounds(upper, loop.upperBoundsGroups, "min")})`;
    if (steps.some((step) => step !== 1n)) printer.print` step (${steps})`;
    if (results.length > 0) printer.print` reduce (${reductions.map((kind) => `"${kind}"`)}) -> (${typesOf(results)})`;
    printer.write(" ");
    printer.region(region, { omitEntryArguments: true, omitTerminator: results.length === 0 });
    printer.entries(op.attributes.entries);
  },
});
