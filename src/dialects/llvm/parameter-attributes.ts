// The `llvm.*` attributes that may stand on the arguments and results of a function or call.
import {
  type Attribute,
  type AttributeSite,
  DictionaryAttr,
  IntegerAttr,
  IntegerType,
  type NamedAttribute,
  TypeAttr,
  UnitAttr,
  type Verdict,
} from "../../ir/index.ts";
import { isCompatibleType } from "./type-rules.ts";
import { LLVMPointerType } from "./types.ts";

const FORMS = {
  flag: { kind: UnitAttr, description: "no value" },
  number: { kind: IntegerAttr, description: "an integer" },
  type: { kind: TypeAttr, description: "a type" },
};

/** The form of the value, what it may describe, and the names. A `*` marks those that no result can have. */
const TABLE = [
  ["flag", LLVMPointerType, "noalias nonnull readonly* readnone* writeonly* nest* nocapture* nofree*"],
  ["type", LLVMPointerType, "sret* byval* byref* inalloca* preallocated* elementtype"],
  ["number", LLVMPointerType, "align dereferenceable dereferenceable_or_null"],
  ["flag", IntegerType, "signext zeroext"],
  ["flag", undefined, "noundef inreg returned*"],
  ["number", undefined, "alignstack*"],
] as const;

const RULES = new Map(
  TABLE.flatMap(([form, on, names]) =>
    names.split(" ").map((name) => [`llvm.${name.replace("*", "")}`, { form, on, isForArguments: name.endsWith("*") }]),
  ),
);

/** The entries of an argument's or result's dictionary that LLVM has an attribute for. */
export function parameterAttributesIn(dictionary: Attribute): NamedAttribute[] {
  return dictionary instanceof DictionaryAttr ? dictionary.entries.filter(([name]) => RULES.has(name)) : [];
}

/** Checks that one of those attributes has the right kind of value. */
export function checkParameterAttribute(name: string, value: Attribute): string | undefined {
  const form = RULES.get(name)?.form;
  return !form || value instanceof FORMS[form].kind
    ? undefined
    : `needs '${name}' to have ${FORMS[form].description}, but it has ${value}`;
}

/** Checks an attribute of the dialect against the argument or result that it stands on. */
export function verifyAttribute([name, value]: NamedAttribute, site: AttributeSite): Verdict {
  const rule = RULES.get(name);
  if (!rule || site.on === "op") return undefined;
  if (site.on === "result" && rule.isForArguments) return `has '${name}' on a result, but it is for arguments`;
  // A type that is not lowered yet, such as a memref, may still become a pointer.
  if (rule.on && isCompatibleType(site.type) && !(site.type instanceof rule.on))
    return `has '${name}' on ${site.on} #${site.index}, but it does not apply to ${site.type}`;
  return checkParameterAttribute(name, value);
}
