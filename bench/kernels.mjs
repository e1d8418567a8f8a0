#!/usr/bin/env node
// Times the kernels as memref-run compiles them, and as MLIR 22's usual lowering and `mlir-runner -O3` do.
// Usage: kernels.mjs [--chart FILE.svg] [NAME...] [-- FLAGS FOR memref-run]
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { barChart } from "./chart.mjs";
import { LOWERING, ours, output } from "./upstream.mjs";

const { values: options, positionals } = parseArgs({ allowPositionals: true, options: { chart: { type: "string" } } });
const flags = positionals.filter((word) => word.startsWith("-"));
const names = positionals.filter((word) => !word.startsWith("-"));
const RUNS = 3;

/** Ops that allocate `%bufferN`, fill it with small numbers (ones on a diagonal), and later print a checksum of it. */
function buffer(type, position) {
  const [, dims, element] = /^memref<((?:\?x)+)(\w+)>$/.exec(type);
  const counters = Array.from({ length: dims.length / 2 }, (_, dim) => `d${dim}`);
  const name = `%buffer${position}`;
  const map = (results) => `affine_map<(${counters}) -> (${results})>`;
  const loops = (kind, ...maps) =>
    `linalg.generic {indexing_maps = [${maps}], iterator_types = [${counters.map(() => `"${kind}"`)}]}`;
  const pattern = `${counters.map((counter, dim) => `%${counter} = linalg.index ${dim} : index`).join("\n")}
    %mixed = affine.apply ${map(`(${counters.map((counter, dim) => `${counter} * ${2 * dim + 3}`).join(" + ")}) mod 11 + 1`)}(${counters.map((counter) => `%${counter}`)})
    %pattern = arith.index_cast %mixed : index to i32`;
  const toFloat = `%number = arith.sitofp %pattern : i32 to ${element}
    %small = arith.constant 1.0e-5 : ${element}
    %one = arith.constant 1.0 : ${element}
    %scaled = arith.mulf %number, %small : ${element}
    %isDiagonal = arith.cmpi eq, %d0, %${counters.at(-1)} : index
    %value = arith.select %isDiagonal, %one, %scaled : ${element}`;
  const widen = {
    i32: "arith.sitofp %x : i32 to f64",
    f32: "arith.extf %x : f32 to f64",
    f64: "arith.addf %x, %zero : f64",
  }[element];
  return {
    name,
    setUp: `${name} = memref.alloc(${counters.map(() => "%n")}) : ${type}
      ${loops("parallel", map(counters))} outs(${name} : ${type}) {
      ^bb0(%old: ${element}): ${pattern}
        ${element === "i32" ? "linalg.yield %pattern" : `${toFloat} linalg.yield %value`} : ${element}
      }`,
    check: `memref.store %zero, %total[] : memref<f64>
      ${loops("reduction", map(counters), map(""))} ins(${name} : ${type}) outs(%total : memref<f64>) {
      ^bb0(%x: ${element}, %sum: f64): ${pattern}
        %weight = arith.sitofp %pattern : i32 to f64
        %wide = ${widen}
        %term = arith.mulf %wide, %weight : f64
        %next = arith.addf %sum, %term : f64
        linalg.yield %next : f64
      }
      %sum${position} = memref.load %total[] : memref<f64>
      vector.print %sum${position} : f64`,
  };
}

/** The kernel with a `main` that prints its time and checksums. The size comes from a global, so no compiler knows it. */
function program(source) {
  const [, size, repeat = 1] = /SIZE: (\d+)(?: REPEAT: (\d+))?/.exec(source);
  const [, kernel, parameters] = /func\.func (@\w+)\((.*)\)/.exec(source);
  const types = parameters.match(/memref<.*?>/g);
  const buffers = types.map(buffer);
  // Inlined, the rounds of a kernel that gives the same each time would be merged into one.
  return `${source.replace(/^func\.func.*\)(?= \{$)/m, "$& attributes {no_inline}")}
    func.func private @rtclock() -> f64
    memref.global @size : memref<index> = dense<${size}>
    func.func @main() {
      %zero = arith.constant 0.0 : f64
      %total = memref.alloca() : memref<f64>
      %size = memref.get_global @size : memref<index>
      %n = memref.load %size[] : memref<index>
      ${buffers.map(({ setUp }) => setUp).join("\n")}
      %before = call @rtclock() : () -> f64
      affine.for %round = 0 to ${repeat} {
        func.call ${kernel}(${buffers.map(({ name }) => name)}) : (${types}) -> ()
      }
      %after = call @rtclock() : () -> f64
      %time = arith.subf %after, %before : f64
      vector.print %time : f64
      ${buffers.map(({ check }) => check).join("\n")}
      return
    }`;
}

const folder = new URL("kernels/", import.meta.url);
const library = `${output(["llvm-config-22", "--libdir"]).trim()}/libmlir_c_runner_utils.so`;
const speedUps = [];
for (const name of names.length > 0 ? names : readdirSync(folder).map((file) => file.replace(".mlir", ""))) {
  const text = program(readFileSync(new URL(`${name}.mlir`, folder), "utf8"));
  const lowered = output(
    ["mlir-opt-22", "--convert-linalg-to-loops", "--convert-vector-to-llvm", "--convert-math-to-llvm", ...LOWERING],
    text,
  );
  const sides = [
    [["mlir-runner-22", "-O3", "--entry-point-result=void", `--shared-libs=${library}`], lowered],
    [[...ours("run"), ...flags], text],
  ];
  const runs = Array.from({ length: RUNS }, () =>
    sides.map(([command, input]) => output(command, input).trim().split("\n").map(Number)),
  );
  const [theirs, mine] = sides.map((_, side) => Math.min(...runs.map((run) => run[side][0])));
  const agrees = runs.every(([a, b]) => a.every((sum, i) => i === 0 || Math.abs(sum - b[i]) <= 1e-4 * Math.abs(sum)));
  if (!agrees) process.exitCode = 1;
  speedUps.push([name, theirs / mine]);
  console.log(
    `${name.padEnd(20)} MLIR ${theirs.toFixed(4)} s   ours ${mine.toFixed(4)} s   ${(theirs / mine).toFixed(2)}x${agrees ? "" : "   RESULTS DIFFER"}`,
  );
}
console.log(
  `geometric mean ${(speedUps.reduce((product, [, ratio]) => product * ratio, 1) ** (1 / speedUps.length)).toFixed(2)}x`,
);
if (options.chart)
  writeFileSync(options.chart, barChart(`Speed-up over MLIR 22 at -O3 (memref-run ${flags.join(" ")})`, speedUps));
