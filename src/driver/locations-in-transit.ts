// Bytecode and text give a location only its file's name. Messages and signatures also need the file's text.
import {
  CallSiteLocation,
  Context,
  type Diagnostic,
  FileLocation,
  FusedLocation,
  isBytecode,
  type Location,
  LocationAttr,
  NameLocation,
  type Operation,
  parseAttribute,
  RangeLocation,
  SourceFile,
  UNKNOWN_LOCATION,
} from "../ir/index.ts";

/** The same location, with `file` wherever it names that. */
function withFile(location: Location, file: SourceFile | undefined): Location {
  if (!file) return location;
  const position = (at: FileLocation): FileLocation =>
    at.file.name === file.name ? new FileLocation(file, at.line, at.column) : at;
  const inner = (part: Location): Location => withFile(part, file);
  if (location instanceof FileLocation) return position(location);
  if (location instanceof RangeLocation)
    return new RangeLocation(position(location.position), location.endLine, location.endColumn);
  if (location instanceof NameLocation) return new NameLocation(location.name, inner(location.child));
  // Only the first position is ever shown, and a chain of callers can be long.
  if (location instanceof CallSiteLocation)
    return location.callee.position
      ? new CallSiteLocation(inner(location.callee), location.caller)
      : new CallSiteLocation(location.callee, inner(location.caller));
  return location instanceof FusedLocation ? new FusedLocation(location.parts.map(inner), location.metadata) : location;
}

function forEachLocated(module: Operation, visit: (located: { loc: Location }) => void): void {
  module.walk((op) => {
    visit(op);
    for (const region of op.regions) for (const block of region.blocks) block.arguments.forEach(visit);
  });
}

/** The files whose text a module knows, and the number among them for each op and block argument, or else -1. */
export function filesOf(module: Operation): { files: SourceFile[]; numbers: Int32Array } {
  const known = new Map<SourceFile, number>();
  const numbers: number[] = [];
  forEachLocated(module, ({ loc }) => {
    const file = loc.position?.file;
    if (file?.text && !known.has(file)) known.set(file, known.size);
    numbers.push((file && known.get(file)) ?? -1);
  });
  return { files: [...known.keys()], numbers: Int32Array.from(numbers) };
}

/** Gives a module that has been through bytecode what `filesOf` found in it before. */
export function restoreFiles(module: Operation, files: readonly SourceFile[], numbers: Int32Array): void {
  let next = 0;
  forEachLocated(module, (located) => {
    located.loc = withFile(located.loc, files[numbers[next++]]);
  });
}

/** The one file of a program that is given as bytes. */
export function fileOf(bytes: Uint8Array, name = "<string>"): SourceFile {
  return new SourceFile(name, isBytecode(bytes) ? "" : new TextDecoder().decode(bytes));
}

/** A diagnostic as plain data. */
export interface PlainDiagnostic extends Pick<Diagnostic, "severity" | "message"> {
  readonly location: string;
  /** The number of the file that it points into, or else -1. */
  readonly file: number;
  readonly notes: readonly PlainDiagnostic[];
}

function scratchContext(): Context {
  return new Context({ allowUnregisteredDialects: true });
}

/** `files` need not list the file of a program that has only one. */
export function flatten(diagnostic: Diagnostic, files: readonly SourceFile[] = []): PlainDiagnostic {
  const { severity, message, location, notes } = diagnostic;
  const file = location.position?.file;
  return {
    severity,
    message,
    location: String(LocationAttr.get(scratchContext(), location)),
    file: file?.text ? Math.max(files.indexOf(file), 0) : -1,
    notes: notes.map((note) => flatten(note, files)),
  };
}

/** The opposite of `flatten`. */
export function revive(diagnostic: PlainDiagnostic, files: readonly SourceFile[]): Diagnostic {
  const { severity, message, file, notes } = diagnostic;
  const parsed = parseAttribute(scratchContext(), diagnostic.location);
  const location = parsed instanceof LocationAttr ? withFile(parsed.value, files[file]) : UNKNOWN_LOCATION;
  return { severity, message, location, notes: notes.map((note) => revive(note, files)) };
}
