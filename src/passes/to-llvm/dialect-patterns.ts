import * as math from "../../dialects/math/index.ts";
import type { Context } from "../../ir/index.ts";
import { mathExpansionPatterns } from "../expand/math/expand.ts";
import { libmCall } from "../expand/math/to-libm.ts";
import { arithToLLVMPatterns } from "./arith.ts";
import { cfToLLVMPatterns } from "./cf.ts";
import { checkedToLLVMPatterns } from "./checked/index.ts";
import { loweringsIn } from "./dialect-interface.ts";
import { floatEmulationPatterns } from "./float-emulation.ts";
import { funcToLLVMPatterns } from "./func/index.ts";
import { indexToLLVMPatterns, safeIndexDivisionPatterns } from "./index-ops.ts";
import { mathToLLVMPatterns } from "./math.ts";
import { memrefToLLVMPatterns } from "./memref/index.ts";
import { slicePatterns } from "./memref/slices.ts";
import type { LLVMPattern } from "./pattern.ts";
import type { LLVMLoweringOptions } from "./type-converter.ts";
import { ubToLLVMPatterns } from "./ub.ts";
import { vectorPatterns } from "./vector/index.ts";

type PatternsByDialect = Record<string, () => readonly LLVMPattern[]>;

const BUILT_IN: Readonly<PatternsByDialect> = {
  arith: arithToLLVMPatterns,
  index: indexToLLVMPatterns,
  math: mathToLLVMPatterns,
  ub: ubToLLVMPatterns,
  cf: cfToLLVMPatterns,
  checked: checkedToLLVMPatterns,
  func: funcToLLVMPatterns,
  memref: memrefToLLVMPatterns,
  vector: vectorPatterns,
};

/** LLVM has no intrinsics for these, and the formulas for the last two lose every digit near zero. */
const LEFT_TO_LIBM = [
  math.AcoshOp,
  math.AsinhOp,
  math.AtanhOp,
  math.CbrtOp,
  math.ErfOp,
  math.ErfcOp,
  math.ExpM1Op,
  math.Log1pOp,
];

/** For what MLIR's patterns leave to other passes, or get wrong. These come first where both apply. */
const beyondUpstream = (options: LLVMLoweringOptions): PatternsByDialect => ({
  arith: () => floatEmulationPatterns(options),
  index: safeIndexDivisionPatterns,
  math: () => [...mathExpansionPatterns, ...LEFT_TO_LIBM.map((op) => libmCall(op))],
  memref: () => slicePatterns,
});

/** For each dialect, its lowerings to LLVM. `convert-to-llvm` and `lower-to-llvm` apply them all together. */
export function dialectPatterns(context: Context, options: LLVMLoweringOptions): PatternsByDialect {
  const all = { ...BUILT_IN };
  const prepend = (name: string, first: () => readonly LLVMPattern[]): void => {
    const others = all[name];
    all[name] = () => [...first(), ...(others?.() ?? [])];
  };
  if (!options.imitateUpstream)
    for (const [name, patterns] of Object.entries(beyondUpstream(options))) prepend(name, patterns);
  for (const [name, { patterns }] of loweringsIn(context)) if (patterns) prepend(name, () => patterns);
  return all;
}
