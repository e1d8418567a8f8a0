import { type AnyPassDefinition, isUpstreamPass, optionFlag } from "../../src/driver/tool-support.ts";
import { inColumns } from "../cli/help.ts";

const KEY = `Passes run in the order of their flags; options follow as --pass="option=value ...". A pass marked [MLIR] prints what MLIR's pass of that name prints. One marked [MLIR's job] takes that pass's options and does its job, with other IR. One marked [own] is not MLIR's.`;

function kindOf({ passName, ownText }: AnyPassDefinition): string {
  return ownText ? "[MLIR's job]" : isUpstreamPass(passName) ? "[MLIR]" : "[own]";
}

/** The passes with their kinds and options, in lines of at most `width`. */
export function describePasses(passes: readonly AnyPassDefinition[], width: number): string {
  const rows = passes.flatMap((pass) => [
    inColumns(`  --${pass.passName}`, `${pass.summary} ${kindOf(pass)}`, width),
    ...Object.entries(pass.options).map(([key, { summary }]) => inColumns(`      ${optionFlag(key)}`, summary, width)),
  ]);
  return [inColumns("", KEY, width), ...rows].join("\n");
}
