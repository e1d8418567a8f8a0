import {
  DYNAMIC,
  FloatType,
  isConstantOp,
  isScalarType,
  type Operation,
  type ScalarType,
  Trait,
  type Type,
  type Value,
} from "../../../ir/index.ts";
import { isHarmless, type LoopNest } from "./extract.ts";
import {
  type Access,
  accessesIn,
  boundsMention,
  type Loop,
  loopsIn,
  stepsIn,
  valuesUsedIn,
  variesWith,
} from "./nest.ts";

/** Where the elements lie that an access touches in neighbouring iterations. */
export type Spread = "uniform" | "contiguous" | "reversed" | "scattered";

/** Whether the last dimension has a stride of 1. The guard of an optimised nest makes sure of that where it is dynamic. */
export function hasUnitStride({ memref }: Access): boolean {
  const stride = memref.type.strided?.strides.at(-1);
  return stride === 1 || stride === DYNAMIC;
}

/** How an access moves as `counter` does. */
export function spreadOf(access: Access, counter: Value): Spread {
  if (!variesWith(access, [counter])) return "uniform";
  const last = access.subscripts.length - 1;
  const stepsBy = (step: number): boolean =>
    hasUnitStride(access) &&
    access.subscripts.every((subscript, dim) => subscript?.coefficient(counter) === (dim === last ? step : 0));
  return stepsBy(1) ? "contiguous" : stepsBy(-1) ? "reversed" : "scattered";
}

/** The bytes that an element takes; a guess for one that is not a number. */
export function elementSize({ value: { type } }: Access): number {
  return isScalarType(type) ? Math.ceil(type.width / 8) : 16;
}

/** Whether vectors of this type are laid out and computed on just as its scalars are. */
function hasLanes(type: Type): type is ScalarType {
  return (
    isScalarType(type) &&
    (type instanceof FloatType ? ["f32", "f64"].includes(type.name) : [1, 8, 16, 32, 64].includes(type.width))
  );
}

/** The ops of `loop` that may have to run on vectors: its computations, and whatever it computes from its counters. */
function laneOps(loop: Loop, nest: LoopNest): Set<Operation> {
  const ops = new Set(stepsIn([loop]).flatMap(({ kind, op }) => (kind === "computation" ? op : [])));
  const reach = (value: Value): void => {
    if (value.definingOp && nest.isRecomputable(value) && !nest.linear(value)) ops.add(value.definingOp);
  };
  valuesUsedIn([loop]).forEach(reach);
  for (const op of ops) op.operands.forEach(reach);
  return ops;
}

/** Says why the body of `loop` cannot run on vectors, with one iteration in each lane, if it cannot. */
export function whyNotOnVectors(loop: Loop, nest: LoopNest): string | undefined {
  const inner = loopsIn(loop.body);
  const accesses = accessesIn([loop]);
  if (inner.some((each) => boundsMention(each, [loop.counter])))
    return "the bounds of a loop inside it depend on its counter";
  if (accesses.some((access) => access.kind === "store" && !variesWith(access, [loop.counter])))
    return "its iterations write the same element";
  if (accesses.some(({ value: { type } }) => type === type.context.i1)) return "it accesses elements of one bit";
  const ops = [...laneOps(loop, nest)];
  const stranger = ops.find((op) => !op.hasTrait(Trait.Elementwise) && !isConstantOp(op));
  if (stranger) return `it holds a '${stranger.name}'`;
  const values = [
    ...accesses.map(({ value }) => value),
    ...inner.flatMap((each) => each.carried.map(({ argument }) => argument)),
    ...ops.flatMap((op) => [...op.operands, ...op.results]),
  ];
  const odd = values.find(({ type }) => !hasLanes(type));
  return odd && `it computes on ${odd.type}`;
}

/** Whether lanes past the end of `loop` can be masked off, rather than left to a scalar loop. */
export function canMask(loop: Loop): boolean {
  return stepsIn([loop]).every((step) =>
    step.kind === "computation" ? isHarmless(step) : ["uniform", "contiguous"].includes(spreadOf(step, loop.counter)),
  );
}
