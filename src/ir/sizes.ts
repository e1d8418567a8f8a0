// Arithmetic on counts, sizes and alignments.

/** The sum of some numbers; 0 for none. */
export function sumOf(numbers: readonly number[]): number {
  return numbers.reduce((sum, number) => sum + number, 0);
}

/** The product of some numbers; 1 for none. */
export function productOf(numbers: readonly number[]): number {
  return numbers.reduce((product, number) => product * number, 1);
}

/** Whether `number` is 1, 2, 4 and so on. */
export function isPowerOfTwo(number: number): boolean {
  return number >= 1 && 2 ** Math.round(Math.log2(number)) === number;
}

/** The least power of two that is not below `number`. */
export function powerOfTwoCeiling(number: number): number {
  return 2 ** Math.ceil(Math.log2(Math.max(number, 1)));
}
