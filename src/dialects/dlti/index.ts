// What a module says of the machine that it is for. It is carried along, and the lowering checks it against the target.
import {
  type Attribute,
  type AttributeParser,
  booleanParameter,
  type Dialect,
  defineAttribute,
  defineDialect,
  type Formatter,
  quote,
  type Type,
  uint64Parameter,
} from "../../ir/index.ts";

/** A fact about a type, or one with a name. */
export type Entry = readonly [key: Type | string, value: Attribute];

const parseKey = (parser: AttributeParser): Type | string => (parser.at('"') ? parser.string() : parser.type());

function formatEntry([key, value]: Entry, separator: string, formatter: Formatter): string {
  return (typeof key === "string" ? quote(key) : formatter.type(key)) + separator + formatter.attribute(value);
}

const EntryAttr = defineAttribute<{ entry: Entry }>("dlti.dl_entry", {
  summary: "One key of a data layout, with its value.",
  parameters: ["entry"],
  parse: (parser) =>
    parser.enclosed("<>", () => {
      const key = parseKey(parser);
      parser.expect(",");
      return { entry: [key, parser.attribute()] };
    }),
  format: ({ entry }, formatter) => `<${formatEntry(entry, ", ", formatter)}>`,
});

/** `key = value`, or `#dlti.dl_entry<key, value>`. */
function parseEntry(parser: AttributeParser): Entry {
  if (parser.at("#")) {
    const { offset } = parser;
    const given = parser.attribute();
    return given instanceof EntryAttr ? given.entry : parser.fail(`expected a #dlti.dl_entry, not ${given}`, offset);
  }
  const key = parseKey(parser);
  parser.expect("=");
  return [key, parser.attribute()];
}

function defineTable(name: string, summary: string) {
  return defineAttribute<{ entries: readonly Entry[] }>(name, {
    summary,
    parameters: ["entries"],
    parse: (parser) => ({ entries: parser.list("<>", () => parseEntry(parser)) }),
    format: ({ entries }, formatter) => `<${entries.map((entry) => formatEntry(entry, " = ", formatter)).join(", ")}>`,
    verify: ({ entries }) => (new Map(entries).size < entries.length ? "has a key twice" : undefined),
  });
}

/** `#dlti.dl_spec<index = 64, "dlti.endianness" = "little">` */
export const DataLayoutSpecAttr = defineTable("dlti.dl_spec", "The sizes and alignments that a module assumes.");

export const dialect: Dialect = defineDialect("dlti", {
  isPartial: true,
  attributes: [
    EntryAttr,
    DataLayoutSpecAttr,
    defineTable("dlti.map", "Any facts, by key."),
    defineTable("dlti.target_system_spec", "The devices of a system, by name."),
    defineTable("dlti.target_device_spec", "Facts about one device."),
    defineAttribute("dlti.function_pointer_alignment", {
      summary: "The alignment of a function's address, in bits.",
      parameters: { alignment: uint64Parameter, functionDependent: booleanParameter },
      format: "`<` $alignment `,` `function_dependent` `=` $functionDependent `>`",
    }),
  ],
});
