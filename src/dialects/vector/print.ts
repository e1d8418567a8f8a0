import {
  anyVector,
  defineOp,
  either,
  isScalarType,
  optional,
  stringAttr,
  typeRule,
  withDefault,
} from "../../ir/index.ts";
import { punctuationAttr } from "./attributes.ts";

export const PrintOp = defineOp("vector.print", {
  summary: "Writes a number, a vector, a string or a punctuation mark to standard output.",
  operands: { source: optional(either(typeRule("a number", isScalarType), anyVector)) },
  properties: { punctuation: withDefault(punctuationAttr, "newline"), stringLiteral: optional(stringAttr) },
  effects: [{ kind: "write" }],
  format: "($source^ `:` type($source))? oilist(`str` $stringLiteral | `punctuation` $punctuation) attr-dict",
  verify: ({ source, punctuation, stringLiteral }) =>
    stringLiteral !== undefined && (source || punctuation !== "newline")
      ? "prints a string, so it cannot also have a value or punctuation"
      : undefined,
});
