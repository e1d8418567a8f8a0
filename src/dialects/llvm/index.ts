import { type Dialect, defineDialect } from "../../ir/index.ts";
import { PoisonAttr, TargetFeaturesAttr, UndefAttr, ZeroAttr } from "./attributes.ts";
import { CConvAttr } from "./calling-conventions.ts";
import * as enums from "./enums.ts";
import { folds, materializeConstant } from "./folds.ts";
import { recordKinds } from "./metadata.ts";
import { bytecode } from "./metadata-bytecode.ts";
import * as ops from "./ops.ts";
import { verifyAttribute } from "./parameter-attributes.ts";
import { typeKinds } from "./parse-type.ts";

export * from "./attributes.ts";
export * from "./calling-conventions.ts";
export * from "./enums.ts";
export { insertedMember } from "./folds.ts";
export * from "./metadata.ts";
export type { Bundles } from "./operand-groups.ts";
export * from "./ops.ts";
export { checkParameterAttribute, parameterAttributesIn } from "./parameter-attributes.ts";
export type { LinkedSymbol } from "./symbols.ts";
export * from "./type-rules.ts";
export * from "./types.ts";

/** LLVM's instructions, types and intrinsics: where every lowering ends. */
export const dialect: Dialect = defineDialect("llvm", {
  worksBySignature: true,
  ops: [ops],
  folds,
  materializeConstant,
  verifyAttribute,
  bytecode,
  types: typeKinds,
  attributes: [
    ...[UndefAttr, PoisonAttr, ZeroAttr, TargetFeaturesAttr, CConvAttr],
    ...[enums.FastmathFlagsAttr, enums.IntegerOverflowFlagsAttr, enums.LinkageAttr, enums.TailCallKindAttr],
    ...[enums.FramePointerKindAttr, enums.UWTableKindAttr],
    ...recordKinds(),
  ],
});
