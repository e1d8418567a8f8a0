// The sequential loops.
import {
  anyType,
  checkTypesMatch,
  constantInteger,
  count,
  defineOp,
  functionType,
  i1,
  type OpParser,
  type OpPrinter,
  type RegionArgument,
  sameAs,
  signlessIntegerOrIndex,
  singleBlock,
  Trait,
  type Type,
  typesOf,
  unitAttr,
  type Value,
  type ValueName,
  variadic,
} from "../../ir/index.ts";
import { checkYields, YieldOp } from "./yield.ts";

/** Writes `prefix(%argument = %initial, ...)`, unless there are no values. */
export function printAssignments(
  printer: OpPrinter,
  prefix: string,
  blockArguments: readonly Value[],
  initial: readonly Value[],
): void {
  if (initial.length === 0) return;
  printer.print`${prefix}(${initial.map((value, i) => `${blockArguments[i].printedName} = ${value.printedName}`)})`;
}

/** Pairs the names of the values that a loop carries with their types. */
export function carriedArguments(
  parser: OpParser,
  names: readonly ValueName[],
  types: readonly Type[],
): RegionArgument[] {
  if (names.length !== types.length)
    parser.failOp(`carries ${count(names.length, "value")}, but lists ${count(types.length, "type")}`);
  return names.map((name, i) => ({ name, type: types[i] }));
}

/** What a loop that carries nothing has in the place of its assignments. */
export const NO_ASSIGNMENTS: { names: ValueName[]; values: ValueName[] } = { names: [], values: [] };

export const ForOp = defineOp("scf.for", {
  summary: "Counts from a lower bound up to an upper bound, and carries values from each iteration to the next.",
  operands: {
    lowerBound: signlessIntegerOrIndex,
    upperBound: sameAs("lowerBound", signlessIntegerOrIndex),
    step: sameAs("lowerBound", signlessIntegerOrIndex),
    initArgs: variadic(anyType),
  },
  results: { results: variadic(anyType) },
  properties: { unsignedCmp: unitAttr },
  regions: { region: singleBlock },
  traits: Trait.RecursiveEffects | Trait.AllocationScope,
  implicitTerminator: YieldOp,
  // With a larger step the counter might wrap around, and the loop never end.
  speculatable: ({ step }) => constantInteger(step) === 1n,
  verify({ op, lowerBound, initArgs, results, region }) {
    const types = typesOf(results);
    return (
      checkTypesMatch("starts with", "value", typesOf(initArgs), "its results need", types) ??
      checkTypesMatch("has a body with", "argument", typesOf(region.entry.arguments), "the loop passes", [
        lowerBound.type,
        ...types,
      ]) ??
      checkYields(op, "the loop carries", types)
    );
  },
  parse(parser) {
    const unsignedCmp = parser.accept("unsigned");
    const name = parser.newName();
    const bounds = ["=", "to", "step"].map((keyword) => {
      parser.expect(keyword);
      return parser.operand();
    });
    const isCarrying = parser.accept("iter_args");
    const { names, values } = isCarrying ? parser.assignments() : NO_ASSIGNMENTS;
    if (isCarrying) parser.expect("->");
    const results = isCarrying ? parser.resultTypes() : [];
    const carried = carriedArguments(parser, names, results);
    const type = parser.accept(":") ? parser.type() : parser.context.index;
    const region = parser.region([{ name, type }, ...carried], YieldOp);
    const [lowerBound, upperBound, step] = parser.resolveAll(bounds, type);
    const initArgs = parser.resolveAll(values, results);
    return { unsignedCmp, lowerBound, upperBound, step, initArgs, results, region, attributes: parser.attrDict() };
  },
  print({ op, unsignedCmp, lowerBound, upperBound, step, initArgs, region }, printer) {
    const [counter, ...carried] = region.entry.arguments;
    printer.print`${unsignedCmp ? " unsigned" : ""} ${counter} = ${lowerBound} to ${upperBound} step ${step}`;
    printAssignments(printer, " iter_args", carried, initArgs);
    if (initArgs.length > 0) printer.print` -> (${typesOf(initArgs)})`;
    if (counter.type !== op.context.index) printer.print`  : ${counter.type}`;
    printer.write(" ");
    printer.region(region, { omitEntryArguments: true, omitTerminator: initArgs.length === 0 });
    printer.attrDict(op, ["unsignedCmp"]);
  },
});

export const ConditionOp = defineOp("scf.condition", {
  summary: "Ends the test of a while loop: passes values on to its body, or out of the loop.",
  operands: { condition: i1, args: variadic(anyType) },
  traits: Trait.Pure | Trait.Terminator,
  parents: ["scf.while"],
  format: "`(` $condition `)` attr-dict ($args^ `:` type($args))?",
});

export const WhileOp = defineOp("scf.while", {
  summary: "Runs a test and a body in turn, until the test fails.",
  operands: { inits: variadic(anyType) },
  results: { results: variadic(anyType) },
  regions: { before: singleBlock, after: singleBlock },
  traits: Trait.RecursiveEffects,
  verify({ op, inits, results, before, after }) {
    const test = ConditionOp.match(before.entry.last);
    if (!test) return "needs its first region to end in 'scf.condition'";
    if (after.entry.last?.info !== YieldOp) return "needs its second region to end in 'scf.yield'";
    const [tested, passed] = [typesOf(before.entry.arguments), typesOf(test.args)];
    return (
      checkTypesMatch("starts with", "value", typesOf(inits), "its first region takes", tested) ??
      checkTypesMatch("passes on", "value", passed, "its second region takes", typesOf(after.entry.arguments)) ??
      checkTypesMatch("passes on", "value", passed, "its results need", typesOf(results)) ??
      checkYields(op, "its first region takes", tested)
    );
  },
  parse(parser) {
    const { names, values } = parser.at("(") ? parser.assignments() : NO_ASSIGNMENTS;
    parser.expect(":");
    const { inputs, results } = parser.typeThatIs(functionType);
    const carried = carriedArguments(parser, names, inputs);
    const inits = parser.resolveAll(values, inputs);
    const before = parser.region(carried);
    parser.expect("do");
    return { inits, results, before, after: parser.region(), attributes: parser.attrDictWithKeyword() };
  },
  print({ op, inits, results, before, after }, printer) {
    printAssignments(printer, " ", before.entry.arguments, inits);
    printer.print` : ${printer.formatter.functionalType(typesOf(inits), typesOf(results))} `;
    printer.region(before, { omitEntryArguments: true });
    printer.write(" do ");
    printer.region(after);
    printer.attrDictWithKeyword(op);
  },
});
