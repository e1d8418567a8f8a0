// What dependence analysis takes for granted, proved where we can and tested at run time where we cannot.
import * as memref from "../../../dialects/memref/index.ts";
import type { Mixed } from "../../../dialects/mixed-values.ts";
import {
  Builder,
  ComplexType,
  DYNAMIC,
  isScalarType,
  type MemRefType,
  StridedLayoutAttr,
  type Value,
} from "../../../ir/index.ts";
import { type DataLayout, sizeOf } from "../../../target/index.ts";
import { areDisjoint } from "../../analysis/alias.ts";
import type { Access } from "../../analysis/loops/nest.ts";
import { extentOf } from "../../analysis/views/extent.ts";
import type { Layout } from "../../analysis/views/layout.ts";
import { type Condition, IndexArithmetic } from "../../expand/arith/indices.ts";
import { metadataOf } from "../../expand/memref/strided-metadata.ts";

type MemRef = Value<MemRefType>;
type Touch = Pick<Access, "kind" | "memref">;

/** Whether the addresses of a memref's elements can be worked out. */
export function hasKnownExtent({ type: { strided, elementType } }: MemRef): boolean {
  return strided !== undefined && (isScalarType(elementType) || elementType instanceof ComplexType);
}

/** No two subscripts name one element if each stride steps over all that the strides no larger than it can reach. */
function areElementsDistinct(math: IndexArithmetic, { sizes, strides }: Layout<Value>): Condition {
  const steps = strides.map((stride) => math.max(stride, math.mul(stride, -1)));
  const reaches = steps.map((step, dim) => math.mul(math.sub(sizes[dim], 1), step));
  const isApart = (step: Mixed, dim: number): Condition => {
    const finer = reaches.map((reach, other) =>
      other === dim ? 0 : math.choose(math.holds(steps[other], "sle", step), reach, 0),
    );
    const reach = finer.reduce<Mixed>((sum, each) => math.add(sum, each), 0);
    return math.any([math.holds(reach, "slt", step), math.holds(sizes[dim], "sle", 1)]);
  };
  return math.all(steps.map(isApart));
}

/** Whether the type alone shows that no two subscripts name one element. */
export function hasDistinctElements(type: MemRefType): boolean {
  const { layout, strided, shape: sizes, context } = type;
  if (!layout) return true;
  const isSmall = (number: number): boolean => number !== DYNAMIC && Math.abs(number) < 2 ** 26;
  if (!strided || ![...sizes, ...strided.strides].every(isSmall)) return false;
  // Arithmetic on numbers builds nothing.
  return areElementsDistinct(new IndexArithmetic(new Builder(context)), { ...strided, sizes }) === true;
}

/** What cannot be proved: which memrefs may lack a unit stride, which may overlap themselves, and which each other. */
interface Doubts {
  readonly strided: readonly MemRef[];
  readonly laidOut: readonly MemRef[];
  readonly pairs: readonly (readonly [MemRef, MemRef])[];
}

function doubtsAbout(accesses: readonly Touch[]): Doubts {
  const all = [...new Set(accesses.map((access) => access.memref))];
  const written = new Set(accesses.filter(({ kind }) => kind === "store").map((store) => store.memref));
  const pairs = all.flatMap((first, i) => all.slice(0, i).map((second) => [first, second] as const));
  return {
    strided: all.filter(hasDynamicInnerStride),
    laidOut: [...written].filter(({ type }) => !hasDistinctElements(type)),
    pairs: pairs.filter(([a, b]) => (written.has(a) || written.has(b)) && !areDisjoint(a, b)),
  };
}

/** Whether there is anything to test at run time. */
export function needsGuard(accesses: readonly Touch[]): boolean {
  const { strided, laidOut, pairs } = doubtsAbout(accesses);
  return strided.length + laidOut.length + pairs.length > 0;
}

/** Builds the test that what is written overlaps nothing, itself included, and that every dynamic innermost stride is 1. Absent if that is certain. */
export function buildGuard(b: Builder, accesses: readonly Touch[], dataLayout: DataLayout): Value | undefined {
  const math = new IndexArithmetic(b);
  const layoutOf = memoized((source: MemRef) => metadataOf(b, source));
  const addresses = memoized((source: MemRef): Mixed[] => {
    const pointer = b.value(memref.ExtractAlignedPointerAsIndexOp, { source });
    const { start, end } = extentOf(math, layoutOf(source));
    return [start, end].map((element) =>
      math.add(pointer, math.mul(element, sizeOf(source.type.elementType, dataLayout))),
    );
  });
  const areApart = (pair: readonly MemRef[]): Condition => {
    const [[aStart, aEnd], [bStart, bEnd]] = pair.map(addresses);
    return math.any([math.holds(aEnd, "ule", bStart), math.holds(bEnd, "ule", aStart)]);
  };
  const { strided, laidOut, pairs } = doubtsAbout(accesses);
  const condition = math.all([
    ...strided.map((source) => math.holds(layoutOf(source).strides[source.type.rank - 1], "eq", 1)),
    ...laidOut.map((source) => areElementsDistinct(math, layoutOf(source))),
    ...pairs.map(areApart),
  ]);
  return condition === true ? undefined : math.truth(condition);
}

function memoized<T>(build: (source: MemRef) => T): (source: MemRef) => T {
  const known = new Map<MemRef, T>();
  return (source) => {
    const value = known.get(source) ?? build(source);
    known.set(source, value);
    return value;
  };
}

function hasDynamicInnerStride({ type }: MemRef): boolean {
  return type.strided?.strides.at(-1) === DYNAMIC;
}

/** `source` with the innermost stride that the guard has found it to have. */
export function withUnitStride(b: Builder, source: MemRef): Value {
  const { strided } = source.type;
  if (!strided || !hasDynamicInnerStride(source)) return source;
  return memref.castTo(
    b,
    source,
    source.type.with({ layout: StridedLayoutAttr.get(b.context, strided.strides.with(-1, 1), strided.offset) }),
  );
}
