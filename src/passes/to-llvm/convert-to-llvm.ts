import { CompileError, didYouMean, errorAt } from "../../ir/index.ts";
import { expandVectorOpsWithoutLoops } from "../expand/vector/passes.ts";
import { booleanOption, IGNORED, listOption, stringOption } from "../framework/options.ts";
import { definePass } from "../framework/pass.ts";
import { dialectPatterns } from "./dialect-patterns.ts";
import { convertLikeUpstream } from "./pattern.ts";

export const convertToLLVM = definePass("convert-to-llvm", {
  summary: "Lowers the ops of every dialect that goes straight to the LLVM dialect.",
  options: {
    filterDialects: listOption(stringOption("Lower only these dialects.")),
    dynamic: booleanOption(IGNORED),
    allowPatternRollback: booleanOption(IGNORED, true),
  },
  run(op, { filterDialects }) {
    const patterns = dialectPatterns(op.context, { imitateUpstream: true });
    const known = Object.keys(patterns);
    const unknown = filterDialects.find((name) => !known.includes(name));
    if (unknown !== undefined) {
      const hint = didYouMean(unknown, known) || `; the choices are ${known.join(", ")}`;
      throw new CompileError(errorAt(op.loc, `convert-to-llvm has no patterns for a dialect '${unknown}'${hint}`));
    }
    const chosen = filterDialects.length > 0 ? filterDialects : known;
    if (chosen.includes("vector")) expandVectorOpsWithoutLoops(op);
    const all = chosen.flatMap((name) => patterns[name]());
    convertLikeUpstream(op, all, { indexBitwidth: 0 });
  },
});
