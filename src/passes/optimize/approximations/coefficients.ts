// Derives the numbers in the approximations from the functions' definitions, so that there is no table to trust.

/** Coefficients, the constant one first. */
export type Polynomial = readonly number[];

/** The sum of `coefficient(k) * x^k`, for a series that has converged after 60 terms. */
export function series(coefficient: (k: number) => number): (x: number) => number {
  return (x) => Array.from({ length: 60 }, (_, k) => coefficient(k)).reduceRight((sum, term) => sum * x + term);
}

/** `n!` */
export function factorial(n: number): number {
  return n < 2 ? 1 : n * factorial(n - 1);
}

/** The polynomial that meets `f` at the Chebyshev nodes of an interval, which is nearly the best of its degree. */
export function interpolate(f: (x: number) => number, low: number, high: number, degree: number): Polynomial {
  const nodes = Array.from(
    { length: degree + 1 },
    (_, i) => (low + high) / 2 + ((high - low) / 2) * Math.cos((Math.PI * (i + 0.5)) / (degree + 1)),
  );
  // Newton's divided differences, then his nested form multiplied out.
  const differences = nodes.map(f);
  for (let order = 1; order <= degree; order++)
    for (let i = degree; i >= order; i--)
      differences[i] = (differences[i] - differences[i - 1]) / (nodes[i] - nodes[i - order]);
  return differences.reduceRight<number[]>(
    (inner, difference, i) => [difference].concat(inner).map((shifted, k) => shifted - nodes[i] * (inner[k] ?? 0)),
    [],
  );
}

const FRACTION_BITS = 160n;

/**
 * A decimal fraction as a sum of `count` numbers. All but the last have at most `bits` bits, so that their products
 * with a small integer are exact.
 */
export function split(decimal: string, bits: number, count: number): number[] {
  const [whole, fraction] = decimal.split(".");
  let rest = (BigInt(whole + fraction) << FRACTION_BITS) / 10n ** BigInt(fraction.length);
  return Array.from({ length: count }, (_, i) => {
    const dropped = i + 1 < count ? BigInt(rest.toString(2).length - bits) : 0n;
    const part = (rest >> dropped) << dropped;
    rest -= part;
    return Number(part) / 2 ** Number(FRACTION_BITS);
  });
}
