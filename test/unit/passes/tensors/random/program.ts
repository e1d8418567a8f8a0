// Random programs on small tensors that alias in every way, and what they must print.
import { Body, type Callee, declared, get, SIZES, set, typed, typeOf, types } from "./body.ts";
import { call, recurse } from "./control-flow.ts";
import { statement, update, write } from "./statements.ts";

/** What all functions of a program share as it runs. */
class Machine {
  coins = 0;
  printed: number[][] = [];
  /** A number below 4 that the compiler cannot foresee. */
  toss(): number {
    this.coins = (Math.imul(this.coins, 1664525) + 1013904223) | 0;
    return this.coins >>> 30;
  }
}

const PRELUDE = `
memref.global "private" @coins : memref<i32> = dense<0>
func.func private @toss() -> index attributes {no_inline} {
  %state = memref.get_global @coins : memref<i32>
  %old = memref.load %state[] : memref<i32>
  %a = arith.constant 1664525 : i32
  %c = arith.constant 1013904223 : i32
  %shift = arith.constant 30 : i32
  %product = arith.muli %old, %a : i32
  %new = arith.addi %product, %c : i32
  memref.store %new, %state[] : memref<i32>
  %top = arith.shrui %new, %shift : i32
  %result = arith.index_cast %top : i32 to index
  return %result : index
}`;

const CONSTANTS = `${[0, 1, 2, 3].map((n) => `%c${n} = arith.constant ${n} : index`).join("\n")}
%three = arith.constant 3 : i32`;

/** A few functions that call each other, and an entry. */
export class Program {
  text = "";
  readonly entry: Callee;
  readonly lendsArguments: boolean;
  private names = 0;
  private fuel = 0;

  constructor(
    private seed: number,
    readonly machine: Machine,
  ) {
    const prefix = `p${seed}_`;
    for (let i = 0; i < 3; i++) this.below(2);
    this.lendsArguments = this.below(2) === 0;
    const done: Callee[] = [];
    for (const count of [1, 1 + this.below(2), 1]) {
      const group = Array.from({ length: count }, (_, i) => this.signature(`${prefix}${done.length + i}`));
      const isRecursive = done.length === 1 && this.below(3) > 0;
      for (const callee of group) this.define(callee, [...done], isRecursive ? group : []);
      done.push(...group);
    }
    this.entry = { name: `${prefix}main`, inputs: [], results: [], call: () => [] };
    this.define(this.entry, done, []);
  }

  below(limit: number): number {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return Math.floor((this.seed / 2 ** 32) * limit);
  }

  name = () => `%v${this.names++}`;
  /** Whether the function that is being written may grow. */
  spend = () => this.fuel-- > 0;

  private signature(name: string): Callee {
    const inputs = Array.from({ length: 1 + this.below(3) }, (_, i) => ({
      name: this.name(),
      size: i && this.below(3) ? 4 : SIZES[this.below(4)],
    }));
    return { name, inputs, results: inputs.slice(0, 1 + this.below(inputs.length)), call: () => [] };
  }

  private define(callee: Callee, callees: Callee[], recursive: Callee[]): void {
    const { name, inputs, results } = callee;
    const body = new Body(this, [...inputs], 0, callees, recursive);
    this.fuel = inputs.length > 0 ? 8 : 40;
    if (inputs.length === 0) {
      for (const { inputs } of callees) body.show(write(body, call(body, body.picks(inputs))));
      for (let i = 0; i < 8; i++) statement(body);
      for (const tensor of body.live.slice(-4)) body.show(tensor);
    }
    const last = update(body, recursive.length > 0 ? recurse(body, update(body, inputs)) : inputs, results);
    const isPublic = this.below(4) === 0;
    const mark = () => (isPublic && this.lendsArguments && this.below(2) ? " {bufferization.writable = true}" : "");
    const parameters = ["%depth: index", ...inputs.map((input) => declared([input]) + mark())];
    this.text += `func.func ${isPublic ? "" : "private"} @${name}(${parameters.join(", ")}) -> (${types(results)}) attributes {no_inline} {
      ${CONSTANTS}\n${[2, 4, 8].map((size) => `%empty${size} = tensor.empty() : ${typeOf({ size })}`).join("\n")}
      %less = arith.subi %depth, %c1 : index\n%isDeep = arith.cmpi sgt, %depth, %c0 : index
      ${body.text} return ${last.length > 0 ? typed(last) : ""} }\n`;
    callee.call = (depth, values) => {
      const env = { depth };
      set(env, inputs, values);
      body.run(env);
      return get(env, last);
    };
  }
}

/** A module whose `main` runs one program for each seed, and the lines that it must print. */
export function randomModule(seeds: readonly number[]): { text: string; expected: string[] } {
  const machine = new Machine();
  const programs = seeds.map((seed) => new Program(seed, machine));
  for (const { entry } of programs) entry.call(0, []);
  const calls = programs.map(({ entry }) => `call @${entry.name}(%c0) : (index) -> ()`);
  const main = `func.func @main() {\n${CONSTANTS}\n${calls.join("\n")}\nreturn }`;
  return {
    text: [PRELUDE, ...programs.map(({ text }) => text), main].join("\n"),
    expected: machine.printed.map((elements) => `( ${elements.join(", ")} )`),
  };
}
