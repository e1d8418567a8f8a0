// Random programs that shuffle buffers through control flow and calls, run by an interpreter that watches each buffer.
import assert from "node:assert/strict";
import { test } from "node:test";
import {
  type Block,
  Context,
  type Operation,
  PassManager,
  parseModule,
  print,
  type Region,
  standardDialects,
  type Value,
} from "../../../../src/core.ts";
import * as arith from "../../../../src/dialects/arith/index.ts";
import { constantInteger, symbolNameOf } from "../../../../src/ir/index.ts";
import { bufferDeallocationPipeline } from "../../../../src/passes/tensors/deallocation/index.ts";

const T = "memref<4xf32>";
const TWO = `${T}, ${T}`;

function random(seed: number) {
  return (limit: number) => {
    seed = (Math.imul(seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((seed / 2 ** 32) * limit);
  };
}

function program(seed: number): string {
  const below = random(seed);
  let names = 0;
  /** Adds what it defines to `live`. */
  const block = (live: string[], depth: number, callees: number): string => {
    const pick = (from = live) => from[from.length - 1 - Math.min(below(from.length), below(from.length))];
    const body = (extra: string[], end: (passed: string) => string) => {
      const inner = [...live, ...extra];
      return `${block(inner, depth + 1, callees)}\n${end(`${pick(inner)}, ${pick(inner)} : ${TWO}`)}`;
    };
    const yielding = (...extra: string[]) => `{ ${body(extra, (passed) => `scf.yield ${passed}`)} }`;
    return Array.from({ length: below(5) }, () => {
      const n = `v${names++}`;
      const coin = (name = n) => `%${name}c = func.call @coin() : () -> i1\n`;
      const [a, b, p, q] = [..."abpq"].map((letter) => `%${n}${letter}`);
      const kinds = [
        () => `%${n} = memref.alloc() : ${T}`,
        () => `%${n} = memref.alloc() : ${T}`,
        () => `%${n} = memref.cast ${pick()} : ${T} to ${T}`,
        () => `${coin()}%${n} = arith.select %${n}c, ${pick()}, ${pick()} : ${T}`,
        () => `memref.copy ${pick()}, ${pick()} : ${T} to ${T}`,
        () => `%${n}:2 = func.call @f${below(callees)}(${pick()}, ${pick()}) : (${TWO}) -> (${TWO})`,
        () => `${coin()}%${n}:2 = scf.if %${n}c -> (${TWO}) ${yielding()} else ${yielding()}`,
        () => `%${n}t = func.call @trips() : () -> index
          %${n}:2 = scf.for %${n}i = %c0 to %${n}t step %c1 iter_args(${a} = ${pick()}, ${b} = ${pick()}) -> (${TWO}) ${yielding(a, b)}`,
        () => `%${n}:2 = scf.while (${a} = ${pick()}, ${b} = ${pick()}) : (${TWO}) -> (${TWO}) {
          ${body([a, b], (passed) => `${coin()}scf.condition(%${n}c) ${passed}`)}
          } do { ^b(${p}: ${T}, ${q}: ${T}): ${body([p, q], (passed) => `scf.yield ${passed}`)} }`,
        () => {
          const shared = [...live];
          const entry = block(shared, depth + 1, callees);
          const blocks = [0, 1, 2].map((i) => {
            const inner = [...shared, `${a}${i}`];
            const ops = block(inner, depth + 1, callees);
            const jump = () => `^b${below(3)}(${pick(inner)} : ${T})`;
            return `^b${i}(${a}${i}: ${T}): ${ops}\n${coin(`${n}k${i}`)}cf.cond_br %${n}k${i}c, ${jump()}, ^b${i + 1}(${pick(inner)} : ${T})`;
          });
          return `%${n}:2 = scf.execute_region -> (${TWO}) { ${entry}\ncf.br ^b0(${pick(shared)} : ${T})\n${blocks.join("\n")}
            ^b3(${b}: ${T}): scf.yield ${b}, ${pick(shared)} : ${TWO} }`;
        },
      ];
      const kind = below(depth < 2 ? kinds.length : 6);
      const text = kinds[kind]();
      live.push(...(kind < 4 ? [`%${n}`] : kind > 4 ? [`%${n}#0`, `%${n}#1`] : []));
      return text;
    }).join("\n");
  };
  const functions = [0, 1, 2].map((i) => {
    const live = ["%x", "%y"];
    const ops = block(live, 0, i + below(2) || 1);
    return `func.func ${i < 2 ? "private" : ""} @f${i}(%x: ${T}, %y: ${T}) -> (${TWO}) {
      %c0 = arith.constant 0 : index\n%c1 = arith.constant 1 : index
      ${ops}\nreturn ${live.at(-1)}, ${live[below(live.length)]} : ${TWO} }`;
  });
  return `func.func private @coin() -> i1\nfunc.func private @trips() -> index\n${functions.join("\n")}`;
}

class Endless extends Error {}

/** Runs @f2. Buffers, addresses and truth values are all numbers. */
function interpret(module: Operation, seed: number): void {
  const below = random(seed);
  const functions = new Map(module.regions[0].entry.ops.map((op) => [symbolNameOf(op), op.regions[0]]));
  const alive = new Set([1, 2]);
  let [buffers, fuel] = [2, 300];
  const use = (buffer: number) => (alive.has(buffer) ? buffer : assert.fail("used after it was freed"));
  const allocate = () => {
    alive.add(++buffers);
    return [buffers];
  };

  function run(region: Region, inputs: number[], values: Map<Value, number>): number[] {
    for (let block: Block | undefined = region.first; block; ) {
      if (fuel-- < 0) throw new Endless();
      for (const argument of block.arguments) values.set(argument, inputs[argument.index]);
      for (const op of block.ops) {
        const operands = op.operands.map((value) => values.get(value) ?? assert.fail("undefined value"));
        if (op.next) for (const [i, result] of step(op, operands, values).entries()) values.set(op.result(i), result);
        else if (op.successors.length === 0) return operands;
        else {
          const [first, second] = op.successors;
          block = second && !operands.shift() ? second : first;
          inputs =
            block === first && (!second || values.get(op.operand(0)))
              ? operands
              : operands.slice(first.arguments.length);
        }
      }
    }
    return [];
  }

  function step(op: Operation, x: number[], values: Map<Value, number>): number[] {
    const inside = (region: number, inputs: number[] = []) => run(op.regions[region], inputs, values);
    const meanings: Record<string, () => number[]> = {
      "arith.constant": () => [Math.abs(Number(constantInteger(op.result(0))))],
      "arith.andi": () => [x[0] & x[1]],
      "arith.ori": () => [x[0] | x[1]],
      "arith.cmpi": () => [Number((x[0] === x[1]) === (arith.CmpIOp.view(op).predicate === "eq"))],
      "arith.select": () => [use(x[0] ? x[1] : x[2])],
      "memref.alloc": allocate,
      "memref.cast": () => [use(x[0])],
      "memref.copy": () => x.map(use).slice(2),
      "memref.extract_aligned_pointer_as_index": () => x,
      "memref.dealloc": () => (x[0] > 2 && alive.delete(x[0]) ? [] : assert.fail("freed twice, or an argument")),
      "bufferization.clone": () => x.map(use).flatMap(allocate),
      "scf.if": () => inside(x[0] ? 0 : 1),
      "scf.execute_region": () => inside(0),
      "scf.for": () =>
        Array.from({ length: x[1] }).reduce<number[]>((carried) => inside(0, [0, ...carried]), x.slice(3)),
      "scf.while": () => {
        for (let carried = x; ; ) {
          const [again, ...passed] = inside(0, carried);
          if (!again) return passed;
          carried = inside(1, passed);
        }
      },
      "func.call": () => {
        const name = String(op.getAttribute("callee")).slice(1);
        if (name === "coin" || name === "trips") return [below(name === "coin" ? 2 : 3)];
        return run(functions.get(name) as Region, x.map(use), new Map()).map(use);
      },
    };
    return meanings[op.name]();
  }

  const results = run(functions.get("f2") as Region, [1, 2], new Map());
  assert.deepEqual(
    [...alive].sort(),
    [1, 2, ...results].sort(),
    "the caller owns each result, and nothing else is left",
  );
}

test("each buffer is freed once, after its last use, on every path", () => {
  let finished = 0;
  for (let seed = 1; seed <= Number(process.env.SEEDS ?? 60); seed++) {
    const module = parseModule(new Context({ dialects: standardDialects }), program(seed * 7919));
    new PassManager().add(bufferDeallocationPipeline()).run(module);
    for (let path = 1; path <= 6; path++) {
      try {
        interpret(module, seed * 104729 + path * 7919);
        finished++;
      } catch (error) {
        if (!(error instanceof Endless)) assert.fail(`seed ${seed}, path ${path}: ${error}\n${print(module)}`);
      }
    }
  }
  assert(finished > 100, `only ${finished} runs came to an end`);
});
