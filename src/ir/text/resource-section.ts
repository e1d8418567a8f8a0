// The end of a file that has resources. The first four bytes of each are its alignment:
//   {-# dialect_resources: { builtin: { weights: "0x040000000000803F" } } #-}
import { isAlignment, type ResourceData, type ResourceNames } from "../builtin/resources.ts";
import type { AttributeParser } from "./attribute-parser.ts";
import { bytesToHex, hexToBytes, keywordOrString } from "./strings.ts";

function parseData(parser: AttributeParser): ResourceData {
  const start = parser.offset;
  const bytes =
    hexToBytes(parser.string()) ?? parser.fail('expected hexadecimal data, such as "0x040000000AFF"', start);
  const alignment = bytes.length < 4 ? 0 : new DataView(bytes.buffer).getUint32(0, true);
  if (!isAlignment(alignment))
    parser.fail("the first four bytes of a resource must give its alignment, which is a power of two", start);
  return { alignment, bytes: bytes.subarray(4) };
}

/** `{ name: value, ... }` */
function parseEntries(parser: AttributeParser, parseValue: (name: string, start: number) => void): void {
  parser.list("{}", () => {
    const start = parser.offset;
    const name = parser.keywordOrString("a name");
    parser.expect(":");
    parseValue(name, start);
  });
}

function parseGroups(parser: AttributeParser): void {
  const kind =
    parser.acceptOneOf(["dialect_resources", "external_resources"]) ??
    parser.expected("'dialect_resources' or 'external_resources'", true);
  parser.expect(":");
  parseEntries(parser, (owner, start) => {
    if (kind === "external_resources") {
      parseEntries(parser, () => parser.acceptOneOf(["true", "false"]) ?? parser.string());
    } else if (owner === "builtin") {
      parseEntries(parser, (name) => {
        parser.resource(name).data = parseData(parser);
      });
    } else parser.fail(`only the builtin dialect has resources, and not '${owner}'`, start);
  });
}

/** Reads `{-# ... #-}`. External resources are notes for other tools, and are dropped. */
export function parseResourceSection(parser: AttributeParser): void {
  parser.expect("{-#");
  if (!parser.at("#-}")) parser.commaSeparated(() => parseGroups(parser));
  parser.expect("#-}");
}

/** The section in pieces; none if no resource has data. Data whose string would be longer than `limit` is left out. */
export function formatResourceSection({ names }: ResourceNames, limit = Infinity): string[] {
  const entries = [...names].flatMap(([{ data }, name]) => {
    if (!data || '"0x00000000"'.length + 2 * data.bytes.length > limit) return [];
    const alignment = Uint8Array.from([0, 8, 16, 24], (shift) => data.alignment >>> shift);
    return [",\n", `      ${keywordOrString(name)}: "0x${bytesToHex(alignment)}`, bytesToHex(data.bytes), '"'];
  });
  if (entries.length === 0) return [];
  return ["\n{-#\n  dialect_resources: {\n    builtin: {\n", ...entries.slice(1), "\n    }\n  }\n#-}\n"];
}
