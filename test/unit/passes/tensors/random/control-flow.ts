// Random branches, loops and calls that pass tensors along.
import { assigned, type Body, declared, type Env, get, names, set, type Tensor, typed, typeOf, types } from "./body.ts";
import { update } from "./statements.ts";

/** Adds an op with results like `like`, which `run` computes. */
function compound(b: Body, like: Tensor[], text: string, run: (env: Env) => number[][]): Tensor {
  const results = like.map(({ size }) => b.fresh(size));
  return b.add(`${names(results)} = ${text}`, (env) => set(env, results, run(env)), ...results);
}

export function branch(b: Body, start: Tensor[]): Tensor {
  const coin = b.coin();
  const arms = [b.inner(), b.inner()].map((body) => ({ body, last: update(body, start) }));
  const [then, otherwise] = arms.map(({ body, last }) => `{ ${body.text} scf.yield ${typed(last)} }`);
  return compound(b, start, `scf.if ${coin} -> (${types(start)}) ${then} else ${otherwise}`, (env) => {
    const { body, last } = arms[env[coin] ? 0 : 1];
    body.run(env);
    return get(env, last);
  });
}

/** A block with arguments like `start`, and what it passes on. */
function carrying(b: Body, start: Tensor[]) {
  const carried = start.map(({ size }) => b.fresh(size));
  const body = b.inner(...carried);
  const last = update(body, carried);
  if (last[0].size === last.at(-1)?.size && b.below(3) === 0)
    [last[0], last[last.length - 1]] = [last[last.length - 1], last[0]];
  const trip = (env: Env, values: number[][]) => {
    set(env, carried, values);
    body.run(env);
    return get(env, last);
  };
  return { carried, body, last, trip };
}

export function loop(b: Body, start: Tensor[]): Tensor {
  const [trips, { carried, body, last, trip }] = [b.toss(), carrying(b, start)];
  const head = `scf.for ${b.program.name()} = %c0 to ${trips} step %c1 iter_args(${assigned(carried, start)})`;
  return compound(b, start, `${head} -> (${types(start)}) { ${body.text} scf.yield ${typed(last)} }`, (env) => {
    let values = get(env, start);
    for (let i = env[trips]; i > 0; i--) values = trip(env, values);
    return values;
  });
}

export function whileLoop(b: Body, start: Tensor[]): Tensor {
  const [before, after] = [carrying(b, start), carrying(b, start)];
  const coin = before.body.coin();
  const text = `scf.while (${assigned(before.carried, start)}) : (${types(start)}) -> (${types(start)}) {
      ${before.body.text} scf.condition(${coin}) ${typed(before.last)}
    } do { ^bb0(${declared(after.carried)}): ${after.body.text} scf.yield ${typed(after.last)} }`;
  return compound(b, start, text, (env) => {
    let values = before.trip(env, get(env, start));
    while (env[coin]) values = before.trip(env, after.trip(env, values));
    return values;
  });
}

/** Blocks that branch to any other or to the next, so that their loops may have several ways in. */
export function blocks(b: Body, start: Tensor[]): Tensor {
  const entry = carrying(b, start);
  const blocks = [0, 1, 2].map((i) => {
    const block = carrying(entry.body, start);
    const other = b.below(2) ? block.last : block.body.picks(start);
    return {
      ...block,
      other,
      target: b.below(2) ? i + 1 + b.below(3 - i) : b.below(4),
      coin: block.body.coin(),
    };
  });
  const exit = carrying(entry.body, start);
  const text = `scf.execute_region -> (${types(start)}) { cf.br ^entry(${typed(start)})
      ^entry(${declared(entry.carried)}): ${entry.body.text} cf.br ^b0(${typed(entry.last)})
      ${blocks.map(({ carried, body, last, other, target, coin }, i) => `^b${i}(${declared(carried)}): ${body.text} cf.cond_br ${coin}, ^b${target}(${typed(other)}), ^b${i + 1}(${typed(last)})`).join("\n")}
      ^b3(${declared(exit.carried)}): ${exit.body.text} scf.yield ${typed(exit.last)} }`;
  return compound(b, start, text, (env) => {
    let values = entry.trip(env, get(env, start));
    for (let i = 0; i < 3; i++) {
      const { trip, coin, other, target } = blocks[i];
      values = trip(env, values);
      if (env[coin]) [values, i] = [get(env, other), target - 1];
    }
    return exit.trip(env, values);
  });
}

export function forall(b: Body, [dest]: Tensor[]): Tensor {
  const [shared, at, slice] = [b.fresh(dest.size), b.program.name(), "[2] [1]"];
  const body = b.inner();
  const tile = body.extract(b.below(4) ? shared : dest, 2, [`[${at}] ${slice}`, (env) => [env[at], env[at] + 1]]);
  const [last] = update(body, [tile]);
  const text = `scf.forall (${at}) = (0) to (${dest.size}) step (2) shared_outs(${assigned([shared], [dest])}) -> (${typeOf(dest)}) {
      ${body.text} scf.forall.in_parallel {
        tensor.parallel_insert_slice ${last.name} into ${shared.name}[${at}] ${slice} : tensor<2xi32> into ${typeOf(dest)} } }`;
  return compound(b, [dest], text, (env) => {
    const result: number[] = [];
    for (env[shared.name] = env[dest.name], env[at] = 0; env[at] < dest.size; env[at] += 2) {
      body.run(env);
      result.push(...env[last.name]);
    }
    return [result];
  });
}

export function call(b: Body, [first]: Tensor[], among = b.callees): Tensor {
  const fitting = among.filter(({ inputs }) => inputs[0].size === first.size);
  const callee = fitting[b.below(fitting.length)];
  if (!callee) return first;
  const given = [
    first,
    ...callee.inputs.slice(1).map(({ size }) => (size === first.size && !b.below(3) ? first : b.pick(size))),
  ];
  const depth = among === b.callees ? "%c2" : "%less";
  const text = `func.call @${callee.name}(${depth}, ${names(given)}) : (index, ${types(given)}) -> (${types(callee.results)})`;
  return compound(b, callee.results, text, (env) => callee.call(depth === "%c2" ? 2 : env.depth - 1, get(env, given)));
}

/** Calls a function of the same recursion, unless the depth has run out. */
export function recurse(b: Body, start: Tensor[]): Tensor[] {
  const body = b.inner();
  const last = update(body, [call(body, start, b.recursive), ...start.slice(1)]);
  const text = `scf.if %isDeep -> (${types(start)}) { ${body.text} scf.yield ${typed(last)} } else { scf.yield ${typed(start)} }`;
  compound(b, start, text, (env) => {
    if (env.depth > 0) body.run(env);
    return get(env, env.depth > 0 ? last : start);
  });
  return b.live.slice(-start.length);
}
