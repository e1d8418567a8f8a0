/** The native side cannot do what was asked, for a reason the user can mend. The message is meant for them. */
export class NativeError extends Error {
  override readonly name = "NativeError";
}

/** Compiled code stopped before its end. The process and the compiled module are still usable. */
export class NativeFault extends Error {
  override readonly name: string = "NativeFault";
}

/** A failed check or assertion, as native/runtime/fault.h has it. A place that is not known is empty. */
export interface FaultReport {
  readonly kind: string;
  readonly message: string;
  readonly place: string;
  readonly allocatedAt: string;
  readonly freedAt: string;
}
