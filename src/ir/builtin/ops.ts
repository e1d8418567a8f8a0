import { Block } from "../block.ts";
import { optional, singleBlock, variadic } from "../declare/arity.ts";
import { defineOp } from "../declare/define-op.ts";
import { type Dialect, defineDialect } from "../declare/dialect.ts";
import { stringAttr } from "../declare/property-kinds.ts";
import { Trait } from "../declare/traits.ts";
import { anyType } from "../declare/type-rules.ts";
import { defineFold } from "../fold.ts";
import { sameElements } from "../lists.ts";
import { symbolName } from "../text/strings.ts";
import { typesOf } from "../value.ts";

export const ModuleOp = defineOp("builtin.module", {
  summary: "Holds the functions and globals of a program.",
  properties: { sym_name: optional(stringAttr), sym_visibility: optional(stringAttr) },
  regions: { bodyRegion: singleBlock },
  traits:
    Trait.IsolatedFromAbove |
    Trait.NoTerminator |
    Trait.GraphRegions |
    Trait.Symbol |
    Trait.SymbolTable |
    Trait.AffineScope,
  defaultDialect: "builtin",
  verify({ op, bodyRegion }) {
    if (bodyRegion.entry.arguments.length > 0) return "cannot have block arguments";
    const bare = op.attributes.entries.find(([name]) => !name.includes("."));
    return bare && `has the attribute '${bare[0]}', where a name needs a dialect's prefix`;
  },
  parse(parser) {
    const sym_name = parser.at("@") ? parser.symbolName() : undefined;
    const attributes = parser.attrDictWithKeyword();
    const bodyRegion = parser.region();
    if (bodyRegion.isEmpty) bodyRegion.insert(new Block());
    return { sym_name, attributes, bodyRegion };
  },
  print({ op, sym_name, bodyRegion }, printer) {
    if (sym_name !== undefined) printer.write(` ${symbolName(sym_name)}`);
    printer.attrDictWithKeyword(op, ["sym_name"]);
    printer.write(" ");
    printer.region(bodyRegion);
  },
});

export const UnrealizedConversionCastOp = defineOp("builtin.unrealized_conversion_cast", {
  summary: "Joins values whose types differ only because a conversion is half done.",
  operands: { inputs: variadic(anyType) },
  results: { outputs: variadic(anyType) },
  traits: Trait.Pure,
  format: "($inputs^ `:` type($inputs))? `to` type($outputs) attr-dict",
  verifySignature: ({ outputs }) => (outputs.length === 0 ? "needs at least one result" : undefined),
});

const foldCast = defineFold(UnrealizedConversionCastOp, ({ inputs, outputs }) => {
  if (sameElements(typesOf(inputs), typesOf(outputs))) return inputs;
  const inner = inputs.length > 0 ? UnrealizedConversionCastOp.producerOf(inputs[0]) : undefined;
  const undoesInner =
    inner && sameElements(inner.outputs, inputs) && sameElements(typesOf(inner.inputs), typesOf(outputs));
  return undoesInner ? inner.inputs : undefined;
});

/** The dialect that every context has. */
export const builtin: Dialect = defineDialect("builtin", {
  ops: [ModuleOp, UnrealizedConversionCastOp],
  folds: [foldCast],
});
