// Maps made from other maps by renumbering, dropping or inverting.
import { tabulate } from "../lists.ts";
import { AffineExpr, AffineVariable } from "./expr.ts";
import { AffineMap } from "./map.ts";

/** Whether a result mentions it, for each dimension and then each symbol. */
export function usedInputs({ dimCount, inputCount, results }: AffineMap): boolean[] {
  const used = new Array<boolean>(inputCount).fill(false);
  const mark = (expr: AffineExpr): void => {
    if (expr instanceof AffineVariable) used[expr.position + (expr.kind === "dim" ? 0 : dimCount)] = true;
    else if (expr.isBinary()) {
      mark(expr.lhs);
      mark(expr.rhs);
    }
  };
  results.forEach(mark);
  return used;
}

/** Renumbers the variables of `expr` to make room for others before them. */
export function shiftVariables(expr: AffineExpr, dims: number, symbols: number): AffineExpr {
  return expr.substitute(
    ({ kind, position }) => new AffineVariable(kind, position + (kind === "dim" ? dims : symbols)),
  );
}

/** Removes each input for which `fixed` gives a value, which takes its place. Symbols count on from the dimensions. */
export function fixInputs(map: AffineMap, fixed: (input: number) => bigint | number | undefined): AffineMap {
  let [dimCount, symbolCount] = [0, 0];
  const inputs = tabulate(map.inputCount, (i) => {
    const value = fixed(i);
    if (value !== undefined) return AffineExpr.constant(value);
    return i < map.dimCount ? AffineExpr.dim(dimCount++) : AffineExpr.symbol(symbolCount++);
  });
  return map.replace(inputs, inputs.slice(map.dimCount), dimCount, symbolCount);
}

/** `(d0, d1, d2) -> (d2, d0)` becomes `(d0, d1) -> (d1, d0)`. */
export function compressUnusedDims(map: AffineMap): AffineMap {
  const used = usedInputs(map);
  return fixInputs(map, (i) => (used[i] || i >= map.dimCount ? undefined : 0));
}

/** The map that finds each dimension of `map` at the first result that is that dimension; nothing if one is missing. */
export function inversePermutation(map: AffineMap): AffineMap | undefined {
  const positions = Array.from({ length: map.dimCount }, (_, dim) =>
    map.results.findIndex((expr) => expr.isDim() && expr.position === dim),
  );
  return positions.includes(-1) ? undefined : AffineMap.ofDims(map.results.length, positions);
}

/** Keeps the first of equal results. */
export function withoutRepeatedResults(map: AffineMap): AffineMap {
  const { results } = map;
  return map.withResults(results.filter((expr, i) => results.findIndex((other) => other.equals(expr)) === i));
}
