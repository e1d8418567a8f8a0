// The ops that convert between an index and its digits in a mixed radix, the basis.
import {
  count,
  DYNAMIC,
  defineOp,
  i64ArrayAttr,
  index,
  nativeFlag,
  Trait,
  type Value,
  variadic,
} from "../../ir/index.ts";
import {
  checkMixedList,
  knownConstant,
  type Mixed,
  mergeMixed,
  mixedListDirective,
  splitMixed,
} from "../mixed-values.ts";

/** The parts that hold a basis. Its first element, the bound of the outermost digit, may be left out. */
export interface HasBasis {
  dynamic_basis: readonly Value[];
  static_basis: readonly number[];
}

/** The basis as it is written. */
export function basisOf({ static_basis, dynamic_basis }: HasBasis): Mixed[] {
  return mergeMixed(static_basis, dynamic_basis);
}

/** The bounds of all digits but the first, which are all that the arithmetic needs. */
export function innerBasisOf(op: HasBasis & { readonly multi_index: readonly Value[] }): Mixed[] {
  return basisOf(op).slice(op.static_basis.length - op.multi_index.length + 1);
}

/** The builder arguments for a basis. */
export function basisParts(basis: readonly Mixed[]): HasBasis {
  const { statics, dynamics } = splitMixed(basis);
  return { static_basis: statics, dynamic_basis: dynamics };
}

function checkBasis({ static_basis, dynamic_basis }: HasBasis, digits: number): string | undefined {
  const { length } = static_basis;
  return digits === length || digits === length + 1
    ? checkMixedList("basis element", { statics: static_basis, dynamics: dynamic_basis })
    : `has a basis of ${count(length, "element")}, so it needs ${length} or ${length + 1} indices, but has ${digits}`;
}

const directives = { Basis: mixedListDirective("()") };

export const AffineDelinearizeIndexOp = defineOp("affine.delinearize_index", {
  summary: "Splits an index into its digits in a mixed radix.",
  operands: { linear_index: index, dynamic_basis: variadic(index) },
  results: { multi_index: variadic(index) },
  properties: { static_basis: i64ArrayAttr },
  effects: [],
  speculatable: (op) => innerBasisOf(op).every((size) => (knownConstant(size) ?? 0) > 0),
  format: "$linear_index `into` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($multi_index)",
  directives,
  verify: (op) =>
    op.static_basis.some((size) => size <= 0 && size !== DYNAMIC)
      ? "needs the elements of its basis to be positive"
      : checkBasis(op, op.multi_index.length),
});

export const AffineLinearizeIndexOp = defineOp("affine.linearize_index", {
  summary: "Joins digits in a mixed radix into one index; `disjoint` promises that each is within its bound.",
  operands: { multi_index: variadic(index), dynamic_basis: variadic(index) },
  results: { linear_index: index },
  properties: { static_basis: i64ArrayAttr, disjoint: nativeFlag },
  traits: Trait.Pure,
  format:
    "(`disjoint` $disjoint^)? ` ` `[` $multi_index `]` `by` custom<Basis>($dynamic_basis, $static_basis) attr-dict `:` type($linear_index)",
  directives,
  verify: (op) => checkBasis(op, op.multi_index.length),
});
