import type { FloatFormat, Magnitude } from "../builtin/float-format.ts";

/** The number `digits * 10 ** exponent`, with no trailing zero in `digits`. */
interface Decimal {
  readonly digits: string;
  readonly exponent: number;
}

/** LLVM's estimate of log10(2). The estimate shows in the last digit of some spellings. */
const DIGITS_PER_BIT = 59 / 196;

/** Shortens a positive number to `precision` digits as LLVM does: cut to roughly that length, then round half up. */
function toDecimal({ significand, exponent }: Magnitude, precision: number): Decimal {
  while ((significand & 1n) === 0n) [significand, exponent] = [significand >> 1n, exponent + 1];
  const exact = exponent >= 0 ? significand << BigInt(exponent) : significand * 5n ** BigInt(-exponent);
  const spareBits = exact.toString(2).length - Math.ceil(precision / DIGITS_PER_BIT);
  const all = exact.toString();
  const cut = all.slice(0, all.length - Math.max(0, Math.floor((spareBits * 59) / 196)));
  const head = cut.slice(0, precision);
  const rounded = String(BigInt(head) + (cut.charAt(precision) >= "5" ? 1n : 0n));
  const digits = rounded.replace(/0+$/, "");
  return { digits, exponent: Math.min(exponent, 0) + all.length - head.length + rounded.length - digits.length };
}

function scientific({ digits, exponent }: Decimal, places: number, marker: string, exponentWidth: number): string {
  const power = exponent + digits.length - 1;
  const suffix = `${marker}${power < 0 ? "-" : "+"}${String(Math.abs(power)).padStart(exponentWidth, "0")}`;
  return `${digits[0]}.${digits.slice(1).padEnd(places, "0")}${suffix}`;
}

/** All the digits the format needs. A whole number has no such spelling, since it would read back as an integer. */
function spellInFull(magnitude: Magnitude, format: FloatFormat): string | undefined {
  const precision = 2 + Math.floor(format.precision * DIGITS_PER_BIT);
  const decimal = toDecimal(magnitude, precision);
  const { digits, exponent } = decimal;
  const point = digits.length + exponent;
  if (exponent >= 0) return exponent > 3 || point > precision ? scientific(decimal, 1, "E", 1) : undefined;
  if (point > 0) return `${digits.slice(0, point)}.${digits.slice(point)}`;
  return point < -2 ? scientific(decimal, 1, "E", 1) : `0.${"0".repeat(-point)}${digits}`;
}

/** Whether six digits name the same value. A wide format needs more than a JavaScript number to tell. */
function survives(decimal: Decimal, magnitude: Magnitude, format: FloatFormat): boolean {
  const bits = format.round(false, magnitude);
  if (format.width <= 64) return format.fromNumber(Number(`${decimal.digits}e${decimal.exponent}`)) === bits;
  const scale = 10n ** BigInt(Math.abs(decimal.exponent));
  const guard = decimal.exponent < 0 ? 4 * -decimal.exponent + 2 * format.precision : 0;
  const significand = guard ? (BigInt(decimal.digits) << BigInt(guard)) / scale : BigInt(decimal.digits) * scale;
  return format.round(false, { significand, exponent: -guard }) === bits;
}

/** Spells a float as MLIR does: `1.500000e+00` if that is exact enough, else in full, else as its bits. */
export function spellFloat(bits: bigint, format: FloatFormat): string {
  const magnitude = format.magnitude(bits);
  if (typeof magnitude !== "string") {
    const sign = format.isNegative(bits) ? "-" : "";
    if (magnitude.significand === 0n) return `${sign}0.000000e+00`;
    const short = toDecimal(magnitude, 6);
    const text = survives(short, magnitude, format) ? scientific(short, 6, "e", 2) : spellInFull(magnitude, format);
    if (text) return sign + text;
  }
  return `0x${bits.toString(16).toUpperCase()}`;
}
