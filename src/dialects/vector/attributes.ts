import {
  defineEnumAttribute,
  type EnumValue,
  enumeration,
  FloatType,
  isScalarType,
  type Type,
  type Verdict,
} from "../../ir/index.ts";

const combiningKinds = enumeration("a combining kind", [
  "add",
  "mul",
  "minui",
  "minsi",
  "minnumf",
  "maxui",
  "maxsi",
  "maxnumf",
  "and",
  "or",
  "xor",
  "minimumf",
  "maximumf",
]);

/** How a reduction joins two elements. */
export type CombiningKind = EnumValue<typeof combiningKinds>;

/** `#vector.kind<add>` */
export const combiningKindAttr = defineEnumAttribute("vector.kind", combiningKinds);

/** `#vector.iterator_type<parallel>` */
export const iteratorTypeAttr = defineEnumAttribute(
  "vector.iterator_type",
  enumeration("an iterator type", ["parallel", "reduction"]),
);

const punctuations = enumeration("a punctuation mark", ["no_punctuation", "newline", "comma", "open", "close"]);

/** What `vector.print` writes after its value. */
export type Punctuation = EnumValue<typeof punctuations>;

/** `#vector.punctuation<comma>` */
export const punctuationAttr = defineEnumAttribute("vector.punctuation", punctuations);

/** Checks that elements of `type` can be combined with `kind`. The kinds for floats alone end in `f`. */
export function checkCombines(kind: CombiningKind, type: Type): Verdict {
  const fits = kind === "add" || kind === "mul" || kind.endsWith("f") === type instanceof FloatType;
  return fits && isScalarType(type) ? undefined : `cannot combine elements of type ${type} with <${kind}>`;
}
