// Lowers ops that work element by element. LLVM has only 1-D vectors, so an n-D one is an array of rows:
//
//     arith.negf %v : vector<2x4xf32>    =>    for each row i: llvm.extractvalue %v[i], llvm.fneg, llvm.insertvalue
import { numberAttr } from "../../dialects/arith/index.ts";
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Adaptor,
  type Builder,
  elementTypeOf,
  FloatType,
  IntegerAttr,
  type MatchResult,
  NO_MATCH,
  type OpDefinition,
  Operation,
  type OpInfo,
  type Signature,
  type Type,
  typesOf,
  Value,
  type View,
} from "../../ir/index.ts";
import { type ConversionPattern, type ConversionRewriter, convertedOperands } from "../framework/conversion/index.ts";
import { refuseHugeVectors } from "../framework/rewrite/vector-limit.ts";
import { buildConstant, buildExtraction, buildInsertion, buildPoison } from "./plain-ops.ts";

/** The positions of the innermost members of nested arrays, in order. Any other type has the one, empty position. */
function rowPositions(type: Type): number[][] {
  if (!(type instanceof llvm.LLVMArrayType)) return [[]];
  const inner = rowPositions(type.elementType);
  return Array.from({ length: type.length }, (_, i) => inner.map((position) => [i, ...position])).flat();
}

/** The innermost member of nested arrays; any other type is its own. */
export function rowType(type: Type): Type {
  return type instanceof llvm.LLVMArrayType ? rowType(type.elementType) : type;
}

type RowsBuilder = (builder: Builder, rows: readonly Value[], types: readonly Type[]) => readonly Value[];

/** Builds results of the given array types, row by row. */
function mapRows(
  builder: Builder,
  operands: readonly Value[],
  resultTypes: readonly Type[],
  build: RowsBuilder,
): readonly Value[] {
  const rowTypes = resultTypes.map(rowType);
  let results = resultTypes.map((type) => buildPoison(builder, type));
  for (const position of rowPositions(resultTypes[0])) {
    const rows = operands.map((container) => buildExtraction(builder, container, position));
    results = build(builder, rows, rowTypes).map((value, i) => buildInsertion(builder, results[i], position, value));
  }
  return results;
}

/** Whether `type` holds floats that LLVM lacks, such as `f8E5M2`. Their bits are kept in integers. */
export function holdsForeignFloats(type: Type): boolean {
  const element = elementTypeOf(type);
  return element instanceof FloatType && !llvm.isCompatibleFloat(element);
}

/** Whether an operand or result of `op` holds floats that LLVM cannot compute with. */
export function hasForeignFloats(op: Operation): boolean {
  for (let use = op.firstOperand; use; use = use.nextOperand) if (holdsForeignFloats(use.value.type)) return true;
  for (let i = 0; i < op.resultCount; i++) if (holdsForeignFloats(op.result(i).type)) return true;
  return false;
}

function lowerRows(op: Operation, rewriter: ConversionRewriter, build: RowsBuilder): typeof NO_MATCH | undefined {
  refuseHugeVectors(op);
  const types = rewriter.converter.convertTypes(typesOf(op.results));
  const operands = types && convertedOperands(op, rewriter);
  if (!operands) return NO_MATCH;
  const isRows = operands[0]?.is(llvm.LLVMArrayType);
  rewriter.replace(op, isRows ? mapRows(rewriter, operands, types, build) : build(rewriter, operands, types));
  return undefined;
}

/** Declares a lowering by what it does to scalars or 1-D vectors. `type` is that of the first result. */
export function elementwise<S extends Signature>(
  root: OpDefinition<S>,
  build: (op: View<S>, row: Adaptor<S>, builder: Builder, type: Type) => Value | readonly Value[],
  applies: (op: View<S>) => boolean = () => true,
): ConversionPattern {
  const apply = (op: Operation, rewriter: ConversionRewriter): MatchResult => {
    const view = root.view(op);
    if (hasForeignFloats(op) || !applies(view)) return NO_MATCH;
    return lowerRows(op, rewriter, (builder, rows, types) => {
      const built = build(view, root.adaptor(op, rows), builder, types[0]);
      return built instanceof Value ? [built] : built;
    });
  };
  return { root, benefit: 1, apply };
}

/** Gives `to` each property of `from` that it has a place for, where `fastmath` is called `fastmathFlags`. */
function copyProperties(from: Operation, to: Operation): void {
  if (from.properties === from.info.defaultProperties(from.context)) return;
  for (const { name, position, rule } of from.info.properties) {
    const attribute = from.properties[position];
    if (!attribute || from.info.isAtDefault(from, position)) continue;
    const target = to.info.properties[to.info.propertySlot(name === "fastmath" ? "fastmathFlags" : name)];
    if (!target) continue;
    const isPlain = attribute instanceof IntegerAttr;
    to.setAttribute(target.name, isPlain ? attribute : target.rule.encode(rule.decode(attribute), to.context));
  }
}

/** How a one-to-one lowering departs from the usual. */
export interface OneToOneOptions {
  /** Properties of the new op, as plain values, that the old one does not have. */
  readonly properties?: Readonly<Record<string, unknown>>;
  /** Whether the op only passes bits along, so that floats which LLVM lacks are no obstacle. */
  readonly movesBits?: boolean;
}

/** Lowers `root` to `target`, which has the same operands in the same order and one result. Flags and attributes carry over. */
export function oneToOne(
  root: OpInfo,
  target: OpInfo,
  { properties, movesBits }: OneToOneOptions = {},
): ConversionPattern {
  const build = (op: Operation, operands: readonly Value[], types: readonly Type[]): Operation => {
    const lowered = new Operation(target, op.loc, operands, types, target.defaultProperties(op.context), op.attributes);
    copyProperties(op, lowered);
    if (properties)
      for (const { name, rule } of target.properties)
        if (name in properties) lowered.setAttribute(name, rule.encode(properties[name], op.context));
    return lowered;
  };
  return {
    root,
    benefit: 1,
    apply: (op, rewriter) =>
      !movesBits && hasForeignFloats(op)
        ? NO_MATCH
        : lowerRows(op, rewriter, (builder, rows, types) => builder.insert(build(op, rows, types)).results),
  };
}

/** Builds a constant of an LLVM scalar or 1-D vector type, with `value` in each element. */
export function splatConstant(builder: Builder, res: Type, value: number | bigint): Value {
  return buildConstant(builder, res, numberAttr(res, value));
}

/** The two members of the struct that an intrinsic gave. */
export function unpackPair(builder: Builder, container: Value): Value[] {
  return [0, 1].map((i) => buildExtraction(builder, container, [i]));
}
