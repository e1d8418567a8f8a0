// Random ops that write to tensors and take views of them.
import { type Body, type Env, MIX, mix, SIZES, type Tensor, typed, typeOf } from "./body.ts";
import { blocks, branch, call, forall, loop, whileLoop } from "./control-flow.ts";

/** Some statements that mostly work on `start`, and tensors of those sizes to go on with. */
export function update(b: Body, start: Tensor[], like: { size: number }[] = start): Tensor[] {
  const changed = start.map((each) => (b.below(4) ? write(b, each) : each));
  for (let count = b.below(3); count > 0; count--) statement(b);
  return like.map(({ size }, i) => (changed[i]?.size === size && b.below(4) ? changed[i] : b.pick(size)));
}

/** An op whose result may take the place of `dest`. */
export function write(b: Body, dest: Tensor): Tensor {
  const [{ name, size }, type] = [dest, typeOf(dest)];
  const generic = (
    input: Tensor,
    isReversed: boolean,
    out: string,
    second: string,
    value: (env: Env, i: number) => number,
  ) => {
    const map = `affine_map<(i) -> (${isReversed ? `${size - 1} - i` : "i"})>`;
    const op = `linalg.generic {indexing_maps = [${map}, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
        ins(${typed([input])}) outs(${out} : ${type}) { ^bb0(%in: i32, %out: i32):
        ${second}\nlinalg.yield %r : i32 } -> ${type}`;
    return b.define(size, op, (env) =>
      env[input.name].map((_, i) => mix(env[input.name][isReversed ? size - 1 - i : i], value(env, i))),
    );
  };
  const kinds: (() => Tensor)[] = [
    () => {
      const [[scalar, value], at] = [b.scalar(), b.below(2)];
      return b.define(size, `tensor.insert ${scalar} into ${name}[%c${at}] : ${type}`, (env) =>
        env[name].with(at, value),
      );
    },
    () =>
      generic(b.below(3) ? b.pick(size) : dest, !b.below(3), name, MIX("%in", "%out", "%r"), (env, i) => env[name][i]),
    () => generic(b.below(2) ? b.pick(size) : dest, !b.below(3), name, MIX("%in", "%three", "%r"), () => 3),
    () => generic(dest, !b.below(3), b.scratch(size), MIX("%in", "%three", "%r"), () => 3),
    () => {
      const other = b.pick();
      const body = `%e = tensor.extract ${other.name}[%c0] : ${typeOf(other)}\n${MIX("%in", "%e", "%r")}`;
      return generic(dest, false, name, body, (env) => env[other.name][0]);
    },
    () => b.insert(b.pick(Math.min(size, SIZES[b.below(3)])), dest),
    () => {
      const slice = b.slice(size, Math.max(2, size / 2));
      const part = b.extract(dest, Math.max(2, size / 2), slice);
      b.live.pop();
      const written = write(b, part);
      if (b.below(2)) b.live.pop();
      if (b.below(3) === 0) statement(b);
      return b.insert(written, dest, b.below(5) ? slice : undefined);
    },
    () => {
      const [other, n] = [b.pick(2), b.program.name()];
      b.add(`${n} = vector.transfer_read ${other.name}[%c0], %three : tensor<2xi32>, vector<2xi32>`, () => {});
      return b.define(size, `vector.transfer_write ${n}, ${name}[%c0] : vector<2xi32>, ${type}`, (env) => [
        ...env[other.name],
        ...env[name].slice(2),
      ]);
    },
    () => {
      const other = b.pick(size);
      const op = `bufferization.materialize_in_destination ${other.name} in ${name} : (${type}, ${type}) -> ${type}`;
      return b.program.lendsArguments ? other : b.define(size, op, (env) => env[other.name]);
    },
  ];
  if (b.depth < 2 && b.program.spend()) {
    const flows = [branch, loop, loop, whileLoop, blocks, forall, call, call];
    if (b.below(3) === 0) return flows[b.below(flows.length)](b, [dest, ...b.some().slice(1)]);
  }
  return kinds[b.below(b.program.spend() ? kinds.length : 4)]();
}

export function view(b: Body, from: Tensor): Tensor {
  const [{ name, size }, type, n] = [from, typeOf(from), b.program.name()];
  const through = (other: string, there: string, back: string) => {
    b.add(`${n} = ${there} : ${type} ${there.includes("cast") ? "to" : "into"} ${other}`, () => {});
    return b.define(size, `${back} : ${other} ${back.includes("cast") ? "to" : "into"} ${type}`, (env) => env[name]);
  };
  const kinds = [
    () => b.extract(from, Math.min(size, SIZES[b.below(3)])),
    () => b.extract(from, 2),
    () => through(b.below(2) ? "tensor<?xi32>" : "tensor<*xi32>", `tensor.cast ${name}`, `tensor.cast ${n}`),
    () =>
      through(
        `tensor<2x${size / 2}xi32>`,
        `tensor.expand_shape ${name} [[0, 1]] output_shape [2, ${size / 2}]`,
        `tensor.collapse_shape ${n} [[0, 1]]`,
      ),
    () => {
      const [other, coin] = [b.pick(size), b.coin()];
      return b.define(
        size,
        `arith.select ${coin}, ${name}, ${other.name} : ${type}`,
        (env) => env[env[coin] ? name : other.name],
      );
    },
    () => {
      if (size === 8) return from;
      const other = b.below(2) ? b.pick(size) : write(b, b.pick(size));
      const op = `tensor.concat dim(0) ${name}, ${other.name} : (${type}, ${type}) -> ${typeOf({ size: 2 * size })}`;
      return b.define(2 * size, op, (env) => [...env[name], ...env[other.name]]);
    },
    () => {
      if (size === 8) return from;
      const op = `tensor.pad ${name} low[1] high[${size - 1}] { ^bb0(%i: index): tensor.yield %three : i32 } : ${type} to ${typeOf({ size: 2 * size })}`;
      return b.define(2 * size, op, (env) => [3, ...env[name], ...new Array(size - 1).fill(3)]);
    },
  ];
  return kinds[b.below(kinds.length)]();
}

export function statement(b: Body): void {
  const kind = b.below(6);
  if (kind === 0) b.show(b.pick());
  else if (kind < 3) view(b, b.pick());
  else write(b, b.pick());
}
