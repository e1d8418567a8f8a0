import * as math from "../../dialects/math/index.ts";
import { CompileError, opError } from "../../ir/index.ts";
import { booleanOption, choiceOption, IGNORED, integerOption, listOption, stringOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { applyPatternsGreedily } from "../framework/rewrite/greedy.ts";

const unlimitedIfNegative = (limit: number): number => (limit < 0 ? Infinity : limit);

export const canonicalize = definePass("canonicalize", {
  summary: "Folds ops, erases dead ones and rewrites the rest into their simplest forms.",
  isSeparable: true,
  options: {
    topDown: booleanOption("Start with the first op, and not the last.", true),
    regionSimplify: choiceOption("How far to simplify control flow.", ["normal", "disabled", "aggressive"]),
    maxIterations: integerOption("How many times to go over the IR at most; -1 for no limit.", 10),
    maxNumRewrites: integerOption("How many patterns to apply in one iteration at most; -1 for no limit.", -1),
    testConvergence: booleanOption("Fail if the IR is still changing at the end."),
    exact: booleanOption("Leave library functions of constants, whose last bit only the running program knows."),
    disablePatterns: listOption(stringOption(IGNORED)),
    enablePatterns: listOption(stringOption(IGNORED)),
  },
  run(op, options) {
    const patterns = op.context.dialects
      .flatMap((dialect) => dialect.canonicalizations ?? [])
      .filter((pattern) => !options.exact || !math.estimates.includes(pattern));
    const converged = applyPatternsGreedily(op, patterns, {
      topDown: options.topDown,
      regionSimplification: options.regionSimplify,
      maxIterations: unlimitedIfNegative(options.maxIterations),
      maxRewrites: unlimitedIfNegative(options.maxNumRewrites),
    });
    if (options.testConvergence && !converged)
      throw new CompileError(opError(op, "was still changing when canonicalization stopped"));
  },
});
