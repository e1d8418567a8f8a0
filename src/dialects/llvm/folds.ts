import {
  type Attribute,
  type Context,
  constantInteger,
  DenseElementsAttr,
  defineFold,
  elementWidth,
  type Fold,
  type FoldOutcome,
  IN_PLACE,
  IntegerAttr,
  IntegerType,
  type Location,
  type Operation,
  SymbolRefAttr,
  type Type,
  type Value,
  VectorType,
  type ViewOf,
} from "../../ir/index.ts";
import { PoisonAttr, UndefAttr, ZeroAttr } from "./attributes.ts";
import * as ops from "./ops.ts";
import { isCompatibleType } from "./type-rules.ts";
import { LLVMPointerType } from "./types.ts";

/** Makes the op for a constant that a fold gave. */
export function materializeConstant(
  value: Attribute,
  res: Type,
  context: Context,
  loc: Location,
): Operation | undefined {
  if (value instanceof SymbolRefAttr && res instanceof LLVMPointerType)
    return ops.AddressOfOp.build(context, loc, { global_name: value, res }).op;
  if (UndefAttr.is(value)) return ops.UndefOp.build(context, loc, { res }).op;
  if (PoisonAttr.is(value)) return ops.PoisonOp.build(context, loc, { res }).op;
  if (ZeroAttr.is(value)) return ops.ZeroOp.build(context, loc, { res }).op;
  return value.type === res && isCompatibleType(res)
    ? ops.ConstantOp.build(context, loc, { value, res }).op
    : undefined;
}

function truth(type: Type, value: boolean): Attribute {
  const scalar = IntegerAttr.bool(type.context, value);
  return type instanceof VectorType ? DenseElementsAttr.get(type, [scalar]) : scalar;
}

const foldComparison = defineFold(ops.ICmpOp, (compare) => {
  const { predicate, lhs, rhs, res } = compare;
  if (predicate !== "eq" && predicate !== "ne") return undefined;
  if (lhs === rhs) return truth(res.type, predicate === "eq");
  // A stack slot is never null.
  if (ops.AllocaOp.producerOf(lhs) && ops.ZeroOp.producerOf(rhs)) return truth(res.type, predicate === "ne");
  if (!ops.ZeroOp.producerOf(lhs) || !ops.AllocaOp.producerOf(rhs)) return undefined;
  compare.op.setOperands([rhs, lhs]);
  return IN_PLACE;
});

function startsWith(path: readonly number[], prefix: readonly number[]): boolean {
  if (prefix.length > path.length) return false;
  for (let i = 0; i < prefix.length; i++) if (prefix[i] !== path[i]) return false;
  return true;
}

/** The value that was put at `position` of `container`, if one of the last `limit` insertions put it there. */
export function insertedMember(container: Value, position: readonly number[], limit: number): Value | undefined {
  let insert = ops.InsertValueOp.producerOf(container);
  for (let steps = 0; insert && steps < limit; steps++) {
    const target = insert.position;
    if (startsWith(position, target)) return target.length === position.length ? insert.value : undefined;
    if (startsWith(target, position)) return undefined;
    insert = ops.InsertValueOp.producerOf(insert.container);
  }
  return undefined;
}

/** A member of a constant whose members are all alike. */
function uniformMember(constant: Attribute | undefined, type: Type): Attribute | undefined {
  if (ZeroAttr.is(constant) || UndefAttr.is(constant) || PoisonAttr.is(constant)) return constant;
  const isSplat = constant instanceof DenseElementsAttr && constant.isSplat && constant.scalarType === type;
  return isSplat ? constant.at(0) : undefined;
}

/** Looks through the extractions and insertions that the container comes from. */
function foldExtraction(extract: ViewOf<typeof ops.ExtractValueOp>, constant: Attribute | undefined): FoldOutcome {
  const outer = ops.ExtractValueOp.producerOf(extract.container);
  if (outer) {
    extract.position = [...outer.position, ...extract.position];
    extract.container = outer.container;
    return IN_PLACE;
  }
  if (constant) return uniformMember(constant, extract.res.type);
  let outcome: FoldOutcome;
  for (let insert = ops.InsertValueOp.producerOf(extract.container); insert; ) {
    const [wanted, target] = [extract.position, insert.position];
    const isInside = startsWith(wanted, target);
    if (isInside && wanted.length === target.length) return insert.value;
    if (startsWith(target, wanted)) break;
    const next = isInside ? insert.value : insert.container;
    if (isInside) extract.position = wanted.slice(target.length);
    extract.op.setOperands([next]);
    outcome = IN_PLACE;
    insert = ops.InsertValueOp.producerOf(next);
  }
  return outcome;
}

/** `cast(cast(x))` is `cast(x)`, or `x` itself if it comes back to the same type. */
function foldChain(definition: typeof ops.BitcastOp): Fold {
  return defineFold(definition, (cast) => {
    if (cast.arg.type === cast.res.type) return cast.arg;
    const source = definition.producerOf(cast.arg)?.arg;
    if (!source || source.type === cast.res.type) return source;
    cast.arg = source;
    return IN_PLACE;
  });
}

const foldAddress = defineFold(ops.GEPOp, (gep) => {
  const given = ops.gepIndices(gep);
  const indices = given.map((index) => {
    const constant = typeof index === "number" ? undefined : constantInteger(index);
    return constant !== undefined && ops.fitsGEPConstant(constant) ? Number(constant) : index;
  });
  if (indices.length === 1 && indices[0] === 0 && gep.base.type === gep.res.type) return gep.base;
  if (indices.every((index, i) => index === given[i])) return undefined;
  const { dynamicIndices, rawConstantIndices } = ops.splitGEPIndices(indices);
  gep.dynamicIndices = dynamicIndices;
  gep.rawConstantIndices = rawConstantIndices;
  return IN_PLACE;
});

/** The bits that an integer constant has in `type`, which for an `index` attribute may be narrower. */
function bitsIn(type: Type, constant: Attribute | undefined): bigint | undefined {
  if (!(type instanceof IntegerType && constant instanceof IntegerAttr)) return undefined;
  return BigInt.asUintN(type.width, constant.type.width === 1 ? constant.unsigned : constant.value);
}

function integer(type: Type, value: bigint | undefined): Attribute | undefined {
  return value !== undefined && type instanceof IntegerType ? IntegerAttr.get(type, value) : undefined;
}

/** The folds that upstream's dialect has. */
export const folds: readonly Fold[] = [
  foldComparison,
  foldAddress,
  foldChain(ops.BitcastOp),
  foldChain(ops.AddrSpaceCastOp),
  defineFold(ops.ExtractValueOp, (extract, { container }) => foldExtraction(extract, container)),
  defineFold(ops.ZExtOp, ({ arg, res }, constants) => integer(res.type, bitsIn(arg.type, constants.arg))),
  defineFold(ops.OrOp, ({ res: { type } }, { lhs, rhs }) => {
    const [a, b] = [bitsIn(type, lhs), bitsIn(type, rhs)];
    return a === undefined || b === undefined ? undefined : integer(type, a | b);
  }),
  defineFold(ops.ShlOp, ({ res: { type } }, { lhs, rhs }) => {
    const [a, b] = [bitsIn(type, lhs), bitsIn(type, rhs)];
    return a === undefined || b === undefined || b >= elementWidth(type) ? undefined : integer(type, a << b);
  }),
  defineFold(ops.ShuffleVectorOp, ({ v1, mask }) =>
    v1.type.elementCount === 1 && mask.length === 1 && mask[0] === 0 ? v1 : undefined,
  ),
];
