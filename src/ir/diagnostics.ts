import type { Location } from "./location.ts";
import type { Operation } from "./operation.ts";

/** How much a diagnostic matters. */
export type Severity = "error" | "warning" | "remark" | "note";

/** A message about the user's program. */
export interface Diagnostic {
  readonly severity: Severity;
  readonly location: Location;
  readonly message: string;
  readonly notes: readonly Diagnostic[];
}

/** An error at a location. */
export function errorAt(location: Location, message: string, ...notes: Diagnostic[]): Diagnostic {
  return { severity: "error", location, message, notes };
}

/** A note to attach to another diagnostic. */
export function noteAt(location: Location, message: string): Diagnostic {
  return { severity: "note", location, message, notes: [] };
}

/** An error whose message goes on from the op's name: `'memref.load' needs 2 indices`. */
export function opError(op: Operation, message: string, ...notes: Diagnostic[]): Diagnostic {
  return errorAt(op.loc, `'${op.name}' ${message}`, ...notes);
}

/** Bad input. Any other exception is a bug, in this package or in the code that calls it. */
export class CompileError extends Error {
  override readonly name = "CompileError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(...diagnostics: Diagnostic[]) {
    super(diagnostics.map((diagnostic) => renderDiagnostic(diagnostic)).join("\n"));
    this.diagnostics = diagnostics;
  }
}

/** Decorates one part of a rendered diagnostic, for instance with colour. */
export type DiagnosticStyle = (part: Severity | "location" | "message" | "caret", text: string) => string;

const EXCERPT_WIDTH = 160;

/** The source line, cut down around the column if it is very long, and the blanks that lead up to that column. */
function excerpt(line: string, column: number): [text: string, indent: string] {
  const start = line.length > EXCERPT_WIDTH ? Math.max(0, column - 1 - EXCERPT_WIDTH / 2) : 0;
  const lead = start > 0 ? "..." : "";
  const text = lead + line.slice(start, start + EXCERPT_WIDTH) + (start + EXCERPT_WIDTH < line.length ? "..." : "");
  const indent = (lead + line.slice(start, column - 1)).replace(/[^\t]/gu, " ");
  return [text.replace(/[^\P{Cc}\t]/gu, "?"), indent];
}

/** `file:line:column: error: message`, then the source line and a caret, then the notes. */
export function renderDiagnostic(diagnostic: Diagnostic, style: DiagnosticStyle = (_, text) => text): string {
  const { severity, location, message, notes } = diagnostic;
  const { position } = location;
  const place =
    position && position.line > 0 ? `${position.file.name}:${position.line}:${position.column}` : position?.file.name;
  const lines = [
    `${place ? style("location", `${place}: `) : ""}${style(severity, `${severity}:`)} ${style("message", message)}`,
  ];
  const source = position?.file.line(position.line);
  if (position && source !== undefined) {
    const [text, indent] = excerpt(source, position.column);
    lines.push(text, indent + style("caret", "^"));
  }
  return [...lines, ...notes.map((note) => renderDiagnostic(note, style))].join("\n");
}

/** `1 index`, `2 indices` */
export function count(amount: number, singular: string, plural = `${singular}s`): string {
  return `${amount} ${amount === 1 ? singular : plural}`;
}
