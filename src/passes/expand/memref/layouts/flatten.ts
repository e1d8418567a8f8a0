// Rewrites what depends on an affine layout in terms of a flat buffer, then gives each such memref the type of its carrier.

import * as arith from "../../../../dialects/arith/index.ts";
import * as memref from "../../../../dialects/memref/index.ts";
import { type Mixed, mergeMixed, splitMixed, staticPart } from "../../../../dialects/mixed-values.ts";
import * as scf from "../../../../dialects/scf/index.ts";
import {
  type Builder,
  byteWidth,
  CompileError,
  DenseElementsAttr,
  DYNAMIC,
  MAX_EXPANDED_BYTES,
  MemRefType,
  NO_MATCH,
  type Operation,
  opError,
  type RewritePattern,
  Rewriter,
  rewritePattern,
  TensorType,
  type Type,
  TypeAttr,
  UnrealizedConversionCastOp,
  type Value,
} from "../../../../ir/index.ts";
import { PatternSet } from "../../../framework/rewrite/pattern-set.ts";
import { IndexArithmetic } from "../../arith/indices.ts";
import { carrierSlice, isUnstrided, withCarriers } from "./carrier.ts";
import { hasBadDivisor, Placement } from "./placement.ts";

function hasNoStrides(value: Value): value is Value<MemRefType> {
  return isUnstrided(value.type);
}

function flatType(type: MemRefType, length: Mixed): MemRefType {
  return type.with({ shape: [staticPart(length)], layout: undefined });
}

function carry(b: Builder, source: Value, type: MemRefType, sizes: readonly Mixed[], symbols: readonly Mixed[]): Value {
  return b.value(memref.ReinterpretCastOp, {
    source,
    result: type,
    ...memref.sliceParts(carrierSlice(sizes, symbols)),
  });
}

/** The operands with which an access reaches its element in the flat buffer. */
function flatAccess(
  b: Builder,
  source: Value<MemRefType>,
  indices: readonly Value[],
): [memref: Value, position: Value] {
  const math = new IndexArithmetic(b);
  const map = memref.layoutMap(source.type);
  const symbols = map.symbolCount > 0 ? symbolsOf(b, source) : [];
  const placement = new Placement(math, map, memref.mixedSizes(b, source), symbols);
  const flat = memref.reinterpretCast(b, source, { offsets: [0], sizes: [placement.length()], strides: [1] });
  return [flat, math.value(placement.positionOf(indices))];
}

function symbolsOf(b: Builder, source: Value<MemRefType>): readonly Value[] {
  const carrier = b.value(UnrealizedConversionCastOp, { inputs: [source], outputs: [withCarriers(source.type)] });
  return b.create(memref.ExtractStridedMetadataOp, { source: carrier }).strides.slice(source.type.rank);
}

/** Each of these ops has its indices last, right after the memref. */
const accesses = [memref.LoadOp, memref.StoreOp, memref.PrefetchOp, memref.AtomicRMWOp, memref.GenericAtomicRMWOp].map(
  (root): RewritePattern => ({
    root,
    benefit: 1,
    apply(op, b) {
      const [buffer] = root.valuesNamed(op, "memref");
      if (!hasNoStrides(buffer)) return NO_MATCH;
      const indices = root.valuesNamed(op, "indices");
      op.setOperands([...op.operands.slice(0, -1 - indices.length), ...flatAccess(b, buffer, indices)]);
    },
  }),
);

const allocations = [memref.AllocOp, memref.AllocaOp].map((kind) =>
  rewritePattern(kind, ({ op, memref: { type }, dynamicSizes, symbolOperands, alignment }, b) => {
    if (type.strided) return NO_MATCH;
    const sizes = mergeMixed(type.shape, dynamicSizes);
    const length = new Placement(new IndexArithmetic(b), memref.layoutMap(type), sizes, symbolOperands).length();
    const flat = b.value(kind, {
      memref: flatType(type, length),
      dynamicSizes: splitMixed([length]).dynamics,
      alignment,
    });
    b.replace(op, carry(b, flat, type, sizes, symbolOperands));
  }),
);

const copy = rewritePattern(memref.CopyOp, ({ op, source, target }, b) => {
  const model = [source, target].find(hasNoStrides);
  if (!model) return NO_MATCH;
  const { shape } = model.type;
  const anyStrides = { strides: shape.map(() => DYNAMIC), offset: DYNAMIC };
  const [from, to] = [source, target].map((side) =>
    memref.castTo(
      b,
      side,
      side.type instanceof MemRefType ? side.type : memref.stridedLike(side.type, shape, anyStrides),
    ),
  );
  const math = new IndexArithmetic(b);
  const access = (side: Value, indices: readonly Value[]): { memref: Value; indices: readonly Value[] } => {
    if (!hasNoStrides(side)) return { memref: side, indices };
    const [flat, position] = flatAccess(b, side, indices);
    return { memref: flat, indices: [position] };
  };
  scf.buildLoopNest(
    b,
    memref.mixedSizes(b, model).map((size) => math.upTo(size)),
    (indices) => {
      b.create(memref.StoreOp, { value: b.value(memref.LoadOp, access(from, indices)), ...access(to, indices) });
    },
  );
  b.erase(op);
});

const rank = rewritePattern(memref.RankOp, ({ op, memref: source }, b) =>
  hasNoStrides(source) ? b.replace(op, arith.constantIndex(b, source.type.rank)) : NO_MATCH,
);

/** Computes with numbers alone. It would need a value only for one that is too large. */
class StaticArithmetic extends IndexArithmetic {
  constructor(
    builder: Builder,
    private readonly op: Operation,
  ) {
    super(builder);
  }

  override value(): never {
    throw new CompileError(
      opError(this.op, "has a layout that reaches over more than 2^53 - 1 elements, which is the limit"),
    );
  }
}

/** The placement of a global, which is all numbers. */
function placeGlobal(b: Builder, op: Operation, type: MemRefType): Placement {
  const map = memref.layoutMap(type);
  if (map.symbolCount > 0)
    throw new CompileError(opError(op, `has no values for the symbols in the layout of ${type}`));
  return new Placement(new StaticArithmetic(b, op), map, type.shape, []);
}

const global = rewritePattern(memref.GlobalOp, (definition, b) => {
  const { op, type, initial_value: elements } = definition;
  if (type.strided) return NO_MATCH;
  const placement = placeGlobal(b, op, type);
  definition.type = flatType(type, placement.length());
  if (!(elements instanceof DenseElementsAttr)) return;
  const flat = TensorType.get(definition.type.shape, type.elementType);
  const width = byteWidth(elements.scalarType) * elements.scalarsPerElement;
  if (!elements.isSplat && flat.elementCount * width > Math.max(MAX_EXPANDED_BYTES, elements.bytes.length))
    throw new CompileError(
      opError(op, `spreads its initial value over more than ${MAX_EXPANDED_BYTES / 2 ** 20} MiB, which is the limit`),
    );
  const bytes = elements.isSplat ? elements.bytes : new Uint8Array(flat.elementCount * width);
  const math = new IndexArithmetic(b);
  for (let i = 0; !elements.isSplat && i < type.elementCount; i++) {
    const position = staticPart(placement.positionOf(math.delinearize(i, type.shape)));
    bytes.set(elements.bytes.subarray(i * width, (i + 1) * width), position * width);
  }
  definition.initial_value = DenseElementsAttr.fromBytes(flat, bytes);
});

const getGlobal = rewritePattern(memref.GetGlobalOp, ({ op, name, result: { type } }, b) => {
  if (type.strided) return NO_MATCH;
  const flat = b.value(memref.GetGlobalOp, { name, result: flatType(type, placeGlobal(b, op, type).length()) });
  b.replace(op, carry(b, flat, type, type.shape, []));
});

/** Whether `op` would read the strides of a carrier as if they said where the elements are. */
function needsStrides(op: Operation): boolean {
  const cast = memref.CastOp.match(op);
  if (cast) return !cast.source.is(MemRefType) || !cast.dest.is(MemRefType);
  return op.name.startsWith("vector.");
}

/** Calls `visit` on the type of each value that `op` defines and each type among its properties, and keeps what it gives. */
function mapTypes(op: Operation, visit: (type: Type) => Type): void {
  for (const result of op.results) result.type = visit(result.type);
  for (const { blocks } of op.regions)
    for (const block of blocks) for (const argument of block.arguments) argument.type = visit(argument.type);
  for (const property of op.properties) {
    const type = property instanceof TypeAttr ? TypeAttr.get(visit(property.value)) : property;
    if (type !== property) op.properties = op.properties.map((each) => (each === property ? type : each));
  }
}

/** Whether any memref in `root` has no strides. Throws at a layout that has no meaning. */
function hasAffineLayouts(root: Operation): boolean {
  const types = new Set<Type>();
  root.walk((op) =>
    mapTypes(op, (type) => {
      if (!types.has(type) && type instanceof MemRefType && !type.strided && hasBadDivisor(memref.layoutMap(type)))
        throw new CompileError(opError(op, `has ${type}, whose layout divides by a number that is not positive`));
      types.add(type);
      return type;
    }),
  );
  return [...types].some((type) => withCarriers(type) !== type);
}

/** Leaves no memref in `root` whose layout has no strides. Affine and linalg ops and DMA must be lowered first. */
export function flattenAffineLayouts(root: Operation): void {
  if (!hasAffineLayouts(root)) return;
  const patterns = new PatternSet([...accesses, ...allocations, copy, rank, global, getGlobal]);
  const rewriter = new Rewriter(root.context);
  root.walkPostOrder((op) => {
    const culprit = needsStrides(op) ? [...op.operands, ...op.results].find(hasNoStrides) : undefined;
    if (culprit)
      throw new CompileError(
        opError(op, `needs strides, which ${culprit.type} does not have; copy it to a memref that has`),
      );
    patterns.apply(op, rewriter);
  });
  root.walk((op) => mapTypes(op, withCarriers));
}
