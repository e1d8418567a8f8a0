// Highlighting. A line of any of these languages can be read without the lines before it.
import { StreamLanguage } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import type { Step } from "../protocol.ts";

/** The first pattern that matches decides. One without a style only skips. */
function language(line: string, rules: readonly (readonly [RegExp, string | null])[]): Extension {
  const anchored = rules.map(([pattern, style]) => [new RegExp(`^(?:${pattern.source})`), style] as const);
  return StreamLanguage.define({
    languageData: { commentTokens: { line } },
    token(stream) {
      const rule = anchored.find(([pattern]) => stream.match(pattern));
      if (!rule) stream.next();
      return rule?.[1] ?? null;
    },
  });
}

const STRING = /"(?:[^"\\]|\\.)*"?/;
const NUMBER = /0x[\da-fA-F]{4,}|\d+(?:\.\d*)?(?:[eE][-+]?\d+)?|true\b|false\b/;

/** For a step's text, and for the pass list. */
export const LANGUAGES: Readonly<Record<Step["language"] | "passes", Extension>> = {
  mlir: language("//", [
    [/\/\/.*/, "comment"],
    [STRING, "string"],
    [/%[\w$.-]+/, "variableName"],
    [/[@^][\w$.-]+/, "labelName"],
    [
      /(?:memref|tensor|vector)(?=<)|[!#][\w$.]+|(?:[\d?*]+x)*(?:index|[su]?i\d+|b?f\d+\w*)\b(?!\.)|(?:[\d?*]+x)+/,
      "typeName",
    ],
    [NUMBER, "number"],
    [/[a-z_]\w*(?:\.\w+)+|(?:module|return|call)\b/, "keyword"],
    [/\w+/, null],
  ]),
  llvm: language(";", [
    [/;.*/, "comment"],
    [STRING, "string"],
    [/%[\w$.-]+/, "variableName"],
    [/@[\w$.-]+|[\w$.-]+:/, "labelName"],
    [/(?:i\d+|ptr|void|half|bfloat|float|double|label)\b/, "typeName"],
    [NUMBER, "number"],
    [/(?:= | {2})[a-z]+|define|declare/, "keyword"],
    [/\w+/, null],
  ]),
  assembly: language("#", [
    [/(?:# |\/\/|#$).*/, "comment"],
    [STRING, "string"],
    [/[\w$.]+:/, "labelName"],
    [/%\w+/, "variableName"],
    [/\t[a-z][\w.]*(?=\t|$)/, "keyword"],
    [NUMBER, "number"],
    [/[\w.]+/, null],
  ]),
  passes: language("//", [
    [/(?:\/\/|#).*/, "comment"],
    [/\{[^}]*\}?/, "typeName"],
    [/[\w.-]+/, null],
  ]),
};
