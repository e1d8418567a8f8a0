// The kinds of named op whose subscripts are fixed.
import {
  type Attribute,
  DenseElementsAttr,
  defineOp,
  IntegerAttr,
  type NoFields,
  optional,
  type PropertyKind,
  propertyKind,
  sameElements,
  TensorType,
} from "../../ir/index.ts";
import { multiplyAccumulate, pooling, quantizedMultiplyAccumulate } from "./bodies.ts";
import { type NamedDefinition, namedDeclaration } from "./named.ts";
import type { Meaning } from "./scalars.ts";
import { iteratorsFor, Structured } from "./structured.ts";
import { Subscripts } from "./subscripts.ts";

function integersOf(list: Attribute | undefined): bigint[] {
  if (!(list instanceof DenseElementsAttr)) return [];
  return list.toArray().flatMap((element) => (element instanceof IntegerAttr ? [element.value] : []));
}

/** `dense<[2, 1]> : vector<2xi64>`, with a factor for each dimension of the window. */
function windowFactors(rank: number): PropertyKind<readonly number[]> {
  return propertyKind({
    description: `a dense vector<${rank}xi64> without zeros`,
    decode(list) {
      if (!(list instanceof DenseElementsAttr) || list.scalarType !== list.context.i64) return undefined;
      const factors = sameElements(list.type.shape, [rank]) ? integersOf(list).map(Number) : undefined;
      return factors?.includes(0) ? undefined : factors;
    },
    encode: (factors, { i64 }) =>
      DenseElementsAttr.fromBits(TensorType.get([factors.length], i64), factors.map(BigInt)),
  });
}

/** How far a window moves for each element of the output, and how far apart its own elements are. Both default to 1. */
export type Window = Record<"strides" | "dilations", PropertyKind<readonly number[], "optional">>;

function windowOf(text: string): Window {
  const factors = optional(windowFactors(new Subscripts(text).windowRank));
  return { strides: factors, dilations: factors };
}

interface Family<Properties> {
  readonly summary: string;
  readonly meaning: Meaning;
  readonly properties: Properties;
}

/** Declares the op with the subscripts in `text`. */
export function defineFixedOp<Properties extends NoFields | Window>(
  name: string,
  text: string,
  { summary, meaning, properties }: Family<Properties>,
): NamedDefinition<Properties> {
  const subscripts = new Subscripts(text);
  const definition: NamedDefinition<NoFields> = defineOp(`linalg.${name}`, {
    summary: `${summary}: \`${text.split(";")[0]}\`.`,
    ...namedDeclaration(`linalg.${name}`, { ...meaning, inputCount: subscripts.inputCount }),
    properties: properties as NoFields,
  });
  Structured.implement(definition, ({ op, inputs, outputs, region }) => {
    const maps = subscripts.maps(...Object.keys(properties).map((key) => integersOf(op.getAttribute(key))));
    return { inputs, outputs, maps, iterators: iteratorsFor(maps[subscripts.inputCount]), body: region.entry };
  });
  // A typed view: the shared part of the declaration cannot be checked against properties that are not known yet.
  return definition as NamedDefinition<Properties>;
}

/** An op with two scalar inputs first subtracts these zero points. */
function sumOfProducts(noun: string, text: string): Family<NoFields> {
  const isQuantized = text.includes(",,");
  return {
    summary: `Adds a ${isQuantized ? "quantized " : ""}${noun} to its output`,
    meaning: { body: isQuantized ? quantizedMultiplyAccumulate : multiplyAccumulate },
    properties: {},
  };
}

/** Declares a product of vectors or matrices. */
export function product(name: string, text: string): NamedDefinition {
  return defineFixedOp(name, text, sumOfProducts("product", text));
}

/** Declares a convolution that has no `strides` and `dilations`. */
export function plainConvolution(name: string, text: string): NamedDefinition {
  return defineFixedOp(name, text, sumOfProducts("convolution", text));
}

/** Declares a convolution. */
export function convolution(name: string, text: string): NamedDefinition<Window> {
  return defineFixedOp(name, text, { ...sumOfProducts("convolution", text), properties: windowOf(text) });
}

const POOLS = {
  sum: pooling("add"),
  max: pooling("max_signed"),
  min: pooling("min_signed"),
  max_unsigned: pooling("max_unsigned", "cast_unsigned"),
  min_unsigned: pooling("min_unsigned", "cast_unsigned"),
};

/** Declares a pooling op. Its window slides along all dimensions of `layout` but the batch and the channels. */
export function pool(layout: string, kind: keyof typeof POOLS): NamedDefinition<Window> {
  const text = `${layout},${layout.replace(/[nc]/g, "").toUpperCase()}->${layout}`;
  return defineFixedOp(`pooling_${layout}_${kind}`, text, {
    summary: `Folds a sliding window into its output with '${kind}'`,
    meaning: { body: POOLS[kind] },
    properties: windowOf(text),
  });
}
