// What JavaScript learns when compiled code stops early. native/runtime/fault.c is the other side.
import { FAULT_KINDS, type FaultKind, locationOf } from "../dialects/checked/index.ts";
import { type Diagnostic, errorAt, noteAt, renderDiagnostic } from "../ir/index.ts";
import type { Pointer } from "../llvm/ffi.ts";
import { runtime } from "../llvm/runtime.ts";

/** Compiled code stopped before its end. The process and the compiled module are still usable. */
export class NativeFault extends Error {
  override readonly name: string = "NativeFault";
}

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

/** Room for a message and three places, whose files have paths of the greatest length. */
const LONGEST_REPORT = 1 << 15;

const take = runtime("memrefTakeFault", "void", "pointer", "memory", "size_t");

/** The fault that ended the call with these slots. The runtime forgets it. */
export function takeFault(slots: Pointer): ProgramFault {
  const text = Buffer.alloc(LONGEST_REPORT);
  take(slots, text, text.length);
  const [kind, place, allocatedAt = "", freedAt = "", message = ""] = text.toString().split("\0");
  const notes = Object.entries({ "allocated here": allocatedAt, "freed here": freedAt })
    .filter(([, where]) => where !== "")
    .map(([note, where]) => noteAt(locationOf(where.split("\n")[0]), note));
  return new ProgramFault(
    FAULT_KINDS.find((each) => each === kind) ?? "assertion",
    errorAt(locationOf(place), message, ...notes),
  );
}
