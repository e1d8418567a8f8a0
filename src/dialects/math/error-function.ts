// The error function, which JavaScript lacks, to about 13 digits.

/** Below this, the series converges quickly; above it, the continued fraction does. */
const CROSSOVER = 2;
const TERMS = 80;

function gaussian(x: number): number {
  return Math.exp(-x * x) / Math.sqrt(Math.PI);
}

/** The error function. */
export function erf(x: number): number {
  if (Math.abs(x) >= CROSSOVER) return Math.sign(x) * (1 - erfc(Math.abs(x)));
  let series = 1;
  for (let n = TERMS; n > 0; n--) series = 1 + (series * 2 * x * x) / (2 * n + 1);
  return 2 * x * gaussian(x) * series;
}

/** One minus the error function, without losing the digits of a small result. */
export function erfc(x: number): number {
  if (x < CROSSOVER) return 1 - erf(x);
  let fraction = x;
  for (let n = TERMS; n > 0; n--) fraction = x + n / 2 / fraction;
  return gaussian(x) / fraction;
}
