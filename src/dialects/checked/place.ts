// A place is a location as compiled code carries it: "blur.mlir:14:12", then a newline and that line of the source.
import { FileLocation, type Location, SourceFile, UNKNOWN_LOCATION } from "../../ir/location.ts";

/** A longer line is left out, or a program on one line would be copied once for each of its checks. */
const LONGEST_LINE = 400;

function printable(text: string): string {
  return text.replace(/[^\P{Cc}\t]/gu, "?");
}

/** The place of a location, which is empty if that has no position. */
export function placeOf({ position }: Location): string {
  if (!position) return "";
  const { file, line, column } = position;
  const source = file.line(line);
  const excerpt = source !== undefined && source.length <= LONGEST_LINE ? `\n${printable(source)}` : "";
  return `${printable(file.name)}:${line}:${column}${excerpt}`;
}

/** The opposite of `placeOf`. */
export function locationOf(place: string): Location {
  const match = /^([^\n]*):(\d+):(\d+)(?:\n([^\n]*))?$/.exec(place);
  if (!match) return UNKNOWN_LOCATION;
  const [, name, line, column, source] = match;
  return new FileLocation(new SourceFile(name, source, Number(line)), Number(line), Number(column));
}
