// What functions and globals share: how they are linked, and the keywords that say so.
import {
  anyAttr,
  type EnumValue,
  i64Attr,
  integerEnumAttr,
  optional,
  stringAttr,
  unitAttr,
  withDefault,
} from "../../ir/index.ts";
import { type Linkage, LinkageAttr, UnnamedAddr, Visibility } from "./enums.ts";

/** The properties of both functions and globals. */
export const symbolProperties = {
  sym_name: stringAttr,
  linkage: withDefault(LinkageAttr, "external"),
  dso_local: unitAttr,
  visibility_: withDefault(integerEnumAttr(Visibility), "default"),
  unnamed_addr: optional(integerEnumAttr(UnnamedAddr)),
  section: optional(stringAttr),
  alignment: optional(i64Attr),
  comdat: optional(anyAttr),
};

/** A function or a global, as the linker sees it. */
export interface LinkedSymbol {
  readonly sym_name: string;
  readonly linkage: Linkage;
  readonly dso_local: boolean;
  readonly visibility_: EnumValue<typeof Visibility>;
  readonly unnamed_addr: EnumValue<typeof UnnamedAddr> | undefined;
  readonly section: string | undefined;
  readonly alignment: number | undefined;
}

/** The properties that the keywords before a symbol's name stand for. */
export const KEYWORD_PROPERTIES: readonly string[] = ["sym_name", "linkage", "visibility_", "unnamed_addr"];

/** ` word`, or nothing where the word goes without saying. */
export function keywordUnless(implied: string, word: string | undefined): string {
  return word === undefined || word === implied ? "" : ` ${word}`;
}
