// Each callback runs with the builder inside the new body, and returns the new element of each output.
// Each builder gives the outputs as they are afterwards: a new value for a tensor, and the same one for a memref.

import {
  AffineExpr,
  AffineMap,
  type AffineOperand,
  type Builder,
  type Region,
  tabulate,
  Value,
} from "../../ir/index.ts";
import { type ValuesFor, valuesFor } from "../tuples.ts";
import type { IteratorType } from "./attributes.ts";
import { GenericOp, YieldOp } from "./generic.ts";
import { ReduceOp } from "./map-reduce.ts";
import { elementwiseMaps, iteratorsFor, scalarTypeOf } from "./structured.ts";

/** Computes the new element of each output from an element of each input, and the old one of each output. */
export type ElementFunction<Inputs extends readonly Value[], Outputs extends readonly Value[]> = (
  inputs: ValuesFor<Inputs>,
  outputs: ValuesFor<Outputs>,
) => Value | readonly Value[];

/** The subscripts of each operand, from the loops' counters: `(m, n, k) => [[m, k], [k, n], [m, n]]`. */
export type Subscripting = (...counters: AffineExpr[]) => readonly (readonly AffineOperand[])[];

/** The operands and loops of a `linalg.generic`. */
export interface GenericParts<Inputs, Outputs> {
  readonly inputs: Inputs;
  readonly outputs: Outputs;
  /** A function has a parameter for each loop. By default, all operands are visited in step. */
  readonly maps?: readonly AffineMap[] | Subscripting;
  /** By default, the loops that the outputs do not mention are reductions. */
  readonly iterators?: readonly IteratorType[];
}

function mapsOf(subscripts: Subscripting, loopCount: number = subscripts.length): AffineMap[] {
  return subscripts(...tabulate(loopCount, AffineExpr.dim)).map((results) => new AffineMap(loopCount, 0, results));
}

function buildBody<Inputs extends readonly Value[], Outputs extends readonly Value[]>(
  b: Builder,
  inputs: Inputs,
  outputs: Outputs,
  body: ElementFunction<Inputs, Outputs>,
): Region {
  return b.region([...inputs, ...outputs].map(scalarTypeOf), (elements) => {
    const yielded = body(valuesFor(inputs, elements), valuesFor(outputs, elements.slice(inputs.length)));
    b.create(YieldOp, { values: yielded instanceof Value ? [yielded] : yielded });
  });
}

/** A value of the same type for each output. */
export type Updated<Outputs extends readonly Value[]> = { readonly [K in keyof Outputs]: Value<Outputs[K]["type"]> };

function updated<Outputs extends readonly Value[]>(outputs: Outputs, results: readonly Value[]): Updated<Outputs> {
  return valuesFor(outputs, results.length > 0 ? results : outputs);
}

/** Builds a `linalg.generic`, on tensors or on memrefs. */
export function buildGeneric<const Inputs extends readonly Value[], const Outputs extends readonly Value[]>(
  b: Builder,
  parts: GenericParts<Inputs, Outputs>,
  body: ElementFunction<Inputs, Outputs>,
): Updated<Outputs> {
  const { inputs, outputs, iterators, maps = elementwiseMaps(inputs, outputs) } = parts;
  const indexing_maps = typeof maps === "function" ? mapsOf(maps, iterators?.length) : maps;
  const { result_tensors } = b.create(GenericOp, {
    inputs,
    outputs,
    indexing_maps,
    iterator_types: iterators ?? iteratorsFor(...indexing_maps.slice(-outputs.length)),
    region: buildBody(b, inputs, outputs, body),
  });
  return updated(outputs, result_tensors);
}

/** Builds a `linalg.reduce`, which folds `inputs` into `inits` along `dimensions`. */
export function buildReduce<const Inputs extends readonly Value[], const Inits extends readonly Value[]>(
  b: Builder,
  parts: { readonly inputs: Inputs; readonly inits: Inits; readonly dimensions: readonly number[] },
  body: ElementFunction<Inputs, Inits>,
): Updated<Inits> {
  const { inputs, inits } = parts;
  return updated(inits, b.create(ReduceOp, { ...parts, combiner: buildBody(b, inputs, inits, body) }).result);
}
