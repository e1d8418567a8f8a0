/** How many values, regions or blocks go by one name in a declaration. */
export type Arity = "single" | "optional" | "variadic";

type With<Field, A extends Arity> = Omit<Field, "arity"> & { readonly arity: A };

/** Any number of operands, results, regions or successors. */
export function variadic<Field extends { readonly arity: "single" }>(field: Field): With<Field, "variadic"> {
  return { ...field, arity: "variadic" };
}

/** An operand, result or property that may be absent. */
export function optional<Field extends { readonly arity: "single" }>(field: Field): With<Field, "optional"> {
  return { ...field, arity: "optional" };
}

/** What an op asks of one of its regions. */
export interface RegionRule<A extends Arity = Arity> {
  readonly arity: A;
  readonly minBlocks: number;
  readonly maxBlocks: number;
}

/** A region of any number of blocks. */
export const anyRegion: RegionRule<"single"> = { arity: "single", minBlocks: 0, maxBlocks: Infinity };
/** A region of exactly one block. */
export const singleBlock: RegionRule<"single"> = { arity: "single", minBlocks: 1, maxBlocks: 1 };
/** A region that is empty or has one block. */
export const atMostOneBlock: RegionRule<"single"> = { arity: "single", minBlocks: 0, maxBlocks: 1 };
/** A region of one block or more. */
export const someBlocks: RegionRule<"single"> = { arity: "single", minBlocks: 1, maxBlocks: Infinity };

/** Declares a block that an op may branch to. */
export interface SuccessorRule<A extends Arity = Arity> {
  readonly arity: A;
}

/** A block to branch to. */
export const successor: SuccessorRule<"single"> = { arity: "single" };
