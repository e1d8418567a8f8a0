// A block of a random program. Each statement comes with what it means, on plain arrays.
import type { Program } from "./program.ts";

export type Env = Record<string, any>;
export type Run = (env: Env) => void;
export type Tensor = { name: string; size: number };

export const SIZES = [2, 4, 4, 8];
export const typeOf = ({ size }: { size: number }) => `tensor<${size}xi32>`;
export const names = (list: Tensor[]) => list.map(({ name }) => name).join(", ");
export const types = (list: { size: number }[]) => list.map(typeOf).join(", ");
export const typed = (list: Tensor[]) => `${names(list)} : ${types(list)}`;
export const declared = (list: Tensor[]) => list.map((each) => `${each.name}: ${typeOf(each)}`).join(", ");
export const assigned = (to: Tensor[], from: Tensor[]) =>
  to.map(({ name }, i) => `${name} = ${from[i].name}`).join(", ");
export const get = (env: Env, list: Tensor[]) => list.map(({ name }) => env[name]);
export const set = (env: Env, list: Tensor[], values: number[][]) => list.map(({ name }, i) => (env[name] = values[i]));
export const mix = (a: number, b: number) => (Math.imul(a, 3) + b) | 0;
export const MIX = (a: string, b: string, to: string) =>
  `${to}m = arith.muli ${a}, %three : i32\n${to} = arith.addi ${to}m, ${b} : i32`;

export interface Callee {
  name: string;
  inputs: Tensor[];
  results: Tensor[];
  call(depth: number, inputs: number[][]): number[][];
}

/** One block, as it is being written. */
export class Body {
  text = "";
  private runs: Run[] = [];

  constructor(
    readonly program: Program,
    readonly live: Tensor[],
    readonly depth: number,
    /** The functions that may be called, and those that may be called only with a smaller depth. */
    readonly callees: Callee[],
    readonly recursive: Callee[],
  ) {}

  below = (limit: number) => this.program.below(limit);
  run: Run = (env) => this.runs.forEach((step) => void step(env));
  fresh = (size: number): Tensor => ({ name: this.program.name(), size });
  inner = (...extra: Tensor[]) =>
    new Body(this.program, [...this.live, ...extra], this.depth + 1, this.callees, this.recursive);

  add(text: string, run: Run, ...defined: Tensor[]): Tensor {
    this.text += `${text}\n`;
    this.runs.push(run);
    this.live.push(...defined);
    return defined[0];
  }

  define(size: number, text: string, value: (env: Env) => number[]): Tensor {
    const result = this.fresh(size);
    return this.add(`${result.name} = ${text}`, (env) => (env[result.name] = value(env)), result);
  }

  /** Mostly a recent tensor. Half of the time it is never picked again, so that writes in place are common. */
  pick(size = SIZES[this.below(4)]): Tensor {
    const fitting = this.live.filter((each) => each.size === size);
    const back = Math.min(this.below(fitting.length + 1), this.below(fitting.length + 1));
    const picked = fitting.at(-1 - back) ?? this.source(size);
    if (this.below(2)) this.live.splice(this.live.indexOf(picked), 1);
    return picked;
  }

  picks = (like: { size: number }[]) => like.map(({ size }) => this.pick(size));
  some = () => Array.from({ length: 1 + this.below(3) }, () => this.pick());

  /** A destination whose elements do not matter. */
  scratch(size: number): string {
    return this.below(2) ? this.pick(size).name : `%empty${size}`;
  }

  toss(): string {
    const name = this.program.name();
    this.add(`${name} = func.call @toss() : () -> index`, (env) => (env[name] = this.program.machine.toss()));
    return name;
  }

  coin(): string {
    const [toss, name] = [this.toss(), this.program.name()];
    this.add(`${name} = arith.cmpi ult, ${toss}, %c2 : index`, (env) => (env[name] = env[toss] < 2));
    return name;
  }

  scalar(): [string, number] {
    const [name, value] = [this.program.name(), this.below(100)];
    this.add(`${name} = arith.constant ${value} : i32`, () => {});
    return [name, value];
  }

  source(size: number): Tensor {
    const type = typeOf({ size });
    const elements = Array.from({ length: size }, () => this.below(100));
    if (this.below(3) === 0) return this.define(size, `arith.constant dense<[${elements}]> : ${type}`, () => elements);
    if (this.below(2)) {
      const scalars = elements.map(() => this.scalar());
      return this.define(size, `tensor.from_elements ${scalars.map(([name]) => name)} : ${type}`, () =>
        scalars.map(([, value]) => value),
      );
    }
    const [name, value] = this.scalar();
    return this.define(size, `linalg.fill ins(${name} : i32) outs(%empty${size} : ${type}) -> ${type}`, () =>
      elements.fill(value),
    );
  }

  /** `[offset] [size] [stride]`, and the indices that it takes. */
  slice(whole: number, size: number): [string, (env: Env) => number[]] {
    const stride = 2 * size <= whole && this.below(4) === 0 ? 2 : 1;
    const room = whole - (size - 1) * stride;
    const offset =
      room >= 4 && this.below(3) === 0 ? this.toss() : this.below(2) ? this.below(room) : this.below(2) * (room - 1);
    const start = (env: Env) => (typeof offset === "string" ? env[offset] : offset);
    return [
      `[${offset}] [${size}] [${stride}]`,
      (env) => Array.from({ length: size }, (_, i) => start(env) + i * stride),
    ];
  }

  extract(from: Tensor, size: number, [text, indices] = this.slice(from.size, size)): Tensor {
    const op = `tensor.extract_slice ${from.name}${text} : ${typeOf(from)} to ${typeOf({ size })}`;
    return this.define(size, op, (env) => indices(env).map((i) => env[from.name][i]));
  }

  insert(part: Tensor, into: Tensor, [text, indices] = this.slice(into.size, part.size)): Tensor {
    const op = `tensor.insert_slice ${part.name} into ${into.name}${text} : ${typeOf(part)} into ${typeOf(into)}`;
    return this.define(into.size, op, (env) =>
      env[into.name].map((old, i) => env[part.name][indices(env).indexOf(i)] ?? old),
    );
  }

  show(tensor: Tensor): void {
    const [name, vector] = [this.program.name(), `vector<${tensor.size}xi32>`];
    const read = `${name} = vector.transfer_read ${tensor.name}[%c0], %three {in_bounds = [true]} : ${typeOf(tensor)}, ${vector}`;
    this.add(`${read}\nvector.print ${name} : ${vector}`, (env) => this.program.machine.printed.push(env[tensor.name]));
  }
}
