// The errors of the native side. A shipped folder's loader has them too, so this imports no more than it needs.
import { FAULT_KINDS, type FaultKind } from "../dialects/checked/fault-kinds.ts";
import { locationOf } from "../dialects/checked/place.ts";
import { type FaultReport, NativeFault } from "../host/fault.ts";
import { type Diagnostic, errorAt, noteAt, renderDiagnostic } from "../ir/diagnostics.ts";

export { NativeError, NativeFault } from "../host/fault.ts";

/** A line of a fault's report. The position is absent for an op that has none. */
export interface FaultNote {
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  /** What the line says after `error:` or `note:`. */
  readonly reason: string;
}

function fieldsOf({ location: { position }, message }: Diagnostic): FaultNote {
  return { file: position?.file.name, line: position?.line, column: position?.column, reason: message };
}

/** A check or a `cf.assert` failed. The message is the report that `memref-run` prints. */
export class ProgramFault extends NativeFault implements FaultNote {
  override readonly name: string = "ProgramFault";
  readonly file: string | undefined;
  readonly line: number | undefined;
  readonly column: number | undefined;
  readonly reason: string;
  /** Where the buffer was allocated, and where it was freed. */
  readonly notes: readonly FaultNote[];
  readonly #diagnostic: Diagnostic;

  constructor(
    readonly kind: FaultKind,
    diagnostic: Diagnostic,
  ) {
    super(renderDiagnostic(diagnostic));
    ({ file: this.file, line: this.line, column: this.column, reason: this.reason } = fieldsOf(diagnostic));
    this.notes = diagnostic.notes.map(fieldsOf);
    this.#diagnostic = diagnostic;
  }

  /** The report in the form that the compiler's own errors have. */
  get diagnostic(): Diagnostic {
    return this.#diagnostic;
  }
}

/** The exception for what the runtime has reported. */
export function programFault({ kind, place, allocatedAt, freedAt, message }: FaultReport): ProgramFault {
  const notes = Object.entries({ "allocated here": allocatedAt, "freed here": freedAt })
    .filter(([, where]) => where !== "")
    .map(([note, where]) => noteAt(locationOf(where.split("\n")[0]), note));
  return new ProgramFault(
    FAULT_KINDS.find((each) => each === kind) ?? "assertion",
    errorAt(locationOf(place), message, ...notes),
  );
}
