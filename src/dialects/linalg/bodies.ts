// The bodies of the named ops.
import type { Value } from "../../ir/index.ts";
import type { ScalarFn, TypeFn } from "./attributes.ts";
import type { ScalarBody } from "./scalars.ts";

/** `out += a * b` */
export const multiplyAccumulate: ScalarBody = (s, [a, b, out]) =>
  s.apply("add", out, s.apply("mul", s.cast(a), s.cast(b)));

/** `out += (a - aZero) * (b - bZero)` */
export const quantizedMultiplyAccumulate: ScalarBody = (s, [a, b, aZero, bZero, out]) =>
  s.apply(
    "add",
    out,
    s.apply("mul", s.apply("sub", s.cast(a), s.cast(aZero)), s.apply("sub", s.cast(b), s.cast(bZero))),
  );

/** `out = fn(out, a)`; the second operand only gives the window its shape. */
export function pooling(fn: ScalarFn, cast: TypeFn = "cast_signed"): ScalarBody {
  return (s, [a, _window, out]) => s.apply(fn, out, s.cast(a, out.type, cast));
}

/** `out = fn(inputs...)` */
export function applying(fn: ScalarFn): ScalarBody {
  return (s, elements) => s.apply(fn, ...elements.slice(0, -1));
}

/** `out = a` */
export const passThrough: ScalarBody = (_, [a]) => a;

/** Two steps of a linear congruential generator, fed with the seed and the two subscripts, then scaled to the range. */
export const pseudoRandom: ScalarBody = (s, [min, max, seed]) => {
  const { i32, f64 } = seed.type.context;
  const step = (state: Value): Value =>
    s.apply("add", s.apply("mul", state, s.constant(1103515245n, i32)), s.constant(12345n, i32));
  const offset = s.constant(2147483647n, f64);
  const [column, row] = [s.index(1, i32), s.index(0, i32)];
  const bits = step(s.apply("add", column, step(s.apply("add", row, seed))));
  const positive = s.apply("add", offset, s.cast(bits, f64));
  const scale = s.apply("mul", s.apply("sub", max, min), s.constant(2.3283064e-10, f64));
  return s.cast(s.apply("add", s.apply("mul", positive, scale), min));
};
