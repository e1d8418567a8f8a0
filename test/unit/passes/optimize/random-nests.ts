// Random loop nests as text. Every subscript stays below `side(n, m)`, the extent of each dimension of each array.

export const side = (n, m) => 2 * Math.max(n, m) + 6;

/** A small, seeded generator of integers below a limit. */
export function randomIntegers(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b1) | 1;
  return (limit) => {
    state ^= state << 13;
    state ^= state >>> 17;
    state ^= state << 5;
    return (state >>> 1) % limit;
  };
}

const OPS = {
  i32: ["addi", "subi", "muli", "xori", "maxsi"],
  f32: ["addf", "subf", "mulf"],
  f64: ["addf", "subf", "mulf"],
  bf16: ["addf", "subf", "mulf"],
};

class NestWriter {
  lines = [];
  next = 0;

  constructor(seed) {
    this.seed = seed;
    this.random = randomIntegers(seed);
    this.element = this.pick(["i32", "i32", "i32", "f32", "f32", "f64", "f64", "bf16"]);
    this.isStrided = this.random(4) === 0;
    this.runsBackwards = seed % 3 === 0;
    const layout = (strides) => (this.isStrided ? `, strided<[${strides}], offset: ?>` : "");
    this.types = [
      `memref<${this.element}>`,
      `memref<?x${this.element}${layout("?")}>`,
      `memref<?x?x${this.element}${layout("?, ?")}>`,
    ];
  }

  pick(choices) {
    return choices[this.random(choices.length)];
  }

  define(text) {
    const name = `%v${this.next++}`;
    this.lines.push(`${name} = ${text}`);
    return name;
  }

  index(expression, counters) {
    const names = counters.map((counter) => counter.slice(1));
    return this.define(
      `affine.apply affine_map<(${[...names, "n", "m"]}) -> (${expression})>(${[...counters, "%n", "%m"]})`,
    );
  }

  subscript(counters, counter) {
    const [i, j] = [counter ?? this.pick(counters), this.pick(counters)].map((name) => name.slice(1));
    const usual = this.runsBackwards && this.random(3) === 0 ? `n + m + 3 - ${i}` : i;
    const unusual = [`${i} + 1`, `${i} + 2`, `${i} + ${j}`, `2 * ${i}`, "1", "n", `${i} floordiv 2`];
    return this.index(this.random(3) ? usual : this.pick(unusual), counters);
  }

  place(counters, arrays) {
    const name = this.pick(arrays);
    const rank = { s: 0, x: 1, y: 1 }[name] ?? 2;
    const first = this.random(counters.length);
    const chosen = [counters[first], counters[(first + 1 + this.random(2)) % counters.length]];
    return `%${name}[${chosen.slice(0, rank).map((counter) => this.subscript(counters, counter))}] : ${this.types[rank]}`;
  }

  combine(a, b, op = this.pick(OPS[this.element])) {
    return this.define(`arith.${op} ${a}, ${b} : ${this.element}`);
  }

  operand(counters, values) {
    const kind = this.random(12);
    if (kind === 0 && values.length > 0) return this.pick(values);
    if (kind !== 1)
      return this.define(
        `memref.load ${this.place(counters, this.random(6) ? ["A", "B", "B", "x"] : ["C", "y", "s"])}`,
      );
    const number = this.define(`arith.index_cast ${this.pick(counters)} : index to i32`);
    return this.element === "i32" ? number : this.define(`arith.sitofp ${number} : i32 to ${this.element}`);
  }

  /** The order of these updates shows in the result. */
  update(old, counters, values) {
    const [add, , multiply] = OPS[this.element];
    return this.combine(
      this.combine(old, "%factor", multiply),
      this.combine(this.operand(counters, values), this.operand(counters, values)),
      add,
    );
  }

  statement(counters, values) {
    const target = this.place(counters, this.random(6) ? ["C", "C", "y"] : ["A", "x", "s"]);
    const isConditional = this.random(12) === 0;
    if (isConditional) this.lines.push(`scf.if ${this.define(`arith.cmpi slt, ${this.pick(counters)}, %m : index`)} {`);
    const old = this.random(4) ? this.define(`memref.load ${target}`) : this.operand(counters, values);
    this.lines.push(`memref.store ${this.update(old, counters, values)}, ${target}`);
    if (isConditional) this.lines.push("}");
  }

  loop(outer, values, depth) {
    const counter = `%i${this.next++}`;
    const around = outer.length > 0 && this.random(4) === 0 ? this.pick(outer).slice(1) : undefined;
    const [low, high] = around
      ? this.pick([
          [around, "n"],
          [`${around} + 1`, "m"],
          ["0", around],
          ["0", `${around} + 1`],
        ])
      : [this.pick(["0", "0", "0", "1"]), this.pick(["n", "n", "m", "n - 1", "3"])];
    const range = `${counter} = ${this.index(low, outer)} to ${this.index(high, outer)} step ${this.random(10) ? "%c1" : "%c2"}`;
    const counters = [...outer, counter];
    if (outer.length > 0 && this.random(8) === 0) {
      const carried = `%c${this.next++}_`;
      const result = this.define(
        `scf.for ${range} iter_args(${carried} = ${this.operand(outer, values)}) -> ${this.element} {`,
      );
      this.lines.push(`scf.yield ${this.update(carried, counters, values)} : ${this.element}`, "}");
      this.lines.push(`memref.store ${result}, ${this.place(outer, ["C", "y"])}`);
      return;
    }
    this.lines.push(`scf.for ${range} {`);
    const visible = this.random(6) ? values : [...values, this.operand(counters, values)];
    if (depth > 1 && this.random(4) === 0) this.statement(counters, visible);
    for (let parts = this.random(5) ? 1 : 2; parts > 0; parts--) {
      if (depth > 1) this.loop(counters, visible, depth - 1);
      else this.statement(counters, visible);
    }
    if (depth > 1 && this.random(5) === 0) this.statement(counters, visible);
    this.lines.push("}");
  }
}

const AIMED = [
  /** A product of matrices, with its loops in any order and its operands any way round. */
  function contraction(writer) {
    const counters = ["%i", "%j", "%k"];
    const order = [0, 1, 2].map((n) => counters[(n + writer.seed) % 3]);
    const isTriangular = writer.random(4) === 0;
    for (const [depth, counter] of order.entries()) {
      const high = isTriangular && depth === 1 ? `${order[0].slice(1)} + 1` : writer.pick(["n", "m", "n floordiv 2"]);
      const bounds = [writer.pick(["0", "0", "1"]), high].map((bound) => writer.index(bound, order.slice(0, depth)));
      writer.lines.push(`scf.for ${counter} = ${bounds[0]} to ${bounds[1]} step %c1 {`);
    }
    const at = (name, pair) => `%${name}[${writer.random(3) ? pair : pair.toReversed()}] : ${writer.types[2]}`;
    const [add, , multiply] = OPS[writer.element];
    const target = at("C", ["%i", "%j"]);
    const [a, b, c] = [at("A", ["%i", "%k"]), at("B", ["%k", "%j"]), target].map((place) =>
      writer.define(`memref.load ${place}`),
    );
    writer.lines.push(`memref.store ${writer.combine(c, writer.combine(a, b, multiply), add)}, ${target}`, "}}}");
  },

  /** Sweeps that are repeated, each of which writes one array from the neighbours in another, or in itself. */
  function stencil(writer) {
    const isInPlace = writer.seed % 3 === 0;
    const counters = ["%i", "%j"].slice(isInPlace ? 0 : writer.random(2));
    const arrays = counters.length === 1 ? ["x", "y"] : ["A", "B", "C"];
    const [add, , multiply] = OPS[writer.element];
    writer.lines.push(
      `scf.for %t = %c1 to ${writer.index(counters.length === 1 ? "m" : "m floordiv 4", [])} step %c1 {`,
    );
    for (let sweep = 0; sweep < 2 + (writer.seed % 2); sweep++) {
      const [target, source] = [sweep, sweep + Number(!isInPlace)].map((n) => arrays[n % arrays.length]);
      const isEdge = counters.length === 2 && !isInPlace && sweep === 0 && writer.random(3) === 0;
      const loops = counters.slice(Number(isEdge));
      for (const counter of loops)
        writer.lines.push(
          `scf.for ${counter} = ${writer.pick(["%c1", "%c2"])} to ${writer.pick(["%n", "%n", "%m"])} step %c1 {`,
        );
      const at = (name, offsets) => {
        const subscript = (counter, d) => `${loops.includes(counter) ? counter.slice(1) : 1} + ${offsets[d]}`;
        return `%${name}[${counters.map((counter, d) => writer.index(subscript(counter, d), loops))}] : ${writer.types[counters.length]}`;
      };
      const near = () => counters.map(() => writer.random(4) - 1);
      const neighbours = isInPlace ? [[0, -1], [-1, 0], near()] : [near(), near(), near()];
      const terms = neighbours.map((offsets) => writer.define(`memref.load ${at(source, offsets)}`));
      let sum = terms.reduce((total, term) => writer.combine(total, term, add));
      // A long recurrence is worth a wavefront.
      for (let ops = isInPlace ? 9 : 4; ops > 0; ops--) sum = writer.combine(sum, "%factor", multiply);
      writer.lines.push(`memref.store ${sum}, ${at(target, [0, 0])}`, "}".repeat(loops.length));
    }
    writer.lines.push("}");
  },
];

/** The function `@nestSEED(n, m, A, B, C, x, y)`, over three matrices and two vectors. */
export function randomNest(seed) {
  const writer = new NestWriter(seed);
  const { element, isStrided, types } = writer;
  const aimed = AIMED.at(seed % 5);
  if (aimed) aimed(writer);
  else writer.loop([], [], writer.pick([1, 2, 2, 3, 3, 3]));
  const text = `func.func @nest${seed}(%n: index, %m: index, %A: ${types[2]}, %B: ${types[2]}, %C: ${types[2]}, %x: ${types[1]}, %y: ${types[1]}) -> ${element} {
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %factor = arith.constant ${element === "i32" ? 3 : 0.75} : ${element}
    %s = memref.alloca() : ${types[0]}
    memref.store %factor, %s[] : ${types[0]}
    ${writer.lines.join("\n    ")}
    ${seed % 2 ? `%last = memref.load %s[] : ${types[0]}\n    return %last` : "return %factor"} : ${element}
  }`;
  return { name: `nest${seed}`, text, element, isStrided };
}
