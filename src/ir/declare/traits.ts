/** Facts about an op that generic code relies on. Combine them with `|`. */
export const Trait = {
  /** Ends its block. */
  Terminator: 1 << 0,
  /** A terminator that hands its operands to the parent op. */
  ReturnLike: (1 << 1) | (1 << 0),
  /** Has no effects, and may run where the program would not have run it. */
  Pure: 1 << 2,
  /** Has the effects of the ops in its regions, besides any it declares. */
  RecursiveEffects: 1 << 3,
  Commutative: 1 << 4,
  /** Applies to each element of its vector operands on its own. */
  Elementwise: 1 << 5,
  /** Its regions use no value from outside. */
  IsolatedFromAbove: 1 << 6,
  /** Its block need not end in a terminator. */
  NoTerminator: 1 << 7,
  /** The order of the ops in its regions means nothing. */
  GraphRegions: 1 << 8,
  /** Defines the name in its `sym_name` property. */
  Symbol: 1 << 9,
  /** Holds symbols, each with a name of its own. */
  SymbolTable: 1 << 10,
  /** Frees the stack allocations made inside it when it ends. */
  AllocationScope: 1 << 11,
  /** The values defined at its top level are valid affine symbols. */
  AffineScope: 1 << 12,
  /** Changes what the ops inside it compute, so one of them is not the same as its like outside. */
  Predicates: 1 << 13,
} as const;

/** A set of traits. */
export type Trait = number;
