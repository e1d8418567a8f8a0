// How to write a pattern, and a pass, that lowers to the LLVM dialect.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  type Adaptor,
  IntegerType,
  type MatchResult,
  ModuleOp,
  NO_MATCH,
  type OpDefinition,
  type Operation,
  type Signature,
  UnrealizedConversionCastOp,
  type View,
} from "../../ir/index.ts";
import {
  type Conversion,
  type ConversionPattern,
  ConversionRewriter,
  ConversionTarget,
  conversionPattern,
  convertWith,
} from "../framework/conversion/index.ts";
import { integerOption, type PassOption } from "../framework/options.ts";
import { definePass, type PassDefinition } from "../framework/pass.ts";
import { refuseHugeVectors } from "../framework/rewrite/vector-limit.ts";
import { refuseOtherLayout } from "./declared-layout.ts";
import { Folder } from "./folder.ts";
import { hoistSlots } from "./stack-slots.ts";
import { type LLVMLoweringOptions, LLVMTypeConverter } from "./type-converter.ts";

/** The rewriter that a lowering to LLVM gets. Its `converter` has the index type and the options. */
export type LLVMRewriter = ConversionRewriter<LLVMTypeConverter>;
/** A lowering of one kind of op to the LLVM dialect. */
export type LLVMPattern = ConversionPattern<LLVMTypeConverter>;

/** Declares a lowering. It is tried only if every operand and result has an LLVM type; `adaptor` has the converted operands. */
export function llvmPattern<S extends Signature>(
  root: OpDefinition<S>,
  lower: (op: View<S>, adaptor: Adaptor<S>, rewriter: LLVMRewriter) => MatchResult,
  benefit = 1,
): LLVMPattern {
  const { apply } = conversionPattern(root, lower);
  const applyIfConvertible = (op: Operation, rewriter: LLVMRewriter): MatchResult => {
    refuseHugeVectors(op);
    for (let i = 0; i < op.resultCount; i++) if (!rewriter.converter.convertType(op.result(i).type)) return NO_MATCH;
    return apply(op, rewriter);
  };
  return { root, benefit, apply: applyIfConvertible };
}

/** The ops that a lowering to LLVM leaves alone. */
function llvmTarget(): ConversionTarget {
  return new ConversionTarget().legal(llvm.dialect, UnrealizedConversionCastOp, ModuleOp);
}

/** An `LLVMBuilder` with all its parts. */
class LoweringRewriter extends ConversionRewriter<LLVMTypeConverter> {
  readonly folder = this.converter.options.lean ? new Folder(this) : undefined;
  readonly slots: Operation[] = [];
}

type Settings = Partial<Pick<Conversion<LLVMTypeConverter>, "target" | "full" | "explain">>;

/** Lowers the ops inside `root` that the patterns cover, and leaves the others, with casts between the two. */
export function applyLLVMPatterns(
  root: Operation,
  patterns: readonly LLVMPattern[],
  options: LLVMLoweringOptions | LLVMTypeConverter = {},
  settings: Settings = {},
): void {
  const converter = options instanceof LLVMTypeConverter ? options : new LLVMTypeConverter(root.context, options);
  // A pass that cannot be told the width of an index cannot be blamed for it.
  if (converter.options.indexBitwidth !== undefined) refuseOtherLayout(root, converter.dataLayout);
  const rewriter = new LoweringRewriter(root.context, converter);
  // MLIR's driver folds each op before it tries a pattern. That is wasted where the rewriter folds what it builds.
  const foldsFirst = !rewriter.folder;
  convertWith(rewriter, root, {
    target: llvmTarget(),
    patterns,
    converter,
    fold: foldsFirst,
    reachableOnly: foldsFirst,
    ...settings,
  });
  hoistSlots(rewriter.slots, converter.indexType, !foldsFirst);
}

/** As `applyLLVMPatterns`, for a pass that has the name of one of MLIR's, and so must print what that prints. */
export function convertLikeUpstream(
  root: Operation,
  patterns: readonly LLVMPattern[],
  options: LLVMLoweringOptions = {},
  settings: Settings = {},
): void {
  applyLLVMPatterns(root, patterns, { ...options, imitateUpstream: true }, settings);
}

const anyInteger = integerOption("The width of 'index' in bits; 0 means the target's, which is 64 by default.", 0);

/** The `index-bitwidth` option of the passes that lower to LLVM. */
export const indexBitwidth: PassOption<number> = {
  ...anyInteger,
  description: "a number of bits",
  parse(text) {
    const width = anyInteger.parse(text);
    return width !== undefined && width >= 0 && width <= IntegerType.MAX_WIDTH ? width : undefined;
  },
};

/** Declares a pass such as `convert-arith-to-llvm`, whose only option is `index-bitwidth`. */
export function defineLLVMConversionPass(
  name: string,
  declaration: { readonly summary: string; readonly anchor?: string; patterns(): readonly LLVMPattern[] },
): PassDefinition<{ indexBitwidth: PassOption<number> }> {
  const { summary, anchor, patterns } = declaration;
  return definePass(name, {
    summary,
    anchor,
    isSeparable: true,
    options: { indexBitwidth },
    run: (op, options) => convertLikeUpstream(op, patterns(), options),
  });
}
