// The sequential loop and the branch.
import {
  AffineExpr,
  AffineMap,
  AffineMapAttr,
  affineMapAttr,
  anyType,
  atMostOneBlock,
  bigIntegerAttr,
  checkTypesMatch,
  defineOp,
  type IntegerSet,
  IntegerSetAttr,
  index,
  type Operation,
  type OpParser,
  type OpPrinter,
  propertyKind,
  Region,
  singleBlock,
  Trait,
  typesOf,
  type Value,
  variadic,
} from "../../ir/index.ts";
import { carriedArguments, NO_ASSIGNMENTS, printAssignments } from "../scf/loops.ts";
import {
  type AppliedMap,
  checkOperandCount,
  dividesSafely,
  parseInputsOf,
  parseMapAttribute,
  printInputs,
} from "./applied-map.ts";
import { checkDimsAndSymbols } from "./validity.ts";

export const AffineYieldOp = defineOp("affine.yield", {
  summary: "Ends a region, and hands values to the affine op around it.",
  operands: { operands: variadic(anyType) },
  traits: Trait.Pure | Trait.ReturnLike,
  parents: ["affine.for", "affine.if", "affine.parallel"],
  format: "attr-dict ($operands^ `:` type($operands))?",
  verify: ({ op, operands }) =>
    checkTypesMatch(
      "yields",
      "value",
      typesOf(operands),
      "the op around it gives",
      typesOf(op.parentOp?.results ?? []),
    ),
});

/** The two bounds of a loop: it starts at the largest result of one, and ends at the smallest result of the other. */
export interface AffineBounds {
  readonly lower: AppliedMap;
  readonly upper: AppliedMap;
}

interface ForBoundParts {
  readonly lowerBoundMap: AffineMap;
  readonly upperBoundMap: AffineMap;
  readonly lowerBoundOperands: readonly Value[];
  readonly upperBoundOperands: readonly Value[];
}

/** The builder arguments for the bounds of an `affine.for`. */
export function forBoundParts({ lower, upper }: AffineBounds): ForBoundParts {
  return {
    lowerBoundMap: lower.map,
    lowerBoundOperands: lower.operands,
    upperBoundMap: upper.map,
    upperBoundOperands: upper.operands,
  };
}

/** The bounds of an `affine.for`. */
export function boundsOfFor(loop: ForBoundParts): AffineBounds {
  return {
    lower: { map: loop.lowerBoundMap, operands: loop.lowerBoundOperands },
    upper: { map: loop.upperBoundMap, operands: loop.upperBoundOperands },
  };
}

/** The bound that is a number, or a value that is a valid symbol. */
function simpleBound(bound: Value | number | bigint): AppliedMap {
  return typeof bound === "object"
    ? { map: new AffineMap(0, 1, [AffineExpr.symbol(0)]), operands: [bound] }
    : { map: AffineMap.constant(bound), operands: [] };
}

/** What is wrong with the operands of the bounds of `op`. */
export function checkBounds(op: Operation, { lower, upper }: AffineBounds): string | undefined {
  return (
    checkOperandCount(lower, "its lower bound") ??
    checkOperandCount(upper, "its upper bound") ??
    checkDimsAndSymbols(op, lower) ??
    checkDimsAndSymbols(op, upper)
  );
}

function parseBound(parser: OpParser, keyword: "max" | "min"): AppliedMap {
  const hasKeyword = parser.accept(keyword);
  if (parser.at("%")) return simpleBound(parser.value(parser.context.index));
  if (parser.atNumber()) return simpleBound(parser.integerOf(parser.context.index));
  const { offset } = parser;
  const map = parseMapAttribute(parser, "a bound: an integer, a value or an affine map");
  if (map.results.length > 1 && !hasKeyword)
    parser.fail(`a bound with several results starts with '${keyword}'`, offset);
  return { map, operands: parseInputsOf(parser, map) };
}

function printBound(printer: OpPrinter, op: Operation, bound: AppliedMap, keyword: "max" | "min"): void {
  const { map, operands } = bound;
  const [first] = map.results;
  if (
    map.results.length === 1 &&
    map.dimCount === 0 &&
    !first.isBinary() &&
    map.symbolCount === Number(first.isSymbol())
  )
    printer.print`${map.singleConstant ?? operands}`;
  else {
    printer.print`${map.results.length === 1 ? "" : `${keyword} `}${AffineMapAttr.get(op.context, map)}`;
    printInputs(printer, bound);
  }
}

export const AffineForOp = defineOp("affine.for", {
  summary: "Counts between affine bounds by a constant step, and carries values from each iteration to the next.",
  operands: { lowerBoundOperands: variadic(index), upperBoundOperands: variadic(index), inits: variadic(anyType) },
  results: { results: variadic(anyType) },
  properties: {
    lowerBoundMap: affineMapAttr,
    upperBoundMap: affineMapAttr,
    step: bigIntegerAttr("index", (context) => context.index),
  },
  regions: { region: singleBlock },
  traits: Trait.RecursiveEffects | Trait.AllocationScope,
  implicitTerminator: AffineYieldOp,
  speculatable: (loop) => loop.step === 1n && Object.values(boundsOfFor(loop)).every(dividesSafely),
  verify(loop) {
    const { op, inits, results, region } = loop;
    if (loop.step <= 0n) return `needs a positive step, but has ${loop.step}`;
    if (loop.lowerBoundMap.results.length === 0 || loop.upperBoundMap.results.length === 0)
      return "needs at least one result in the map of each bound";
    const types = typesOf(results);
    const passed = [op.context.index, ...types];
    return (
      checkTypesMatch("starts with", "value", typesOf(inits), "its results need", types) ??
      checkTypesMatch("has a body with", "argument", typesOf(region.entry.arguments), "the loop passes", passed) ??
      checkBounds(op, boundsOfFor(loop))
    );
  },
  parse(parser) {
    const counter = parser.untypedArgument(parser.context.index);
    parser.expect("=");
    const lower = parseBound(parser, "max");
    parser.expect("to");
    const upper = parseBound(parser, "min");
    const step = parser.accept("step") ? parser.integerOf(parser.context.index) : 1n;
    const { names, values } = parser.accept("iter_args") ? parser.assignments() : NO_ASSIGNMENTS;
    const results = parser.optionalArrowTypes();
    const carried = carriedArguments(parser, names, results);
    const inits = parser.resolveAll(values, results);
    const region = parser.region([counter, ...carried], AffineYieldOp);
    return { ...forBoundParts({ lower, upper }), step, inits, results, region, attributes: parser.attrDict() };
  },
  print(loop, printer) {
    const { op, step, inits, region } = loop;
    const { lower, upper } = boundsOfFor(loop);
    const [counter, ...carried] = region.entry.arguments;
    printer.print` ${counter}`;
    printer.argumentLocation(counter);
    printer.write(" = ");
    printBound(printer, op, lower, "max");
    printer.write(" to ");
    printBound(printer, op, upper, "min");
    if (step !== 1n) printer.print` step ${step}`;
    printAssignments(printer, " iter_args", carried, inits);
    printer.print`${inits.length > 0 ? ` -> (${printer.spell(typesOf(inits))})` : ""} `;
    printer.region(region, { omitEntryArguments: true, omitTerminator: inits.length === 0 });
    printer.entries(op.attributes.entries);
  },
});

const integerSetAttr = propertyKind<IntegerSet>({
  description: "an affine set",
  decode: (attribute) => (attribute instanceof IntegerSetAttr ? attribute.value : undefined),
  encode: (value, context) => IntegerSetAttr.get(context, value),
});

/** The expressions that an `affine.if` compares with zero. */
export function constraintsOf(branch: { condition: IntegerSet; operands: readonly Value[] }): AppliedMap {
  return { map: branch.condition.constraints, operands: branch.operands };
}

export const AffineIfOp = defineOp("affine.if", {
  summary: "Runs one region if its operands lie in an affine set, and otherwise the other.",
  operands: { operands: variadic(index) },
  results: { results: variadic(anyType) },
  properties: { condition: integerSetAttr },
  regions: { thenRegion: singleBlock, elseRegion: atMostOneBlock },
  traits: Trait.RecursiveEffects,
  implicitTerminator: AffineYieldOp,
  speculatable: (branch) => dividesSafely(constraintsOf(branch)),
  verify(branch) {
    const { op, results, elseRegion } = branch;
    if (op.regions.some(({ first }) => first?.arguments.length)) return "passes no arguments to its regions";
    if (results.length > 0 && elseRegion.isEmpty) return "has results, so it needs an 'else' region";
    return checkOperandCount(constraintsOf(branch), "its set") ?? checkDimsAndSymbols(op, constraintsOf(branch));
  },
  parse(parser) {
    const { offset } = parser;
    const condition = integerSetAttr.decode(parser.attribute()) ?? parser.fail("expected an affine set", offset);
    return {
      condition,
      operands: parseInputsOf(parser, condition.constraints),
      results: parser.optionalArrowTypes(),
      thenRegion: parser.region([], AffineYieldOp),
      elseRegion: parser.accept("else") ? parser.region([], AffineYieldOp) : new Region(),
      attributes: parser.attrDict(),
    };
  },
  print(branch, printer) {
    const { op, results, elseRegion } = branch;
    printer.print` ${IntegerSetAttr.get(op.context, branch.condition)}`;
    printInputs(printer, constraintsOf(branch));
    printer.optionalArrowTypes(typesOf(results));
    for (const region of elseRegion.isEmpty ? [branch.thenRegion] : op.regions) {
      printer.write(region === elseRegion ? " else " : " ");
      printer.region(region, { omitTerminator: results.length === 0 });
    }
    printer.entries(op.attributes.entries);
  },
});
