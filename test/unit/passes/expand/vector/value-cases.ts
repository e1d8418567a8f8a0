// What each op on vectors means, element by element.
import { at, flat, type Known, type Program, positions, range, size, valueType, vectorType } from "./program.ts";

const KINDS: Record<string, (a: number, b: number) => number> = {
  add: (a, b) => (a + b) | 0,
  mul: Math.imul,
  minsi: Math.min,
  maxsi: Math.max,
  minui: (a, b) => Math.min(a >>> 0, b >>> 0) | 0,
  maxui: (a, b) => Math.max(a >>> 0, b >>> 0) | 0,
  and: (a, b) => a & b,
  or: (a, b) => a | b,
  xor: (a, b) => a ^ b,
};

/** Checks an op that combines `term` into `acc` at each point of `bounds`, half of the time under a mask. */
function checkReduction(
  g: Program,
  op: (kind: string) => string,
  { bounds, kept, acc }: { bounds: number[]; kept: number[]; acc: Known },
  term: (p: number[]) => number,
) {
  const kind = g.pick(Object.keys(KINDS));
  const mask = g.int(0, 1) ? g.mask(bounds) : undefined;
  const sums = [...acc.data];
  for (const p of positions(bounds)) {
    const i = flat(
      acc.shape,
      kept.map((loop) => p[loop]),
    );
    if (!mask || at(mask, p)) sums[i] = KINDS[kind](sums[i], term(p));
  }
  const text = mask ? `vector.mask ${mask.name} { ${op(kind)} } : ${mask.type} -> ${acc.type}` : op(kind);
  g.check(g.value(text), acc.type, acc.shape, (_, i) => sums[i]);
}

function somePosition(g: Program, shape: number[]) {
  const position = shape.slice(0, g.int(0, shape.length)).map((extent) => g.int(0, extent - 1));
  return {
    position,
    text: position.map((i) => (g.int(0, 1) ? i : g.index(i))).join(", "),
    rest: shape.slice(position.length),
  };
}

export const valueCases: Record<string, (g: Program) => void> = {
  broadcast(g) {
    const shape = g.shape(0);
    const from = shape.slice(g.int(0, shape.length)).map((extent) => g.pick([1, extent]));
    const v = g.int(0, 1) ? g.vector(from) : g.vectorOrScalar(from);
    g.checkOp(`vector.broadcast ${v.name} : ${v.type} to`, vectorType(shape), shape, (p) =>
      at(
        v,
        from.map((extent, dim) => p[shape.length - from.length + dim] % extent),
      ),
    );
  },
  extract(g) {
    const v = g.vector(g.shape(0));
    const { position, text, rest } = somePosition(g, v.shape);
    g.check(
      g.value(`vector.extract ${v.name}[${text}] : ${valueType(rest)} from ${v.type}`),
      valueType(rest),
      rest,
      (p) => at(v, [...position, ...p]),
    );
  },
  insert(g) {
    const v = g.vector(g.shape(0));
    const { position, text, rest } = somePosition(g, v.shape);
    const part = g.vectorOrScalar(rest);
    g.checkOp(`vector.insert ${part.name}, ${v.name}[${text}] : ${part.type} into`, v.type, v.shape, (p) =>
      position.every((i, dim) => i === p[dim]) ? at(part, p.slice(position.length)) : at(v, p),
    );
  },
  elements(g) {
    const v = g.vector(g.shape(0));
    const order = g.shuffled(range(v.data.length));
    g.lines.push(`%e:${order.length} = vector.to_elements ${v.name} : ${v.type}`);
    g.checkOp(`vector.from_elements ${order.map((i) => `%e#${i}`)} :`, v.type, v.shape, (_, i) => v.data[order[i]]);
  },
  shape_cast(g) {
    const v = g.vector(g.shape(0));
    const shape = g.pick([g.shuffled([...v.shape, 1]), [size(v.shape)], v.shape.filter((extent) => extent > 1)]);
    g.checkOp(`vector.shape_cast ${v.name} : ${v.type} to`, vectorType(shape), shape, (_, i) => v.data[i]);
  },
  transpose(g) {
    const v = g.vector(g.shape(0, 4));
    const order = g.shuffled(range(v.shape.length));
    const shape = order.map((dim) => v.shape[dim]);
    g.checkOp(`vector.transpose ${v.name}, [${order}] : ${v.type} to`, vectorType(shape), shape, (p) =>
      at(
        v,
        p.map((_, dim) => p[order.indexOf(dim)]),
      ),
    );
  },
  shuffle(g) {
    const rest = g.shape(0, 2);
    const [a, b] = [g.vector([g.int(1, 4), ...rest]), g.vector([g.int(1, 4), ...rest])];
    const mask = range(g.int(1, 5)).map(() => g.int(0, a.shape[0] + b.shape[0] - 1));
    const shape = [mask.length, ...rest];
    g.check(
      g.value(`vector.shuffle ${a.name}, ${b.name} [${mask}] : ${a.type}, ${b.type}`),
      vectorType(shape),
      shape,
      ([i, ...p]) => (mask[i] < a.shape[0] ? at(a, [mask[i], ...p]) : at(b, [mask[i] - a.shape[0], ...p])),
    );
  },
  interleave(g) {
    const a = g.vector(g.shape(0));
    const b = g.vector(a.shape);
    const shape = [...a.shape.slice(0, -1), 2 * (a.shape.at(-1) ?? 1)];
    g.checkOp(
      `vector.interleave ${a.name}, ${b.name} : ${a.type} ->`,
      vectorType(shape),
      shape,
      (_, i) => [a, b][i % 2].data[i >> 1],
    );
  },
  deinterleave(g) {
    const shape = g.shape(1);
    const v = g.vector(shape.with(-1, 2 * shape[shape.length - 1]));
    g.lines.push(`%d:2 = vector.deinterleave ${v.name} : ${v.type} -> ${vectorType(shape)}`);
    for (const parity of [0, 1]) g.check(`%d#${parity}`, vectorType(shape), shape, (_, i) => v.data[2 * i + parity]);
  },
  extract_strided_slice(g) {
    const v = g.vector(g.shape(1));
    const offsets = v.shape.slice(0, g.int(1, v.shape.length)).map((extent) => g.int(0, extent - 1));
    const sizes = offsets.map((offset, dim) => g.int(1, v.shape[dim] - offset));
    const shape = v.shape.map((extent, dim) => sizes[dim] ?? extent);
    const slice = `{offsets = [${offsets}], sizes = [${sizes}], strides = [${sizes.map(() => 1)}]}`;
    g.checkOp(`vector.extract_strided_slice ${v.name} ${slice} : ${v.type} to`, vectorType(shape), shape, (p) =>
      at(
        v,
        p.map((i, dim) => i + (offsets[dim] ?? 0)),
      ),
    );
  },
  insert_strided_slice(g) {
    const v = g.vector(g.shape(1));
    const offsets = v.shape.map((extent) => g.int(0, extent - 1));
    const skipped = g.int(0, offsets.length - 1);
    const sizes = offsets.map((offset, dim) => (dim < skipped ? 1 : g.int(1, v.shape[dim] - offset)));
    const part = g.vector(sizes.slice(skipped));
    const slice = `{offsets = [${offsets}], strides = [${part.shape.map(() => 1)}]}`;
    g.checkOp(
      `vector.insert_strided_slice ${part.name}, ${v.name} ${slice} : ${part.type} into`,
      v.type,
      v.shape,
      (p) => {
        const q = p.map((i, dim) => i - offsets[dim]);
        return q.every((i, dim) => i >= 0 && i < sizes[dim]) ? at(part, q.slice(skipped)) : at(v, p);
      },
    );
  },
  create_mask(g) {
    const shape = g.shape(0);
    const bounds = (shape.length > 0 ? shape : [1]).map(() =>
      g.pick([g.int(-1, 5), g.int(1, 3), 2 ** 32, 1 - 2 ** 32]),
    );
    g.checkOp(`vector.create_mask ${bounds.map((bound) => g.index(bound))} :`, vectorType(shape, "i1"), shape, (p) =>
      Number(bounds.every((bound, dim) => (p[dim] ?? 0) < bound)),
    );
  },
  reduction(g) {
    const [v, acc] = [g.vector(g.shape(1, 1)), g.vectorOrScalar([])];
    const op = (kind: string) => `vector.reduction <${kind}>, ${v.name}, ${acc.name} : ${v.type} into i32`;
    checkReduction(g, op, { bounds: v.shape, kept: [], acc }, (p) => at(v, p));
  },
  multi_reduction(g) {
    const v = g.vector(g.shape(1, 4));
    const kept = range(v.shape.length).filter(() => g.int(0, 1));
    const reduced = g.shuffled(range(v.shape.length).filter((dim) => !kept.includes(dim)));
    const acc = g.vectorOrScalar(kept.map((dim) => v.shape[dim]));
    const op = (kind: string) =>
      `vector.multi_reduction <${kind}>, ${v.name}, ${acc.name} [${reduced}] : ${v.type} to ${acc.type}`;
    checkReduction(g, op, { bounds: v.shape, kept, acc }, (p) => at(v, p));
  },
  outerproduct(g) {
    const [a, b] = [g.vector(g.shape(1, 1)), g.vectorOrScalar(g.shape(0, 1))];
    const acc = g.vector([...a.shape, ...b.shape]);
    const op = (kind: string) =>
      `vector.outerproduct ${a.name}, ${b.name}, ${acc.name} {kind = #vector.kind<${kind}>} : ${a.type}, ${b.type}`;
    checkReduction(
      g,
      op,
      { bounds: acc.shape, kept: range(acc.shape.length), acc },
      ([i, ...p]) => a.data[i] * at(b, p),
    );
  },
  contract(g) {
    const roles = g.shuffled(["sum", ...range(g.int(0, 3)).map(() => g.pick(["sum", "batch", "left", "right"]))]);
    const bounds = roles.map(() => g.int(1, 3));
    const [left, right, kept] = ["right", "left", "sum"].map((absent) =>
      g.shuffled(range(roles.length).filter((loop) => roles[loop] !== absent)),
    );
    const [a, b, acc] = [left, right, kept].map((loops) => g.vectorOrScalar(loops.map((loop) => bounds[loop])));
    const dims = (loops: number[]) => `(${loops.map((loop) => `d${loop}`)})`;
    const maps = [left, right, kept].map((loops) => `affine_map<${dims(range(roles.length))} -> ${dims(loops)}>`);
    const iterators = roles.map((role) => (role === "sum" ? '"reduction"' : '"parallel"'));
    const op = (kind: string) =>
      `vector.contract {indexing_maps = [${maps}], iterator_types = [${iterators}], kind = #vector.kind<${kind}>}
         ${a.name}, ${b.name}, ${acc.name} : ${a.type}, ${b.type} into ${acc.type}`;
    checkReduction(
      g,
      op,
      { bounds, kept, acc },
      (p) =>
        at(
          a,
          left.map((loop) => p[loop]),
        ) *
        at(
          b,
          right.map((loop) => p[loop]),
        ),
    );
  },
  scan(g) {
    const v = g.vector(g.shape(1));
    const [dim, inclusive, kind] = [g.int(0, v.shape.length - 1), g.pick([true, false]), g.pick(Object.keys(KINDS))];
    const initial = g.vector(v.shape.toSpliced(dim, 1));
    g.lines.push(
      `%s:2 = vector.scan <${kind}>, ${v.name}, ${initial.name} {inclusive = ${inclusive}, reduction_dim = ${dim}} : ${v.type}, ${initial.type}`,
    );
    const running = (p: number[]) => {
      const earlier = range(p[dim]).map((i) => at(v, p.with(dim, i)));
      return [...earlier, inclusive ? at(v, p) : at(initial, p.toSpliced(dim, 1))].reduce((a, b) => KINDS[kind](a, b));
    };
    g.check("%s#0", v.type, v.shape, running);
    g.check("%s#1", initial.type, initial.shape, (p) => running(p.toSpliced(dim, 0, v.shape[dim] - 1)));
  },
};
