import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  DYNAMIC,
  FloatType,
  isConstantOp,
  isScalarType,
  type Operation,
  type OpInfo,
  type ScalarType,
  Trait,
  type Type,
  typesOf,
  type Value,
} from "../../../ir/index.ts";
import { isHarmless, type LoopNest } from "../../analysis/loops/extract.ts";
import {
  type Access,
  accessesIn,
  boundsMention,
  isLoop,
  type Loop,
  loopsIn,
  type Node,
  stepsIn,
  valuesUsedIn,
  variesWith,
} from "../../analysis/loops/nest.ts";

/**
 * Where the elements lie that an access touches in neighbouring iterations. They are `strided` if they lie close together
 * in one row, but backwards or with gaps, so that whole vectors can be shuffled.
 */
export type Spread = "uniform" | "contiguous" | "strided" | "scattered";

/** Beyond this, a vector holds too few of the wanted elements. */
const LARGEST_STEP = 4;

/** Whether the last dimension has a stride of 1. The guard of an optimised nest makes sure of that where it is dynamic. */
function hasUnitStride({ memref }: Access): boolean {
  const stride = memref.type.strided?.strides.at(-1);
  return stride === 1 || stride === DYNAMIC;
}

/** The elements by which an access moves along its row as `counter` goes up by one, unless it leaves the row. */
export function stepOf(access: Access, counter: Value): number | undefined {
  const steps = access.subscripts.map((subscript) => subscript?.coefficient(counter));
  return hasUnitStride(access) && steps.slice(0, -1).every((step) => step === 0) ? steps.at(-1) : undefined;
}

/** How an access moves as `counter` does. */
export function spreadOf(access: Access, counter: Value): Spread {
  if (!variesWith(access, [counter])) return "uniform";
  const step = stepOf(access, counter) ?? Infinity;
  return step === 1 ? "contiguous" : Math.abs(step) <= LARGEST_STEP ? "strided" : "scattered";
}

/** Whether `loop` stores with small gaps. LLVM weaves such stores into whole vectors, where we would make them one by one. */
export function storesWithGaps({ body, counter }: Loop): boolean {
  const hasGaps = (access: Access): boolean =>
    spreadOf(access, counter) === "strided" && stepOf(access, counter) !== -1;
  return !body.some(isLoop) && accessesIn(body).some((access) => access.kind === "store" && hasGaps(access));
}

/** Whether vectors of this type are laid out and computed on just as its scalars are. */
function hasLanes(type: Type): type is ScalarType {
  return (
    isScalarType(type) &&
    (type instanceof FloatType ? ["f32", "f64"].includes(type.name) : [1, 8, 16, 32, 64].includes(type.width))
  );
}

/** Whether `value` is a float of 16 bits from memory that is used only as a wider one, which is exact on vectors too. */
function isOnlyWidened({ type, definingOp, users }: Value): boolean {
  const isHalf = type instanceof FloatType && type.width === 16;
  return isHalf && definingOp?.info === memref.LoadOp && users.every(({ info }) => info === arith.ExtFOp);
}

/** The lowering rounds these with integer ops, which work lane by lane. */
const ON_BF16: readonly OpInfo[] = [
  arith.AddFOp,
  arith.SubFOp,
  arith.MulFOp,
  arith.DivFOp,
  arith.ExtFOp,
  arith.ConstantOp,
];

function isRoundedInLanes(op: Operation): boolean {
  const { bf16, f32 } = op.context;
  const cast = arith.TruncFOp.match(op);
  if (cast?.in.type === f32 && !cast.roundingmode) return true;
  return ON_BF16.includes(op.info) || !typesOf([...op.operands, ...op.results]).includes(bf16);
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
  const takesBF16 = ops.every(isRoundedInLanes);
  const isPlain = ({ type }: Value): boolean => hasLanes(type) || (takesBF16 && type === type.context.bf16);
  const odd = values.find((value) => !isPlain(value) && !isOnlyWidened(value));
  return odd && `it computes on ${odd.type}`;
}

/** Whether the computations in `nodes` may run on values that the program would never have given them. */
export function isAllHarmless(nodes: readonly Node[]): boolean {
  return stepsIn(nodes).every((step) => step.kind !== "computation" || isHarmless(step));
}

function isMaskable(access: Access, { counter }: Loop): boolean {
  return ["uniform", "contiguous"].includes(spreadOf(access, counter));
}

/** Whether lanes past the end of `loop` can be masked off at no great cost, rather than left to a scalar loop. */
export function canMask(loop: Loop): boolean {
  return isAllHarmless([loop]) && accessesIn([loop]).every((access) => isMaskable(access, loop));
}

/** Whether every form of a strip can be emitted. Under a mask, an access that is not contiguous goes lane by lane. */
export function canRunInStrips(loop: Loop): boolean {
  if (!loop.strip?.forms.some(({ isMasked }) => isMasked)) return true;
  return isAllHarmless([loop]) && accessesIn([loop]).every(({ subscripts }) => subscripts.every(Boolean));
}
