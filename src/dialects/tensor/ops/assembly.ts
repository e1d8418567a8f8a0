// Ops that make a larger tensor out of smaller ones.
import {
  type ArgumentsOf,
  addExtents,
  DYNAMIC,
  defineOp,
  formatExtent,
  i64ArrayAttr,
  i64Attr,
  index,
  isConstantOp,
  type Shape,
  singleBlock,
  TensorType,
  Trait,
  unitAttr,
  type Value,
  type ViewOf,
  variadic,
} from "../../../ir/index.ts";
import {
  checkMixedList,
  DynamicIndexList,
  knownConstant,
  type Mixed,
  mergeMixed,
  splitMixed,
  staticPart,
} from "../../mixed-values.ts";
import { couldBeEqual } from "../../shapes.ts";
import { checkSameElements, rankedTensor } from "../types.ts";
import { checkElementBody, yieldOf } from "./creation.ts";

/** How many elements go before and after each dimension. */
export interface Padding {
  readonly low: readonly Mixed[];
  readonly high: readonly Mixed[];
}

/** The amounts of a `tensor.pad`, as mixed lists. */
export function paddingOf(pad: ViewOf<typeof PadOp>): Padding {
  return { low: mergeMixed(pad.static_low, pad.low), high: mergeMixed(pad.static_high, pad.high) };
}

/** The builder arguments for the amounts of a `tensor.pad`. */
export function paddingParts(
  padding: Padding,
): Pick<ArgumentsOf<typeof PadOp>, "low" | "high" | "static_low" | "static_high"> {
  const [low, high] = [splitMixed(padding.low), splitMixed(padding.high)];
  return { low: low.dynamics, high: high.dynamics, static_low: low.statics, static_high: high.statics };
}

/** `shape` with padding around it. The amounts may hold `DYNAMIC` in the place of values. */
export function paddedShape(shape: Shape, { low, high }: Padding): number[] {
  return shape.map((size, dim) => [low[dim], high[dim]].map(staticPart).reduce(addExtents, size));
}

export const PadOp = defineOp("tensor.pad", {
  summary: "Surrounds a tensor with elements that its body gives.",
  operands: { source: rankedTensor, low: variadic(index), high: variadic(index) },
  results: { result: rankedTensor },
  properties: { static_low: i64ArrayAttr, static_high: i64ArrayAttr, nofold: unitAttr },
  regions: { region: singleBlock },
  traits: Trait.RecursiveEffects,
  format:
    "$source (`nofold` $nofold^)? `low` `` custom<DynamicIndexList>($low, $static_low) " +
    "`high` `` custom<DynamicIndexList>($high, $static_high) $region attr-dict `:` type($source) `to` type($result)",
  directives: { DynamicIndexList },
  resultNames: () => "padded",
  verify({ source: { type: from }, result: { type: to }, low, high, static_low, static_high }) {
    const fault =
      checkMixedList("low amount", { statics: static_low, dynamics: low }, from.rank) ??
      checkMixedList("high amount", { statics: static_high, dynamics: high }, from.rank) ??
      checkSameElements(from, to);
    if (fault) return fault;
    const shape = paddedShape(from.shape, { low: static_low, high: static_high });
    const fits = to.rank === from.rank && shape.every((size, dim) => size === DYNAMIC || size === to.shape[dim]);
    return fits ? undefined : `gives ${TensorType.get(shape, from.elementType)}, but is declared to give ${to}`;
  },
  verifyRegions: ({ region, result }) => checkElementBody(region.entry, result.type),
});

/** Whether a pad may be replaced with its source. */
export function addsNothing(pad: ViewOf<typeof PadOp>): boolean {
  const { low, high } = paddingOf(pad);
  return !pad.nofold && [...low, ...high].every((amount) => knownConstant(amount) === 0);
}

/** The value that a pad puts everywhere, if its body does no more than yield a constant or a value from outside. */
export function uniformPadding({ region: { entry: body } }: ViewOf<typeof PadOp>): Value | undefined {
  const { value } = yieldOf(body);
  const isPlain = body.ops.every((op) => op === body.last || isConstantOp(op));
  return isPlain && (value.block !== body || value.definingOp) ? value : undefined;
}

/** The shape of tensors that are joined along `axis`, as far as their types tell. */
export function concatenatedShape(types: readonly TensorType[], axis: number): number[] {
  return types[0].shape.map((_, dim) => {
    const sizes = types.map(({ shape }) => shape[dim]);
    return dim === axis ? sizes.reduce(addExtents) : (sizes.find((size) => size !== DYNAMIC) ?? DYNAMIC);
  });
}

export const ConcatOp = defineOp("tensor.concat", {
  summary: "Joins tensors along one dimension.",
  operands: { inputs: variadic(rankedTensor) },
  results: { result: rankedTensor },
  properties: { dim: i64Attr },
  traits: Trait.Pure,
  format: "`dim` `(` $dim `)` $inputs attr-dict `:` functional-type(operands, results)",
  resultNames: () => "concat",
  verifySignature({ inputs, dim, result: { type } }) {
    if (inputs.length === 0) return "needs at least one input";
    const types = inputs.map((input) => input.type);
    const odd = types.find(({ rank, elementType }) => rank !== type.rank || elementType !== type.elementType);
    if (odd) return `needs inputs with the rank and element type of ${type}, but has ${odd}`;
    if (dim < 0 || dim >= type.rank) return `names dimension ${dim}, which ${type} does not have`;
    const shape = concatenatedShape(types, dim);
    const across = shape.with(dim, DYNAMIC);
    const misfit = types.find((each) => !couldBeEqual(each.shape, across));
    if (misfit) return `needs inputs of shape [${across.map(formatExtent).join(", ")}], but has ${misfit}`;
    return couldBeEqual(shape, type.shape)
      ? undefined
      : `gives ${type.with({ shape })}, but is declared to give ${type}`;
  },
});
