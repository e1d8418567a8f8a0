import { confined, defineOp, i64Attr, rankedMemRef, Trait, where } from "../../api/declare.ts";
import * as func from "../../api/dialects/func.ts";

export const GetGlobalOperandOp = defineOp("ttir.get_global_operand", {
  summary: "Gives an operand of the launch, inside a kernel that was outlined to a function.",
  properties: {
    operand_index: confined(i64Attr, "an i64 from 0 to 2^53 - 1", (index) => Number.isSafeInteger(index) && index >= 0),
  },
  results: { result: where(rankedMemRef, "a memref of rank 1 or more", (type) => type.rank > 0) },
  traits: Trait.Pure,
  format: "`(` $operand_index `)` attr-dict `:` type($result)",
  verify: ({ op }) =>
    op.findAncestor(({ info }) => info === func.FuncOp) ? undefined : "must be inside a 'func.func'",
});
