// Evaluates a few ops on many inputs in two ways: by folding, and as native code. All numbers travel as their bits.
import assert from "node:assert/strict";
import { constant } from "../../../../src/dialects/arith/index.ts";
import { Context, compile, parseModule, standardDialects } from "../../../../src/index.ts";
import {
  Block,
  Builder,
  constantInteger,
  FLOAT_FORMATS,
  InsertionPoint,
  IRMapping,
  isFloatName,
  type Value,
} from "../../../../src/ir/index.ts";

export interface Kernel {
  /** The types of `%a` and `%b`. */
  readonly inputs: readonly string[];
  /** The type of `%r`. */
  readonly output: string;
  readonly body: string;
  readonly samples: readonly (readonly bigint[])[];
  /** Gives nothing where the result is undefined. Such samples are never run, and must not fold. */
  expected(...inputs: bigint[]): bigint | undefined;
}

function widthOf(type: string): number {
  return isFloatName(type) ? FLOAT_FORMATS[type].width : Number(type.slice(1));
}

/** Wraps a kernel so that it takes `%in0` and `%in1`, and gives `%out`, all `i256`. */
function onBits({ inputs, output, body }: Kernel): string {
  const read = (type: string, i: number): string => `
    %narrow${i} = arith.trunci %in${i} : i256 to i${widthOf(type)}
    %${"ab"[i]} = arith.bitcast %narrow${i} : i${widthOf(type)} to ${type}`;
  return `${inputs.map(read).join("")}
    ${body}
    %bits = arith.bitcast %r : ${output} to i${widthOf(output)}
    %out = arith.extui %bits : i${widthOf(output)} to i256`;
}

function check(kernel: Kernel, sample: readonly bigint[], actual: bigint | undefined): void {
  const { output, body, expected } = kernel;
  const spell = (bits: bigint | undefined): string | undefined => {
    const wrapped = bits === undefined ? bits : BigInt.asUintN(widthOf(output), bits);
    const isNotNumber =
      isFloatName(output) && wrapped !== undefined && FLOAT_FORMATS[output].magnitude(wrapped) === "nan";
    return isNotNumber ? "NaN" : wrapped?.toString(16);
  };
  const [got, wanted] = [spell(actual), spell(expected(...sample))];
  if (got !== wanted) assert.fail(`${body} on ${sample.map((bits) => bits.toString(16))} gave ${got}, not ${wanted}`);
}

/** What each sample folds to: a constant, or nothing. */
export function fold(kernel: Kernel): (bigint | undefined)[] {
  const context = new Context({ dialects: standardDialects });
  const text = `func.func @f(%in0: i256, %in1: i256) -> i256 { ${onBits(kernel)} \n return %out : i256 }`;
  const body = parseModule(context, text).regions[0].entry.ops[0].regions[0].entry;
  const steps = body.ops.slice(0, -1);
  return kernel.samples.map((sample) => {
    const builder = new Builder(context, InsertionPoint.atEnd(new Block()));
    const mapping = new IRMapping();
    for (const [i, bits] of sample.entries())
      mapping.map(body.arguments[i], constant(builder, body.arguments[i].type, bits));
    let results: readonly Value[] = [];
    for (const step of steps) {
      results = builder.insertFolded(mapping.cloneOp(step));
      for (const [i, result] of results.entries()) mapping.map(step.results[i], result);
    }
    return constantInteger(results[0]);
  });
}

export function checkFolds(kernels: readonly Kernel[]): void {
  for (const kernel of kernels) for (const [i, bits] of fold(kernel).entries()) check(kernel, kernel.samples[i], bits);
}

const WORDS = [0n, 64n, 128n, 192n];

export async function checkNativeCode(kernels: readonly Kernel[]): Promise<void> {
  const load = (_: string, i: number): string => `
    %words${i} = vector.load %buffer${i}[%i] : memref<?xi64>, vector<4xi64>
    %whole${i} = vector.bitcast %words${i} : vector<4xi64> to vector<1xi256>
    %in${i} = vector.extract %whole${i}[0] : i256 from vector<1xi256>`;
  const functions = kernels.map(
    (kernel, i) => `
    func.func @f${i}(%buffer0: memref<?xi64>, %buffer1: memref<?xi64>, %results: memref<?xi64>) {
      %zero = arith.constant 0 : index
      %four = arith.constant 4 : index
      %size = memref.dim %results, %zero : memref<?xi64>
      scf.for %i = %zero to %size step %four {
        ${kernel.inputs.map(load).join("")} ${onBits(kernel)}
        %whole = vector.broadcast %out : i256 to vector<1xi256>
        %words = vector.bitcast %whole : vector<1xi256> to vector<4xi64>
        vector.store %words, %results[%i] : memref<?xi64>, vector<4xi64>
      }
      return
    }`,
  );
  const compiled = await compile(functions.join("\n"), { optLevel: 0 });
  for (const [i, kernel] of kernels.entries()) {
    const samples = kernel.samples.filter((sample) => kernel.expected(...sample) !== undefined);
    const pack = (operand: number): BigInt64Array =>
      BigInt64Array.from(samples.flatMap((sample) => WORDS.map((shift) => (sample[operand] ?? 0n) >> shift)));
    const results = new BigInt64Array(4 * samples.length);
    compiled.functions[`f${i}`](pack(0), pack(1), results);
    for (const [j, sample] of samples.entries())
      check(
        kernel,
        sample,
        WORDS.reduce((bits, shift, k) => bits | (BigInt.asUintN(64, results[4 * j + k]) << shift), 0n),
      );
  }
  compiled.dispose();
}
