// What dependence analysis takes for granted, proved where we can and tested at run time where we cannot.
import * as arith from "../../../dialects/arith/index.ts";
import * as memref from "../../../dialects/memref/index.ts";
import {
  BlockArgument,
  type Builder,
  ComplexType,
  DYNAMIC,
  isScalarType,
  type MemRefType,
  StridedLayoutAttr,
  Trait,
  type Type,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import type { Access } from "../../analysis/loops/nest.ts";

type MemRef = Value<MemRefType>;
type Touch = Pick<Access, "kind" | "memref">;

/** The bytes from one element to the next, for the types of which we are sure. */
function storageSize(type: Type): number | undefined {
  if (type instanceof ComplexType) return 2 * (storageSize(type.elementType) ?? Number.NaN) || undefined;
  return isScalarType(type) && [1, 8, 16, 32, 64].includes(type.width) ? Math.ceil(type.width / 8) : undefined;
}

/** Whether the addresses of a memref's elements can be worked out. */
export function hasKnownExtent({ type }: MemRef): boolean {
  return type.strided !== undefined && storageSize(type.elementType) !== undefined;
}

const isFresh = ({ definingOp: op }: Value): boolean => op?.info === memref.AllocOp || op?.info === memref.AllocaOp;
const globalName = (value: Value): string | undefined => memref.GetGlobalOp.producerOf(value)?.name;
const isParameter = (value: Value): boolean =>
  value instanceof BlockArgument &&
  value.owner.isEntry &&
  (value.owner.parentOp?.hasTrait(Trait.IsolatedFromAbove) ?? false);

function areProvablyDisjoint(first: Value, second: Value): boolean {
  const [a, b] = [memref.underlyingBuffer(first), memref.underlyingBuffer(second)];
  if (globalName(a) !== undefined && globalName(b) !== undefined) return globalName(a) !== globalName(b);
  const isIdentified = (value: Value): boolean =>
    isFresh(value) || isParameter(value) || globalName(value) !== undefined;
  return a !== b && (isFresh(a) || isFresh(b)) && isIdentified(a) && isIdentified(b);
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
    laidOut: [...written].filter(({ type }) => type.layout),
    pairs: pairs.filter(([a, b]) => (written.has(a) || written.has(b)) && !areProvablyDisjoint(a, b)),
  };
}

/** Whether there is anything to test at run time. */
export function needsGuard(accesses: readonly Touch[]): boolean {
  const { strided, laidOut, pairs } = doubtsAbout(accesses);
  return strided.length + laidOut.length + pairs.length > 0;
}

/** Builds the run-time test for one nest. */
export class Guard {
  private readonly metadata = new Map<MemRef, ViewOf<typeof memref.ExtractStridedMetadataOp>>();
  private readonly extents = new Map<MemRef, readonly [start: Value, end: Value]>();

  constructor(private readonly b: Builder) {}

  private binary(op: typeof arith.AddIOp | typeof arith.MaxSIOp, lhs: Value, rhs: Value | number): Value {
    return this.b.folded(op, { lhs, rhs: memref.materializeIndex(this.b, rhs) });
  }

  private compare(predicate: "eq" | "sle" | "sgt" | "ule", lhs: Value, rhs: Value | number): Value {
    return this.b.folded(arith.CmpIOp, { predicate, lhs, rhs: memref.materializeIndex(this.b, rhs) });
  }

  private describe(source: MemRef): ViewOf<typeof memref.ExtractStridedMetadataOp> {
    const metadata = this.metadata.get(source) ?? this.b.create(memref.ExtractStridedMetadataOp, { source });
    this.metadata.set(source, metadata);
    return metadata;
  }

  /** The distance from the first to the last element along each dimension. */
  private reaches(source: MemRef): Value[] {
    const { sizes, strides } = this.describe(source);
    return sizes.map((size, dim) => this.binary(arith.MulIOp, this.binary(arith.SubIOp, size, 1), strides[dim]));
  }

  /** The address of the lowest element, and the one just past the highest. */
  private extent(source: MemRef): readonly [Value, Value] {
    const known = this.extents.get(source);
    if (known) return known;
    const pointer = this.b.value(memref.ExtractAlignedPointerAsIndexOp, { source });
    const reaches = this.reaches(source);
    const address = (clamp: typeof arith.MaxSIOp, past: number): Value => {
      const first = this.binary(arith.AddIOp, this.describe(source).offset, past);
      const element = reaches.reduce(
        (sum, reach) => this.binary(arith.AddIOp, sum, this.binary(clamp, reach, 0)),
        first,
      );
      return this.binary(
        arith.AddIOp,
        pointer,
        this.binary(arith.MulIOp, element, storageSize(source.type.elementType) ?? 0),
      );
    };
    const extent = [address(arith.MinSIOp, 0), address(arith.MaxSIOp, 1)] as const;
    this.extents.set(source, extent);
    return extent;
  }

  private areDisjoint(first: MemRef, second: MemRef): Value {
    const [[aStart, aEnd], [bStart, bEnd]] = [this.extent(first), this.extent(second)];
    return this.binary(arith.OrIOp, this.compare("ule", aEnd, bStart), this.compare("ule", bEnd, aStart));
  }

  /** No two subscripts name one element if each stride steps over all that the strides no larger than it can reach. */
  private hasDistinctElements(source: MemRef): Value[] {
    const magnitude = (value: Value): Value => this.binary(arith.MaxSIOp, value, this.binary(arith.MulIOp, value, -1));
    const { sizes } = this.describe(source);
    const [strides, reaches] = [this.describe(source).strides.map(magnitude), this.reaches(source).map(magnitude)];
    const zero = arith.constantIndex(this.b, 0);
    return strides.map((stride, dim) => {
      const ifFiner = (true_value: Value, other: number): Value =>
        other === dim
          ? zero
          : this.b.folded(arith.SelectOp, {
              condition: this.compare("sle", strides[other], stride),
              true_value,
              false_value: zero,
            });
      const finer = reaches.map(ifFiner).reduce((sum, reach) => this.binary(arith.AddIOp, sum, reach));
      return this.binary(arith.OrIOp, this.compare("sgt", stride, finer), this.compare("sle", sizes[dim], 1));
    });
  }

  /** Holds when what is written overlaps nothing, itself included, and every dynamic innermost stride is 1. Absent if that is certain. */
  condition(accesses: readonly Touch[]): Value | undefined {
    const { strided, laidOut, pairs } = doubtsAbout(accesses);
    const tests = [
      ...strided.map((source) => this.compare("eq", this.describe(source).strides[source.type.rank - 1], 1)),
      ...laidOut.flatMap((source) => this.hasDistinctElements(source)),
      ...pairs.map(([first, second]) => this.areDisjoint(first, second)),
    ];
    return tests.length > 0 ? tests.reduce((lhs, rhs) => this.binary(arith.AndIOp, lhs, rhs)) : undefined;
  }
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
