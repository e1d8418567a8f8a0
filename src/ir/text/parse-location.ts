import {
  CallSiteLocation,
  FileLocation,
  fuseLocations,
  type Location,
  LocationAttr,
  locationRange,
  NameLocation,
  SourceFile,
  UNKNOWN_LOCATION,
} from "../location.ts";
import type { AttributeParser } from "./attribute-parser.ts";

function parsePosition(parser: AttributeParser, name: string): Location {
  const line = parser.integer();
  const start = new FileLocation(new SourceFile(name), line, parser.accept(":") ? parser.integer() : 0);
  if (!parser.accept("to")) return start;
  const endLine = parser.at(":") ? line : parser.integer();
  parser.expect(":");
  return locationRange(start, endLine, parser.integer());
}

/** The inside of `loc(...)`. */
export function parseLocation(parser: AttributeParser): Location {
  const inner = (): Location => parser.nested(() => parseLocation(parser));
  if (parser.at("#")) {
    const start = parser.offset;
    const attribute = parser.attribute();
    return attribute instanceof LocationAttr ? attribute.value : parser.fail(`${attribute} is not a location`, start);
  }
  if (parser.accept("unknown")) return UNKNOWN_LOCATION;
  if (parser.accept("callsite")) {
    return parser.enclosed("()", () => {
      const callee = inner();
      parser.expect("at");
      return new CallSiteLocation(callee, inner());
    });
  }
  if (parser.accept("fused")) {
    const metadata = parser.at("<") ? parser.enclosed("<>", () => parser.attribute()) : undefined;
    return fuseLocations(parser.list("[]", inner), metadata);
  }
  if (!parser.at('"')) parser.expected("a location");
  const name = parser.string();
  if (parser.accept(":")) return parsePosition(parser, name);
  return new NameLocation(name, parser.at("(") ? parser.enclosed("()", inner) : UNKNOWN_LOCATION);
}
