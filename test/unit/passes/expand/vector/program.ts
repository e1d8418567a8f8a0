// Builds a random MLIR program together with the output that it must print.

/** A vector, scalar or memref of i32 in the program, with its elements in row-major order. */
export interface Known {
  name: string;
  type: string;
  shape: number[];
  data: number[];
}

export const size = (shape: number[]) => shape.reduce((a, b) => a * b, 1);
export const range = (length: number) => [...Array(length).keys()];
export const positions = (shape: number[]): number[][] =>
  shape.reduce<number[][]>((all, extent) => all.flatMap((p) => range(extent).map((i) => [...p, i])), [[]]);
export const flat = (shape: number[], p: number[]) => p.reduce((sum, i, dim) => sum * shape[dim] + i, 0);
export const at = ({ shape, data }: Known, p: number[]) => data[flat(shape, p)];
export const vectorType = (shape: number[], element = "i32") => `vector<${[...shape, element].join("x")}>`;
export const valueType = (shape: number[]) => (shape.length > 0 ? vectorType(shape) : "i32");

function nested(shape: number[], data: unknown[], open: string, close: string): string {
  if (shape.length === 0) return String(data[0]);
  const step = size(shape.slice(1));
  const parts = range(shape[0]).map((i) => nested(shape.slice(1), data.slice(i * step, (i + 1) * step), open, close));
  return open + parts.join(", ") + close;
}

export class Program {
  readonly lines: string[] = [];
  readonly expected: string[] = [];

  constructor(private seed: number) {}

  /** An integer from `low` to `high`, both included. */
  int(low: number, high: number) {
    this.seed = (Math.imul(this.seed, 1664525) + 1013904223) >>> 0;
    return low + Math.floor((this.seed / 2 ** 32) * (high - low + 1));
  }

  pick<T>(choices: T[]) {
    return choices[this.int(0, choices.length - 1)];
  }

  shuffled<T>(items: T[]) {
    const rest = [...items];
    return items.map(() => rest.splice(this.int(0, rest.length - 1), 1)[0]);
  }

  shape(minRank: number, maxRank = 3) {
    return range(this.int(minRank, maxRank)).map(() => this.int(1, 4));
  }

  /** Adds an op with one result, and gives the result's name. */
  value(op: string) {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${op}`);
    return name;
  }

  /** The value again, through memory, where no fold can see it. */
  private hide(name: string, type: string) {
    const cell = this.value(`memref.alloca() : memref<${type}>`);
    this.lines.push(`memref.store ${name}, ${cell}[] : memref<${type}>`);
    return this.value(`memref.load ${cell}[] : memref<${type}>`);
  }

  index(value: number) {
    const constant = this.value(`arith.constant ${value} : index`);
    return this.int(0, 2) === 0 ? constant : this.hide(constant, "index");
  }

  vector(shape: number[], low = -9, high = 9, element = "i32"): Known {
    const data = positions(shape).map(() => this.int(low, high));
    const type = vectorType(shape, element);
    const constant = this.value(`arith.constant dense<${nested(shape, data, "[", "]")}> : ${type}`);
    return { name: this.int(0, 3) === 0 ? constant : this.hide(constant, type), type, shape, data };
  }

  mask(shape: number[]) {
    return this.vector(shape, 0, 1, "i1");
  }

  vectorOrScalar(shape: number[]): Known {
    if (shape.length > 0) return this.vector(shape);
    const data = [this.int(-9, 9)];
    return { name: this.value(`arith.constant ${data} : i32`), type: "i32", shape, data };
  }

  /** Prints a value, whose elements `element` gives. */
  check(name: string, type: string, shape: number[], element: (p: number[], i: number) => number) {
    this.lines.push(`vector.print ${name} : ${type}`);
    const printed = shape.length === 0 && type.startsWith("vector") ? [1] : shape;
    this.expected.push(nested(printed, positions(shape).map(element), "( ", " )"));
  }

  /** Adds an op whose text ends in the type of its result, and checks the result. */
  checkOp(op: string, type: string, shape: number[], element: (p: number[], i: number) => number) {
    this.check(this.value(`${op} ${type}`), type, shape, element);
  }
}
