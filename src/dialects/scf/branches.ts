// The ops that run at most one of their regions, once.
import {
  anyRegion,
  anyType,
  atMostOneBlock,
  count,
  DenseArrayAttr,
  defineOp,
  i1,
  i64ArrayAttr,
  index,
  type Operation,
  Region,
  singleBlock,
  Trait,
  typesOf,
  unitAttr,
  type Verdict,
  variadic,
} from "../../ir/index.ts";
import { checkYields, YieldOp } from "./yield.ts";

function checkBranches(op: Operation): Verdict {
  if (op.regions.some(({ first }) => first && first.arguments.length > 0)) return "passes no arguments to its regions";
  return checkYields(op, "its results need", typesOf(op.results));
}

export const IfOp = defineOp("scf.if", {
  summary: "Runs one of two regions, as a condition says.",
  operands: { condition: i1 },
  results: { results: variadic(anyType) },
  regions: { thenRegion: singleBlock, elseRegion: atMostOneBlock },
  traits: Trait.RecursiveEffects,
  implicitTerminator: YieldOp,
  speculatable: () => true,
  verify: ({ op, results, elseRegion }) =>
    results.length > 0 && elseRegion.isEmpty ? "has results, so it needs an 'else' region" : checkBranches(op),
  parse: (parser) => ({
    condition: parser.value(parser.context.i1),
    results: parser.optionalArrowTypes(),
    thenRegion: parser.region([], YieldOp),
    elseRegion: parser.accept("else") ? parser.region([], YieldOp) : new Region(),
    attributes: parser.attrDict(),
  }),
  print({ op, condition, results, thenRegion, elseRegion }, printer) {
    const style = { omitTerminator: results.length === 0 };
    printer.print` ${condition} `;
    if (results.length > 0) printer.print`-> (${typesOf(results)}) `;
    printer.region(thenRegion, style);
    if (!elseRegion.isEmpty) {
      printer.write(" else ");
      printer.region(elseRegion, style);
    }
    printer.attrDict(op);
  },
});

/** The case values of an `scf.index_switch`, exact over all 64 bits. */
export function caseValues(op: Operation): bigint[] {
  const cases = op.getAttribute("cases");
  return cases instanceof DenseArrayAttr ? cases.values : [];
}

export const IndexSwitchOp = defineOp("scf.index_switch", {
  summary: "Runs the region whose case equals an index, or else the default region.",
  operands: { arg: index },
  results: { results: variadic(anyType) },
  properties: { cases: i64ArrayAttr },
  regions: { defaultRegion: singleBlock, caseRegions: variadic(singleBlock) },
  traits: Trait.RecursiveEffects,
  implicitTerminator: YieldOp,
  verify({ op, caseRegions }) {
    const cases = caseValues(op);
    if (cases.length !== caseRegions.length)
      return `has ${count(cases.length, "case value")}, but ${count(caseRegions.length, "case region")}`;
    const seen = new Set<bigint>();
    for (const value of cases) {
      if (seen.has(value)) return `has the case ${value} twice`;
      seen.add(value);
    }
    if (op.regions.some(({ entry }) => entry.last?.info !== YieldOp)) return "needs its regions to end in 'scf.yield'";
    return checkBranches(op);
  },
  parse(parser) {
    const { context } = parser;
    const arg = parser.value(context.index);
    const attributes = parser.attrDict();
    const results = parser.accept("->") ? parser.types() : [];
    const values: bigint[] = [];
    const caseRegions: Region[] = [];
    while (parser.accept("case")) {
      values.push(parser.integerOf(context.i64));
      caseRegions.push(parser.region());
    }
    parser.expect("default");
    const defaultRegion = parser.region([], YieldOp);
    return { arg, attributes, results, cases: DenseArrayAttr.get(context.i64, values), caseRegions, defaultRegion };
  },
  print({ op, arg, results, caseRegions, defaultRegion }, printer) {
    printer.print` ${arg}`;
    printer.attrDict(op, ["cases"]);
    if (results.length > 0) printer.print` -> ${typesOf(results)}`;
    printer.write(" ");
    for (const [i, value] of caseValues(op).entries()) {
      printer.newline();
      printer.print`case ${value} `;
      printer.region(caseRegions[i]);
    }
    printer.newline();
    printer.write("default ");
    printer.region(defaultRegion, {
      omitTerminator: results.length === 0 && defaultRegion.first?.last?.attributes.isEmpty,
    });
  },
});

export const ExecuteRegionOp = defineOp("scf.execute_region", {
  summary: "Runs a region of any number of blocks once, in a place that allows only one block.",
  results: { results: variadic(anyType) },
  properties: { no_inline: unitAttr },
  regions: { region: anyRegion },
  traits: Trait.RecursiveEffects,
  verify: ({ op, region }) => (region.isEmpty ? "needs at least one block" : checkBranches(op)),
  parse: (parser) => ({
    results: parser.optionalArrowTypes(),
    no_inline: parser.accept("no_inline"),
    region: parser.region(),
    attributes: parser.attrDict(),
  }),
  print({ op, results, no_inline, region }, printer) {
    printer.optionalArrowTypes(typesOf(results));
    printer.write(no_inline ? " no_inline " : " ");
    printer.region(region);
    printer.attrDict(op, ["no_inline"]);
  },
});
