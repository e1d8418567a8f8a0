// Carries a change of types through loops and branches.
import * as affine from "../../../dialects/affine/index.ts";
import * as cf from "../../../dialects/cf/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  type Dialect,
  type MatchResult,
  NO_MATCH,
  Operation,
  Region,
  RegionFlow,
  Trait,
  typesOf,
} from "../../../ir/index.ts";
import {
  type ConversionPattern,
  type ConversionRewriter,
  convertedOperands,
} from "../../framework/conversion/index.ts";

/** Rebuilds an op that only passes values on, with the converted form of each, and converts the blocks that get them. */
function passConverted(op: Operation, rewriter: ConversionRewriter): MatchResult {
  const { converter } = rewriter;
  const { info, loc, properties, attributes, successors } = op;
  const results = converter.convertTypes(typesOf(op.results));
  const operands = results && !converter.isLegal(op) ? convertedOperands(op, rewriter) : undefined;
  if (!results || !operands) return NO_MATCH;
  const regions = op.regions.map(() => new Region());
  for (const [i, region] of regions.entries()) region.takeBlocks(op.regions[i]);
  const converted = rewriter.insert(
    new Operation(info, loc, operands, results, properties, attributes, regions, successors),
  );
  for (const block of [...regions.flatMap((region) => region.blocks), ...successors]) rewriter.convertSignature(block);
  rewriter.replace(op, converted.results);
}

/** Converts the types that the loops, branches and terminators of `scf`, `cf` and `affine` carry, and those of `others`. */
export function controlFlowTypeConversionPatterns(...others: readonly Dialect[]): ConversionPattern[] {
  return [scf.dialect, cf.dialect, affine.dialect, ...others]
    .flatMap((dialect) => [...dialect.ops.values()])
    .filter((info) => RegionFlow.isImplementedBy(info) || (info.traits & Trait.Terminator) !== 0)
    .map((root) => ({ root, benefit: 0, apply: passConverted }));
}
