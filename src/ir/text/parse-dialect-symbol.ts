import type { Dialect } from "../declare/dialect.ts";
import type { ParsedKind } from "../declare/parametric.ts";
import { didYouMean } from "../suggestions.ts";
import type { AttributeParser } from "./attribute-parser.ts";
import { unknownDialectMessage } from "./unknown-names.ts";

type Member<Table extends "types" | "attributes"> =
  Dialect[Table] extends ReadonlyMap<string, ParsedKind<infer T>> ? T : never;
type Tables = { readonly [Table in "types" | "attributes"]: ReadonlyMap<string, ParsedKind<Member<Table>>> };

/** Reads an alias, `!dialect.name<...>` or `!dialect<name<...>>`; and the same with `#`, for attributes. */
export function parseDialectSymbol<Table extends "types" | "attributes">(
  parser: AttributeParser,
  sigil: "!" | "#",
  aliases: ReadonlyMap<string, Member<Table>>,
  table: Table,
  makeOpaque: (dialect: string, body: string) => Member<Table>,
): Member<Table> {
  const start = parser.offset;
  const word = parser.prefixedName(sigil, "a name");
  const name = word.slice(1);
  const hasBody = parser.offset === parser.previousEnd && parser.at("<");
  const isPretty = name.includes(".");
  if (!isPretty && !hasBody)
    return aliases.get(word) ?? parser.fail(`${word} is not defined${didYouMean(word, aliases.keys())}`, start);

  const [prefix] = name.split(".");
  const registered = parser.context.dialect(prefix);
  const dialect: Tables | undefined = registered;
  const isUndeclared = (kinds: ReadonlyMap<string, unknown>): boolean =>
    !kinds.has(isPretty ? name : `${prefix}.${/^<\s*([\w$.]*)/.exec(parser.text.slice(parser.offset))?.[1]}`);
  if (dialect && !(registered?.isPartial && parser.context.allowUnregisteredDialects && isUndeclared(dialect[table]))) {
    const parseMember = (member: string): Member<Table> => {
      const kinds = dialect[table];
      const kind =
        kinds.get(member) ?? parser.fail(`${sigil}${member} is not known${didYouMean(member, kinds.keys())}`, start);
      return kind.parse(parser);
    };
    return isPretty ? parseMember(name) : parser.enclosed("<>", () => parseMember(`${prefix}.${parser.keyword()}`));
  }

  if (!parser.context.allowUnregisteredDialects)
    parser.fail(unknownDialectMessage(parser.context, word, prefix), start);
  const end = hasBody ? parser.endOfAngles(parser.offset) : parser.previousEnd;
  if (end < 0) parser.fail("this '<' is never closed");
  const body = isPretty
    ? parser.text.slice(start + prefix.length + 2, end)
    : parser.text.slice(parser.offset + 1, end - 1);
  parser.advanceTo(end);
  return makeOpaque(prefix, body);
}
