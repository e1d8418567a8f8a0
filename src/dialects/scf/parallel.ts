import {
  anyType,
  checkTypesMatch,
  constantInteger,
  count,
  defineOp,
  index,
  type OpParser,
  opError,
  type RegionArgument,
  sameElements,
  singleBlock,
  Trait,
  typesOf,
  variadic,
} from "../../ir/index.ts";

/** `(%i, %j)` */
export function parseCounters(parser: OpParser): RegionArgument[] {
  return parser.list("()", () => parser.untypedArgument(parser.context.index));
}

export const ReduceReturnOp = defineOp("scf.reduce.return", {
  summary: "Ends a reduction's region with the combined value.",
  operands: { result: anyType },
  traits: Trait.Pure | Trait.Terminator,
  parents: ["scf.reduce"],
  format: "$result attr-dict `:` type($result)",
  verify({ op, result }) {
    const expected = op.block?.arguments.at(0)?.type;
    return !expected || result.type === expected ? undefined : `gives ${result.type}, but combines two ${expected}`;
  },
});

export const ReduceOp = defineOp("scf.reduce", {
  summary: "Ends the body of a parallel loop, and says how to combine the values of its iterations.",
  operands: { operands: variadic(anyType) },
  regions: { reductions: variadic(singleBlock) },
  traits: Trait.Terminator | Trait.RecursiveEffects,
  parents: ["scf.parallel"],
  format: "(`(` $operands^ `:` type($operands) `)`)? $reductions attr-dict",
  verifyRegions({ operands, reductions }) {
    if (operands.length !== reductions.length)
      return `has ${count(operands.length, "operand")}, but ${count(reductions.length, "region")}`;
    for (const [i, { entry }] of reductions.entries()) {
      const { type } = operands[i];
      if (!sameElements(typesOf(entry.arguments), [type, type])) return `needs two ${type} arguments in region #${i}`;
      if (entry.last?.info !== ReduceReturnOp) return `needs region #${i} to end in 'scf.reduce.return'`;
    }
    return undefined;
  },
});

export const ParallelOp = defineOp("scf.parallel", {
  summary: "Runs its body for each point of a box of indices, in any order or at once, with optional reductions.",
  operands: {
    lowerBound: variadic(index),
    upperBound: variadic(index),
    step: variadic(index),
    initVals: variadic(anyType),
  },
  results: { results: variadic(anyType) },
  regions: { region: singleBlock },
  traits: Trait.RecursiveEffects | Trait.AllocationScope,
  implicitTerminator: ReduceOp,
  verify({ lowerBound, upperBound, step, initVals, results, region }) {
    if (step.length === 0) return "needs at least one dimension";
    if (lowerBound.length !== step.length || upperBound.length !== step.length)
      return "needs a lower bound, an upper bound and a step for each dimension";
    if (step.some((value) => (constantInteger(value) ?? 1n) <= 0n)) return "needs positive steps";
    const body = region.entry;
    const reduce = ReduceOp.match(body.last);
    if (!reduce) return "needs its body to end in 'scf.reduce'";
    if (reduce.reductions.length !== results.length)
      return `has ${count(results.length, "result")}, but ${count(reduce.reductions.length, "reduction")}`;
    const types = typesOf(results);
    const reduced = checkTypesMatch("reduces", "value", typesOf(reduce.operands), "the loop's results need", types);
    return (
      checkTypesMatch("has a body with", "argument", typesOf(body.arguments), "the loop passes", typesOf(step)) ??
      checkTypesMatch("starts with", "value", typesOf(initVals), "its results need", types) ??
      (typeof reduced === "string" ? opError(reduce.op, reduced) : reduced)
    );
  },
  parse(parser) {
    const counters = parseCounters(parser);
    const [lowerBound, upperBound, step] = ["=", "to", "step"].map((keyword) => {
      parser.expect(keyword);
      const { offset } = parser;
      const values = parser.list("()", () => parser.value(parser.context.index));
      if (values.length !== counters.length) parser.fail(`expected ${count(counters.length, "value")}`, offset);
      return values;
    });
    const initial = parser.accept("init") ? parser.list("()", () => parser.operand()) : [];
    const results = parser.optionalArrowTypes();
    const region = parser.region(counters, ReduceOp);
    const initVals = parser.resolveAll(initial, results);
    return { lowerBound, upperBound, step, initVals, results, region, attributes: parser.attrDict() };
  },
  print({ op, lowerBound, upperBound, step, initVals, results, region }, printer) {
    printer.print` (${region.entry.arguments}) = (${lowerBound}) to (${upperBound}) step (${step})`;
    if (initVals.length > 0) printer.print` init (${initVals})`;
    printer.optionalArrowTypes(typesOf(results));
    printer.write(" ");
    printer.region(region, { omitEntryArguments: true });
    printer.attrDict(op);
  },
});
