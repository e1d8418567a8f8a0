import {
  anyType,
  Block,
  checkTypesMatch,
  count,
  defineOp,
  i64ArrayAttr,
  index,
  type Operation,
  type OpParser,
  optional,
  type Region,
  type Shape,
  sameElements,
  singleBlock,
  Trait,
  typesOf,
  VectorType,
  type Verdict,
  variadic,
} from "../../ir/index.ts";
import { MultiDimReductionOp, OuterProductOp, ReductionOp } from "./arithmetic-ops.ts";
import { ContractionOp, contractionBounds } from "./contract.ts";
import { GatherOp } from "./memory-ops.ts";
import { TransferReadOp, TransferWriteOp, transferMaskType } from "./transfer-ops.ts";
import { anyMask, checkType, rankedMask } from "./type-rules.ts";

/** The shape that the bounds of a mask refer to: a 0-D mask has one bound. */
export function maskExtents(type: VectorType): Shape {
  return type.rank > 0 ? type.shape : [1];
}

function checkBoundCount(type: VectorType, given: number): Verdict {
  const needed = maskExtents(type).length;
  return given === needed ? undefined : `needs ${count(needed, "bound")} for ${type}, but has ${given}`;
}

export const ConstantMaskOp = defineOp("vector.constant_mask", {
  summary: "Gives a mask that is set below a constant bound in each dimension.",
  properties: { mask_dim_sizes: i64ArrayAttr },
  results: { result: anyMask },
  traits: Trait.Pure,
  format: "$mask_dim_sizes attr-dict `:` type($result)",
  verify({ mask_dim_sizes: bounds, result: { type } }) {
    const stray = bounds.find((bound, dim) => bound < 0 || bound > maskExtents(type)[dim]);
    if (stray !== undefined) return `has the bound ${stray}, which is outside ${type}`;
    if (bounds.includes(0) && bounds.some((bound) => bound !== 0)) return "is empty, so all of its bounds must be 0";
    return checkBoundCount(type, bounds.length);
  },
});

export const CreateMaskOp = defineOp("vector.create_mask", {
  summary: "Gives a mask that is set below a bound in each dimension.",
  operands: { operands: variadic(index) },
  results: { result: anyMask },
  traits: Trait.Pure,
  format: "$operands attr-dict `:` type($result)",
  verify: ({ operands, result }) => checkBoundCount(result.type, operands.length),
});

export const YieldOp = defineOp("vector.yield", {
  summary: "Ends the region of a 'vector.mask' with its results.",
  operands: { operands: variadic(anyType) },
  traits: Trait.Pure | Trait.ReturnLike,
  format: "attr-dict ($operands^ `:` type($operands))?",
});

/** The shape of the mask that `op` takes, if it can be masked. */
function maskShapeFor(op: Operation): Shape | undefined {
  const [read, write, contract] = [TransferReadOp.match(op), TransferWriteOp.match(op), ContractionOp.match(op)];
  if (read) return transferMaskType(read.vector.type, read.permutation_map).shape;
  if (write) return transferMaskType(write.valueToStore.type, write.permutation_map).shape;
  if (contract) return contractionBounds(contract);
  const vector =
    ReductionOp.match(op)?.vector ??
    MultiDimReductionOp.match(op)?.source ??
    (OuterProductOp.match(op) ?? GatherOp.match(op))?.result;
  return vector?.type.shape;
}

/** `{ op }`, to which a terminator that yields the results of the op is added. */
function parseMaskRegion(parser: OpParser): Region {
  const region = parser.region();
  const block = region.first ?? new Block();
  if (region.isEmpty) region.insert(block);
  if (!YieldOp.match(block.last))
    block.insert(YieldOp.build(parser.context, parser.locate(parser.opOffset), { operands: block.last?.results }).op);
  return region;
}

export const MaskOp = defineOp("vector.mask", {
  summary: "Runs the op inside it only on the elements that a mask selects.",
  operands: { mask: rankedMask, passthru: optional(anyType) },
  results: { results: variadic(anyType) },
  regions: { maskRegion: singleBlock },
  traits: Trait.RecursiveEffects | Trait.Predicates,
  // The shape of the mask can be told only once the op inside is known to be valid.
  verifyRegions({ mask, passthru, results, maskRegion }) {
    const ops = maskRegion.first?.ops ?? [];
    const terminator = YieldOp.match(ops.at(-1));
    if (!terminator || ops.length > 2 || maskRegion.first?.arguments.length)
      return "needs a region without arguments that holds at most one op and a 'vector.yield'";
    const fault = checkTypesMatch("yields", "value", typesOf(terminator.operands), "it declares", typesOf(results));
    if (fault || ops.length === 1) return fault;
    const [masked] = ops;
    const shape = maskShapeFor(masked);
    if (!shape) return `cannot mask '${masked.name}'`;
    if (!sameElements(terminator.operands, masked.results)) return `must yield the results of its '${masked.name}'`;
    if (passthru && !TransferReadOp.match(masked)) return `cannot have a pass-through value for '${masked.name}'`;
    return (
      checkType("mask", mask.type, VectorType.get(shape, mask.type.elementType)) ??
      (passthru && checkType("pass-through value", passthru.type, results[0].type))
    );
  },
  parse(parser) {
    const mask = parser.operand();
    const passthru = parser.accept(",") ? parser.operand() : undefined;
    const maskRegion = parseMaskRegion(parser);
    const attributes = parser.attrDict();
    const maskType = parser.colonType();
    const results = parser.optionalArrowTypes();
    if (passthru && results.length === 0) parser.failOp("has a pass-through value, so it needs a result");
    return {
      mask: parser.resolve(mask, maskType),
      passthru: passthru && parser.resolve(passthru, results[0]),
      maskRegion,
      results,
      attributes,
    };
  },
  print({ op, mask, results, maskRegion }, printer) {
    printer.print` ${op.operands} { `;
    const masked = maskRegion.first?.first;
    if (masked) printer.operationWithoutResults(masked);
    printer.write(" }");
    printer.attrDict(op);
    printer.print` : ${mask.type}`;
    if (results.length > 0) printer.print` -> ${typesOf(results)}`;
  },
});
