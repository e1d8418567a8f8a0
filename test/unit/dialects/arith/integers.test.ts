import { test } from "node:test";
import fc from "fast-check";
import { checkFolds, checkNativeCode, type Kernel } from "./kernels.ts";

/** An operand, read with and without a sign. */
type Operand = { s: bigint; u: bigint };
type Meaning = (a: Operand, b: Operand, width: bigint) => bigint | boolean | undefined;

const floor = (a: bigint, b: bigint) => (a - (((a % b) + b) % b)) / b;
const signedDivision =
  (divide: (a: bigint, b: bigint) => bigint): Meaning =>
  (a, b, width) =>
    b.s === 0n || (b.s === -1n && a.u === 1n << (width - 1n)) ? undefined : divide(a.s, b.s);
const ones = (bits: bigint) => BigInt([...bits.toString(2)].filter((digit) => digit === "1").length);

function power({ s: base }: Operand, { s: exponent }: Operand, width: bigint): bigint | undefined {
  if (exponent < 0n) return base === 0n ? undefined : (1n / base) ** (2n - (exponent & 1n));
  if (exponent === 0n) return 1n;
  const root = power({ s: base, u: 0n }, { s: exponent / 2n, u: 0n }, width) ?? 0n;
  return (root * root * base ** (exponent % 2n)) % (1n << width);
}

const BINARY: Record<string, Meaning> = {
  "arith.addi": (a, b) => a.u + b.u,
  "arith.subi": (a, b) => a.u - b.u,
  "arith.muli": (a, b) => a.u * b.u,
  "arith.divsi": signedDivision((a, b) => a / b),
  "arith.floordivsi": signedDivision(floor),
  "arith.ceildivsi": signedDivision((a, b) => -floor(a, -b)),
  "arith.divui": (a, b) => (b.u ? a.u / b.u : undefined),
  "arith.ceildivui": (a, b) => (b.u ? (a.u + b.u - 1n) / b.u : undefined),
  "arith.remui": (a, b) => (b.u ? a.u % b.u : undefined),
  "arith.remsi": signedDivision((a, b) => a % b),
  "arith.andi": (a, b) => a.u & b.u,
  "arith.ori": (a, b) => a.u | b.u,
  "arith.xori": (a, b) => a.u ^ b.u,
  "arith.shli": (a, b, width) => (b.u < width ? a.u << b.u : undefined),
  "arith.shrsi": (a, b, width) => (b.u < width ? a.s >> b.u : undefined),
  "arith.shrui": (a, b, width) => (b.u < width ? a.u >> b.u : undefined),
  "arith.maxsi": (a, b) => (a.s > b.s ? a : b).s,
  "arith.minsi": (a, b) => (a.s < b.s ? a : b).s,
  "arith.maxui": (a, b) => (a.u > b.u ? a : b).u,
  "arith.minui": (a, b) => (a.u < b.u ? a : b).u,
  "math.ipowi": power,
};

const UNARY: Record<string, Meaning> = {
  "math.absi": (a) => (a.s < 0n ? -a.s : a.s),
  "math.ctpop": (a) => ones(a.u),
  "math.cttz": (a, _, width) => (a.u ? ones(a.u ^ (a.u - 1n)) - 1n : width),
  "math.ctlz": (a, _, width) => (a.u ? width - BigInt(a.u.toString(2).length) : width),
};

const COMPARISONS: Record<string, Meaning> = {
  eq: (a, b) => a.u === b.u,
  ne: (a, b) => a.u !== b.u,
  slt: (a, b) => a.s < b.s,
  sle: (a, b) => a.s <= b.s,
  sgt: (a, b) => a.s > b.s,
  sge: (a, b) => a.s >= b.s,
  ult: (a, b) => a.u < b.u,
  ule: (a, b) => a.u <= b.u,
  ugt: (a, b) => a.u > b.u,
  uge: (a, b) => a.u >= b.u,
};

function kernelOf(width: number): (body: string, meaning: Meaning, output?: string) => Kernel {
  const type = `i${width}`;
  const half = 1n << BigInt(width - 1);
  const edges = [0n, 1n, 2n, -1n, half - 1n, half, half + 1n].map((edge) => BigInt.asUintN(width, edge));
  const operand = fc.oneof(fc.bigInt(0n, 2n * half - 1n), fc.bigInt(0n, BigInt(width)));
  const samples = [
    ...edges.flatMap((a) => edges.map((b) => [a, b])),
    ...fc.sample(fc.tuple(operand, operand), { seed: width, numRuns: 20 }),
  ];
  const read = (u: bigint) => ({ u, s: BigInt.asIntN(width, u) });
  return (body, meaning, output = type) => ({
    inputs: [type, type],
    output,
    body: body.replaceAll("T", type),
    samples,
    expected(a, b) {
      const result = meaning(read(a), read(b), BigInt(width));
      return result === undefined ? undefined : BigInt(result);
    },
  });
}

function kernels(width: number): Kernel[] {
  const kernel = kernelOf(width);
  return [
    ...Object.entries(BINARY).map(([name, meaning]) => kernel(`%r = ${name} %a, %b : T`, meaning)),
    ...Object.entries(UNARY).map(([name, meaning]) => kernel(`%r = ${name} %a : T`, meaning)),
    ...Object.entries(COMPARISONS).map(([name, meaning]) =>
      kernel(`%r = arith.cmpi ${name}, %a, %b : T`, meaning, "i1"),
    ),
    kernel("%sum, %r = arith.addui_extended %a, %b : T, i1", (a, b, bits) => (a.u + b.u) >> bits, "i1"),
    kernel("%low, %r = arith.mulsi_extended %a, %b : T", (a, b, bits) => (a.s * b.s) >> bits),
    kernel("%low, %r = arith.mului_extended %a, %b : T", (a, b, bits) => (a.u * b.u) >> bits),
    kernel("%r = arith.extsi %a : T to i128", (a) => a.s, "i128"),
  ].map(allowingHarmlessRemainder);
}

/** The remainder of the least integer by -1 traps when it runs, but may fold to zero. */
function allowingHarmlessRemainder(kernel: Kernel): Kernel {
  if (!kernel.body.includes("remsi")) return kernel;
  return { ...kernel, samples: kernel.samples.filter(([a, b]) => b === 0n || kernel.expected(a, b) !== undefined) };
}

for (const width of [7, 64, 100]) {
  test(`ops on i${width} fold to what bigints give`, () => checkFolds(kernels(width)));
  test(`ops on i${width} run to what bigints give`, () => checkNativeCode(kernels(width)));
}

test("the index dialect's rounded divisions are right at the extremes", () => {
  const kernel = kernelOf(64);
  const division = (name: string, like: string) =>
    kernel(
      `%n = index.casts %a : T to index
       %m = index.casts %b : T to index
       %q = index.${name} %n, %m
       %r = index.casts %q : index to T`,
      BINARY[like],
    );
  return checkNativeCode([
    division("ceildivs", "arith.ceildivsi"),
    division("ceildivu", "arith.ceildivui"),
    division("floordivs", "arith.floordivsi"),
  ]);
});
