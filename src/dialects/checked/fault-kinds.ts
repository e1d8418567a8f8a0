/** What can go wrong in a running program. */
export const FAULT_KINDS = [
  "assertion",
  "out_of_bounds",
  "bad_view",
  "shape_mismatch",
  "bad_size",
  "out_of_memory",
  "use_after_free",
  "double_free",
  "bad_free",
  "bad_division",
] as const;
/** What went wrong in a running program. */
export type FaultKind = (typeof FAULT_KINDS)[number];
