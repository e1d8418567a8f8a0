import {
  allocates,
  anyMemRef,
  anyType,
  checkTypesMatch,
  count,
  defineOp,
  frees,
  index,
  type MemRefType,
  optional,
  rankedMemRef,
  someBlocks,
  Trait,
  typesOf,
  type Value,
  type Verdict,
  variadic,
  where,
} from "../../../ir/index.ts";
import { checkDynamicSizes } from "../../shapes.ts";
import { checkSameStorage, hasIdentityLayout, layoutMap } from "../types/layouts.ts";
import { alignmentAttr } from "./rules.ts";

const allocation = {
  operands: { dynamicSizes: variadic(index), symbolOperands: variadic(index) },
  results: { memref: rankedMemRef },
  properties: { alignment: alignmentAttr },
  effects: [allocates("memref")],
  format: "`(`$dynamicSizes`)` (`` `[` $symbolOperands^ `]`)? attr-dict `:` type($memref)",
};

function checkAllocation(type: MemRefType, sizes: readonly Value[], symbols: readonly Value[]): Verdict {
  const wanted = type.layout ? layoutMap(type).symbolCount : 0;
  if (symbols.length !== wanted)
    return `needs ${count(wanted, "symbol")} for the layout of ${type}, but has ${symbols.length}`;
  return checkDynamicSizes(type, sizes.length);
}

export const AllocOp = defineOp("memref.alloc", {
  summary: "Allocates a buffer on the heap.",
  ...allocation,
  resultNames: () => "alloc",
  verifySignature: ({ memref, dynamicSizes, symbolOperands }) =>
    checkAllocation(memref.type, dynamicSizes, symbolOperands),
});

export const AllocaOp = defineOp("memref.alloca", {
  summary: "Allocates a buffer on the stack, until the nearest function or allocation scope ends.",
  ...allocation,
  resultNames: () => "alloca",
  verifySignature: ({ memref, dynamicSizes, symbolOperands }) =>
    checkAllocation(memref.type, dynamicSizes, symbolOperands),
  verify: ({ op }) =>
    op.findAncestor((ancestor) => ancestor.hasTrait(Trait.AllocationScope))
      ? undefined
      : "must be inside a function, or another op that frees stack allocations",
});

const flatBuffer = where(
  rankedMemRef,
  "a memref of rank 1 with the identity layout",
  (type) => type.rank === 1 && hasIdentityLayout(type),
);

export const ReallocOp = defineOp("memref.realloc", {
  summary: "Changes the size of a heap buffer and keeps the elements that fit, moving them if need be.",
  operands: { source: flatBuffer, dynamicResultSize: optional(index) },
  results: { result: flatBuffer },
  properties: { alignment: alignmentAttr },
  effects: [frees("source"), allocates("result")],
  format: "$source (`(` $dynamicResultSize^ `)`)? attr-dict `:` type($source) `to` type($result)",
  verifySignature: ({ source, dynamicResultSize, result }) =>
    checkSameStorage(source.type, result.type) ?? checkDynamicSizes(result.type, dynamicResultSize ? 1 : 0),
});

export const DeallocOp = defineOp("memref.dealloc", {
  summary: "Frees a heap buffer.",
  operands: { memref: anyMemRef },
  effects: [frees("memref")],
  format: "$memref attr-dict `:` type($memref)",
});

export const AllocaScopeReturnOp = defineOp("memref.alloca_scope.return", {
  summary: "Ends an allocation scope with its results.",
  operands: { results: variadic(anyType) },
  traits: Trait.Pure | Trait.ReturnLike,
  parents: ["memref.alloca_scope"],
  format: "attr-dict ($results^ `:` type($results))?",
});

export const AllocaScopeOp = defineOp("memref.alloca_scope", {
  summary: "Runs its body, then frees the stack allocations made in it.",
  results: { results: variadic(anyType) },
  regions: { bodyRegion: someBlocks },
  traits: Trait.AllocationScope | Trait.RecursiveEffects,
  implicitTerminator: AllocaScopeReturnOp,
  verifyRegions({ results, bodyRegion }) {
    if (bodyRegion.entry.arguments.length > 0) return "cannot have arguments in its body";
    return bodyRegion.blocks
      .flatMap((block) => AllocaScopeReturnOp.match(block.last) ?? [])
      .map((end) => checkTypesMatch("returns", "value", typesOf(end.results), "its type has", typesOf(results)))
      .find(Boolean);
  },
  parse: (parser) => ({
    results: parser.optionalArrowTypes(),
    bodyRegion: parser.region([], AllocaScopeReturnOp),
    attributes: parser.attrDict(),
  }),
  print({ op, results, bodyRegion }, printer) {
    if (results.length > 0) printer.print`  -> (${typesOf(results)}) `;
    else printer.write("  ");
    printer.region(bodyRegion, { omitTerminator: results.length === 0 && bodyRegion.hasOneBlock });
    printer.attrDict(op);
  },
});
