// Random nets as text: linalg on tensors, with odd sizes, both image layouts, and weights that are constants or arguments.
import { randomIntegers } from "./random-nests.ts";

const product = (shape) => shape.reduce((a, b) => a * b, 1);
const range = (length) => Array.from({ length }, (_, i) => i);

class NetWriter {
  lines = [];
  parameters = [];
  earlier = [];

  constructor(seed) {
    this.random = randomIntegers(seed);
    this.element = this.pick(["f32", "f32", "f32", "f64"]);
    this.Floats = this.element === "f32" ? Float32Array : Float64Array;
  }

  pick = (choices) => choices[this.random(choices.length)];
  type = (shape) => `tensor<${[...shape, this.element].join("x")}>`;
  typed = (values) => `${values.map((v) => v.name).join(", ")} : ${values.map((v) => this.type(v.shape)).join(", ")}`;
  numbers = (shape, low, high) =>
    this.Floats.from(range(product(shape)), () => low + ((high - low) * this.random(999)) / 999);
  scalar = (text) => this.define([], `arith.constant ${text} : ${this.element}`).name;
  empty = (shape) => this.define(shape, `tensor.empty() : ${this.type(shape)}`);
  named = (op, inputs, out, rest = `-> ${this.type(out.shape)}`) =>
    this.define(out.shape, `linalg.${op} ins(${this.typed(inputs)}) outs(${this.typed([out])}) ${rest}`);

  define(shape, text) {
    const name = `%v${this.lines.length}`;
    this.lines.push(`${name} = ${text}`);
    return { name, shape };
  }

  parameter(shape, low = -1, high = 1) {
    const name = `%p${this.parameters.length}`;
    this.parameters.push({ name, shape, data: this.numbers(shape, low, high) });
    return { name, shape };
  }

  weights(shape, low, high) {
    if (this.random(4) === 0) return this.parameter(shape, low, high);
    const hex = Buffer.from(this.numbers(shape, low, high).buffer).toString("hex");
    return this.define(shape, `arith.constant dense<"0x${hex}"> : ${this.type(shape)}`);
  }

  filled(shape, number) {
    const operands = `ins(${this.scalar(number)} : ${this.element}) outs(${this.typed([this.empty(shape)])})`;
    return this.define(shape, `linalg.fill ${operands} -> ${this.type(shape)}`);
  }

  /** Each operand is a value and the loops that index it; the last is the output. */
  generic(rank, operands, body) {
    const maps = operands.map(
      ([, dims]) => `affine_map<(${range(rank).map((d) => `d${d}`)}) -> (${dims.map((d) => `d${d}`)})>`,
    );
    const [out, kept] = operands.at(-1);
    const iterators = range(rank).map((d) => (kept.includes(d) ? '"parallel"' : '"reduction"'));
    const region = `{ ^bb0(${operands.map((_, i) => `%x${i}: ${this.element}`)}):
      ${[...body, "linalg.yield %y"].map((line) => `${line} : ${this.element}`).join("\n")} } -> ${this.type(out.shape)}`;
    const inputs = operands.slice(0, -1).map(([value]) => value);
    return this.named(`generic {indexing_maps = [${maps}], iterator_types = [${iterators}]}`, inputs, out, region);
  }

  map(x, others, ...body) {
    const all = range(x.shape.length);
    return this.generic(all.length, [[x, all], ...others, [this.empty(x.shape), all]], body);
  }

  /** What a contraction starts from: zeros, or a bias along `dim`. */
  start(shape, dim) {
    if (this.random(4)) return this.filled(shape, "0.0");
    const operands = [
      [this.weights([shape[dim]], -1, 1), [dim]],
      [this.empty(shape), range(shape.length)],
    ];
    return this.generic(shape.length, operands, ["%y = arith.negf %x0"]);
  }

  transpose(x, order) {
    return this.named("transpose", [x], this.empty(order.map((d) => x.shape[d])), `permutation = [${order}]`);
  }

  pad(x, edges) {
    const shape = x.shape.map((size, d) => size + 2 * edges[d]);
    const region = `{ ^bb0(${shape.map((_, d) => `%i${d}: index`)}): tensor.yield ${this.scalar("0.25")} : ${this.element} }`;
    return this.define(
      shape,
      `tensor.pad ${x.name} low[${edges}] high[${edges}] ${region} : ${this.type(x.shape)} to ${this.type(shape)}`,
    );
  }

  window(x) {
    const isLast = this.isChannelsLast;
    const image = (n, c, h, w) => (isLast ? [n, h, w, c] : [n, c, h, w]);
    const [n, c, h, w] = (isLast ? [0, 3, 1, 2] : [0, 1, 2, 3]).map((d) => x.shape[d]);
    const [size, stride, dilation] = [this.pick([1, 2, 3, 3]), this.pick([1, 1, 1, 2]), this.pick([1, 1, 1, 2])];
    const reach = dilation * (size - 1);
    const edge = reach >= Math.min(h, w) || this.random(3) ? Math.ceil(reach / 2) : 0;
    const padded = edge ? this.pad(x, image(0, 0, edge, edge)) : x;
    const shapeFor = (channels) =>
      image(n, channels, ...[h, w].map((extent) => Math.floor((extent + 2 * edge - reach - 1) / stride) + 1));
    const run = (op, filter, out) =>
      this.named(
        `${op} {dilations = dense<${dilation}> : vector<2xi64>, strides = dense<${stride}> : vector<2xi64>}`,
        [padded, filter],
        out,
      );
    const channel = isLast ? 3 : 1;
    const kind = this.random(5);
    if (kind === 0)
      return run(
        `pooling_${isLast ? "nhwc" : "nchw"}_${this.pick(["max", "sum"])}`,
        this.empty([size, size]),
        this.filled(shapeFor(c), "-1.0"),
      );
    if (kind === 1) {
      const filter = this.weights(isLast ? [size, size, c] : [c, size, size], -0.5, 0.5);
      return run(
        isLast ? "depthwise_conv_2d_nhwc_hwc" : "depthwise_conv_2d_nchw_chw",
        filter,
        this.start(shapeFor(c), channel),
      );
    }
    const f = this.pick([c, c, 3, 8, 17, 32, 41]);
    const [op, shape] = isLast
      ? this.pick([
          ["nhwc_hwcf", [size, size, c, f]],
          ["nhwc_fhwc", [f, size, size, c]],
        ])
      : ["nchw_fchw", [f, c, size, size]];
    const bound = 1.5 / Math.sqrt(c * size * size);
    return run(`conv_2d_${op}`, this.weights(shape, -bound, bound), this.start(shapeFor(f), channel));
  }

  linear(x) {
    const [rows, depth] = x.shape;
    const [width, bound] = [this.pick([depth, depth, 1, 10, 24, 67, 130]), 1.5 / Math.sqrt(depth)];
    const weights = this.random(2)
      ? this.weights([depth, width], -bound, bound)
      : this.transpose(this.weights([width, depth], -bound, bound), [1, 0]);
    return this.named("matmul", [x, weights], this.start([rows, width], 1));
  }

  normalize(x) {
    const dim = x.shape.length === 4 && !this.isChannelsLast ? 1 : x.shape.length - 1;
    const parts = range(4).map(() => [this.weights([x.shape[dim]], 0.5, 1.5), [dim]]);
    return this.map(
      x,
      parts,
      "%r = math.rsqrt %x1",
      "%d = arith.subf %x0, %x2",
      "%n = arith.mulf %d, %r",
      "%s = arith.divf %n, %x3",
      "%y = arith.addf %x4, %s",
    );
  }

  /** Subtracts from each line its mean or its largest element. */
  centre(x) {
    const rank = x.shape.length;
    const kept = range(rank).toSpliced(this.random(3) ? rank - 1 : this.random(rank), 1);
    const [op, share] = this.pick([
      ["maximumf", 1],
      ["addf", product(kept.map((d) => x.shape[d])) / product(x.shape)],
    ]);
    const totals = this.generic(
      rank,
      [
        [x, range(rank)],
        [
          this.filled(
            kept.map((d) => x.shape[d]),
            "0.0",
          ),
          kept,
        ],
      ],
      [`%y = arith.${op} %x0, %x1`],
    );
    return this.map(
      x,
      [[totals, kept]],
      `%m = arith.mulf %x1, ${this.scalar(share.toExponential(6))}`,
      "%y = arith.subf %x0, %m",
    );
  }

  layer(x) {
    const isImage = x.shape.length === 4;
    const twin = this.earlier.find((other) => other !== x && String(other.shape) === String(x.shape));
    switch (this.random(12)) {
      case 0:
      case 1:
        return this.normalize(x);
      case 2:
        return this.map(x, [], `%y = arith.maximumf %x0, ${this.scalar("0.0")}`);
      case 3:
        return this.centre(x);
      case 4:
        return this.map(x, [[twin ?? x, range(x.shape.length)]], "%y = arith.addf %x0, %x1");
      case 5:
        if (!isImage) return this.transpose(x, [1, 0]);
        this.isChannelsLast = !this.isChannelsLast;
        return this.transpose(x, this.isChannelsLast ? [0, 2, 3, 1] : [0, 3, 1, 2]);
      case 6: {
        const shape = x.shape.with(1, 2 * x.shape[1]);
        if (shape[1] > 70) return this.named("softmax dimension(1)", [x], this.empty(x.shape));
        const pieces = this.typed([twin ?? this.normalize(x), x]).replace(" : ", " : (");
        return this.define(shape, `tensor.concat dim(1) ${pieces}) -> ${this.type(shape)}`);
      }
      case 7: {
        if (!isImage) return this.named("softmax dimension(1)", [x], this.empty(x.shape));
        const shape = [product(x.shape.slice(0, 2)), product(x.shape.slice(2))];
        return this.define(
          shape,
          `tensor.collapse_shape ${x.name} [[0, 1], [2, 3]] : ${this.type(x.shape)} into ${this.type(shape)}`,
        );
      }
      default:
        return isImage ? this.window(x) : this.linear(x);
    }
  }
}

/** The function `@netSEED`, which gives its last value and one from the middle, and arguments for it. */
export function randomNet(seed) {
  const writer = new NetWriter(seed);
  const sizes = (...lists) => lists.map(writer.pick);
  writer.isChannelsLast = seed % 2 === 0;
  const [n, c, h, w] = sizes([1, 1, 2], [1, 3, 16, 19], [5, 7, 12], [7, 9, 17]);
  const image = writer.isChannelsLast ? [n, h, w, c] : [n, c, h, w];
  let x = writer.parameter(seed % 3 ? image : sizes([1, 5, 13, 50], [8, 33, 100]));
  for (let layers = 4 + writer.random(5); layers > 0; layers--) {
    x = writer.layer(x);
    writer.earlier.unshift(x);
  }
  const results = [x, writer.pick(writer.earlier)];
  const { parameters, lines } = writer;
  const text = `func.func @net${seed}(${parameters.map((p) => writer.typed([p]))}) -> (${results.map((r) => writer.type(r.shape))}) {
    ${lines.join("\n    ")}
    return ${writer.typed(results)}
  }`;
  return { name: `net${seed}`, text, arguments: parameters.map(({ data }) => data) };
}
