import {
  anyAttr,
  anyType,
  arrayAttr,
  Block,
  Builder,
  checkTypesMatch,
  count,
  DestinationLike,
  defineOp,
  InsertionPoint,
  i64ArrayAttr,
  index,
  instanceOf,
  type OpParser,
  opError,
  optional,
  Region,
  singleBlock,
  TensorType,
  Trait,
  typesOf,
  type Value,
  type ViewOf,
  variadic,
} from "../../ir/index.ts";
import {
  checkMixedList,
  knownConstant,
  type Mixed,
  mergeMixed,
  parseMixedList,
  printMixedList,
  type SplitList,
} from "../mixed-values.ts";
import { carriedArguments, NO_ASSIGNMENTS, printAssignments } from "./loops.ts";
import { parseCounters } from "./parallel.ts";

export const InParallelOp = defineOp("scf.forall.in_parallel", {
  summary: "Ends the body of an scf.forall. Its region holds the updates of the shared tensors.",
  regions: { region: singleBlock },
  traits: Trait.Pure | Trait.Terminator | Trait.NoTerminator | Trait.GraphRegions,
  parents: ["scf.forall"],
  verifyRegions({ op, region }) {
    const forall = op.parentOp;
    const shared: readonly Value[] =
      op.block?.arguments.slice(op.block.arguments.length - (forall?.resultCount ?? 0)) ?? [];
    for (const update of region.entry.ops) {
      const destinations = update.resultCount === 0 ? DestinationLike.of(update)?.destinations : undefined;
      if (!destinations) return `can only hold updates of shared tensors, not '${update.name}'`;
      if (!destinations.every(({ value }) => shared.includes(value)))
        return opError(update, "can only update a tensor that its 'scf.forall' lists in 'shared_outs'");
    }
    return undefined;
  },
  parse(parser) {
    const region = parser.region();
    return { region: region.isEmpty ? new Region(new Block()) : region, attributes: parser.attrDict() };
  },
  print({ op, region }, printer) {
    printer.write(" ");
    printer.region(region);
    printer.attrDict(op);
  },
});

/** `keyword (%n, 4)` */
function parseBounds(parser: OpParser, keyword: string): SplitList {
  parser.expect(keyword);
  const { statics, dynamics } = parseMixedList(parser, "()");
  return { statics, dynamics: parser.resolveAll(dynamics, parser.context.index) };
}

/** The properties and operands of an `scf.forall` that has these bounds. */
export function forallBounds(
  lower: SplitList,
  upper: SplitList,
  step: SplitList,
): Record<`static${Bound}`, readonly number[]> & Record<`dynamic${Bound}`, readonly Value[]> {
  return {
    staticLowerBound: lower.statics,
    staticUpperBound: upper.statics,
    staticStep: step.statics,
    dynamicLowerBound: lower.dynamics,
    dynamicUpperBound: upper.dynamics,
    dynamicStep: step.dynamics,
  };
}

type Bound = "LowerBound" | "UpperBound" | "Step";

export const ForallOp = defineOp("scf.forall", {
  summary: "Runs its body for each point of a box of indices, as if each had a thread of its own.",
  operands: {
    dynamicLowerBound: variadic(index),
    dynamicUpperBound: variadic(index),
    dynamicStep: variadic(index),
    outputs: variadic(instanceOf("a ranked tensor", TensorType)),
  },
  results: { results: variadic(anyType) },
  properties: {
    staticLowerBound: i64ArrayAttr,
    staticUpperBound: i64ArrayAttr,
    staticStep: i64ArrayAttr,
    mapping: optional(arrayAttr(anyAttr)),
  },
  regions: { region: singleBlock },
  traits: Trait.RecursiveEffects | Trait.AllocationScope,
  implicitTerminator: InParallelOp,
  verify(forall) {
    const { op, staticUpperBound, mapping = [] } = forall;
    const rank = staticUpperBound.length;
    if (mapping.length > 0 && mapping.length !== rank)
      return `has ${count(rank, "dimension")}, but its mapping has ${mapping.length}`;
    const shared = typesOf(forall.outputs);
    const passed = [...staticUpperBound.map(() => op.context.index), ...shared];
    return (
      checkTypesMatch("has", "result", typesOf(op.results), "its shared outputs need", shared) ??
      checkTypesMatch(
        "has a body with",
        "argument",
        typesOf(forall.region.entry.arguments),
        "the loop passes",
        passed,
      ) ??
      checkMixedList("lower bound", { statics: forall.staticLowerBound, dynamics: forall.dynamicLowerBound }, rank) ??
      checkMixedList("upper bound", { statics: staticUpperBound, dynamics: forall.dynamicUpperBound }) ??
      checkMixedList("step", { statics: forall.staticStep, dynamics: forall.dynamicStep }, rank)
    );
  },
  parse(parser) {
    const counters = parseCounters(parser);
    const all = (value: number): SplitList => ({ statics: counters.map(() => value), dynamics: [] });
    const bounds = parser.at("in")
      ? forallBounds(all(0), parseBounds(parser, "in"), all(1))
      : forallBounds(parseBounds(parser, "="), parseBounds(parser, "to"), parseBounds(parser, "step"));
    const { names, values } = parser.accept("shared_outs") ? parser.assignments() : NO_ASSIGNMENTS;
    const results = parser.optionalArrowTypes();
    const region = parser.region([...counters, ...carriedArguments(parser, names, results)]);
    if (region.isEmpty) region.insert(new Block());
    if (!region.entry.terminator?.info.isRegistered) {
      const b = new Builder(parser.context, InsertionPoint.atEnd(region.entry), parser.locate(parser.opOffset));
      b.create(InParallelOp, { region: new Region(new Block()) });
    }
    return { ...bounds, outputs: parser.resolveAll(values, results), results, region, attributes: parser.attrDict() };
  },
  print(forall, printer) {
    const { op, outputs, region, staticLowerBound, staticStep } = forall;
    const list = (keyword: string, statics: readonly number[], dynamics: readonly Value[]): void => {
      printer.print` ${keyword} `;
      printMixedList(printer, mergeMixed(statics, dynamics), "()");
    };
    const isNormal =
      mergeMixed(staticLowerBound, forall.dynamicLowerBound).every((bound) => knownConstant(bound) === 0) &&
      mergeMixed(staticStep, forall.dynamicStep).every((step) => knownConstant(step) === 1);
    printer.print` (${region.entry.arguments.slice(0, staticStep.length)})`;
    if (!isNormal) list("=", staticLowerBound, forall.dynamicLowerBound);
    list(isNormal ? "in" : "to", forall.staticUpperBound, forall.dynamicUpperBound);
    if (!isNormal) list("step", staticStep, forall.dynamicStep);
    printAssignments(printer, " shared_outs", region.entry.arguments.slice(staticStep.length), outputs);
    if (outputs.length > 0) printer.print` -> (${typesOf(op.results)})`;
    printer.write(" ");
    printer.region(region, { omitEntryArguments: true, omitTerminator: outputs.length === 0 });
    printer.attrDict(op, ["staticLowerBound", "staticUpperBound", "staticStep"]);
  },
});

/** The lower bounds, upper bounds and steps of an `scf.forall`. */
export function boundsOf(forall: ViewOf<typeof ForallOp>): [lower: Mixed[], upper: Mixed[], step: Mixed[]] {
  return [
    mergeMixed(forall.staticLowerBound, forall.dynamicLowerBound),
    mergeMixed(forall.staticUpperBound, forall.dynamicUpperBound),
    mergeMixed(forall.staticStep, forall.dynamicStep),
  ];
}
