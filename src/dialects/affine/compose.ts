// Rewrites of a map together with its operands. Operands come out in MLIR's order, which decides how the ops print.
import {
  AffineExpr,
  AffineMap,
  AffineVariable,
  combine,
  constantInteger,
  shiftVariables,
  simplifyAffineMap,
  summandsOf,
  usedInputs,
  type Value,
} from "../../ir/index.ts";
import type { AppliedMap } from "./applied-map.ts";
import { AffineDelinearizeIndexOp } from "./index-ops.ts";
import { AffineApplyOp } from "./map-ops.ts";
import { isOnlyValidDim, isValidSymbol } from "./validity.ts";

/** A chain of applies that each use their operand twice doubles at every step, so composition stops at this size. */
export const LARGEST_COMPOSITION = 100;
/** A longer chain is left to shrink from its start, or each of its links would take in all of it. */
const LONGEST_CHAIN = 24;

type Role = "dim" | "symbol";

/** The operands of a map that is being put together. */
export class MapInputs {
  readonly dim: Value[] = [];
  readonly symbol: Value[] = [];

  add(role: Role, value: Value): AffineExpr {
    return new AffineVariable(role, this[role].push(value) - 1);
  }

  /** Like `add`, unless the value has this role already. */
  share(role: Role, value: Value): AffineExpr {
    const position = this[role].indexOf(value);
    return position < 0 ? this.add(role, value) : new AffineVariable(role, position);
  }

  /** Adds the operands of another map, and gives its results in terms of ours. */
  absorb({ map, operands }: AppliedMap): AffineExpr[] {
    const results = map.results.map((expr) => shiftVariables(expr, this.dim.length, this.symbol.length));
    for (const [i, value] of operands.entries()) this.add(i < map.dimCount ? "dim" : "symbol", value);
    return results;
  }

  finish(results: readonly AffineExpr[]): AppliedMap {
    const map = new AffineMap(this.dim.length, this.symbol.length, results);
    return { map, operands: [...this.dim, ...this.symbol] };
  }

  /** `map` over these operands, given what stands for each of its dimensions and symbols. */
  rebase(map: AffineMap, inputs: readonly (AffineExpr | undefined)[]): AppliedMap {
    const symbols = inputs.slice(map.dimCount);
    return this.finish(map.results.map((expr) => expr.replace(inputs, symbols)));
  }
}

/** Moves the operands that pass `test` from their role to the end of the other. */
function changeRole(applied: AppliedMap, from: Role, test: (value: Value) => boolean): AppliedMap {
  const { map, operands } = applied;
  const roleAt = (i: number): Role => (i < map.dimCount ? "dim" : "symbol");
  const moves = operands.map((value, i) => roleAt(i) === from && test(value));
  if (!moves.includes(true)) return applied;
  const inputs = new MapInputs();
  const kept = operands.map((value, i) => (moves[i] ? undefined : inputs.add(roleAt(i), value)));
  const all = kept.map((expr, i) => expr ?? inputs.add(from === "dim" ? "symbol" : "dim", operands[i]));
  return inputs.rebase(map, all);
}

/** Makes a symbol of each operand that can be one, folds constants in, and drops repeated and unused operands. */
export function canonicalizeMapAndOperands(applied: AppliedMap): AppliedMap {
  if (applied.operands.length === 0) return applied;
  const promoted = changeRole(applied, "dim", (value) => isValidSymbol(value));
  const { map, operands } = changeRole(promoted, "symbol", (value) => isOnlyValidDim(value));
  const used = usedInputs(map);
  const inputs = new MapInputs();
  const replacements = operands.map((value, i) => {
    if (!used[i]) return undefined;
    if (i < map.dimCount) return inputs.share("dim", value);
    const constant = constantInteger(value);
    return constant === undefined ? inputs.share("symbol", value) : AffineExpr.constant(constant);
  });
  return inputs.rebase(map, replacements);
}

/** Puts `whole` in the place of `terms` in each sum that has them all. */
function replaceTerms(expr: AffineExpr, terms: readonly AffineExpr[], whole: AffineExpr): AffineExpr {
  if (!expr.isBinary()) return expr;
  const others = summandsOf(expr);
  const hasAll = terms.every((term) => {
    const at = others.findLastIndex((other) => other.equals(term));
    return at >= 0 && others.splice(at, 1);
  });
  if (hasAll) return others.reduce((sum, other) => sum.add(other), whole);
  const [lhs, rhs] = [expr.lhs, expr.rhs].map((side) => replaceTerms(side, terms, whole));
  return lhs === expr.lhs && rhs === expr.rhs ? expr : combine(expr.kind, lhs, rhs);
}

/** `%d#0 * 8 + %d#1` is `%i`, where `%d:2 = affine.delinearize_index %i into (8)` and `lastDigit` is `%d#1`. */
function rejoinDigits(inputs: MapInputs, results: readonly AffineExpr[], lastDigit: Value): readonly AffineExpr[] {
  const split = AffineDelinearizeIndexOp.producerOf(lastDigit);
  if (!split || split.dynamic_basis.length > 0 || split.multi_index.at(-1) !== lastDigit) return results;
  const terms: AffineExpr[] = [];
  let [stride, role]: [bigint, Role] = [1n, "dim"];
  for (const digit of split.multi_index.toReversed()) {
    const kind = inputs.symbol.includes(digit) ? "symbol" : "dim";
    if (!inputs[kind].includes(digit)) return results;
    if (kind === "symbol") role = kind;
    terms.push(inputs.share(kind, digit).mul(stride));
    stride *= BigInt(split.static_basis.at(-terms.length) ?? 1);
  }
  const whole = new AffineVariable(role, inputs[role].length);
  const rejoined = results.map((expr) => replaceTerms(expr, terms, whole));
  if (rejoined.some((expr, i) => expr !== results[i])) inputs.add(role, split.linear_index);
  return rejoined;
}

function inlineProducers(applied: AppliedMap): AppliedMap {
  const inputs = new MapInputs();
  let results: readonly AffineExpr[] = inputs.absorb(applied);
  const next = { dim: 0, symbol: 0 };
  while (next.dim < inputs.dim.length || next.symbol < inputs.symbol.length) {
    const role = next.dim < inputs.dim.length ? "dim" : "symbol";
    const variable = new AffineVariable(role, next[role]++);
    const value = inputs[role][variable.position];
    const apply = AffineApplyOp.producerOf(value);
    if (!apply) results = rejoinDigits(inputs, results, value);
    else {
      const [inner] = inputs.absorb(canonicalizeMapAndOperands({ map: apply.map, operands: apply.mapOperands }));
      const composed = results.map((expr) => expr.substitute((other) => (other.equals(variable) ? inner : undefined)));
      if (composed.some(({ size }, i) => size > Math.max(results[i].size, LARGEST_COMPOSITION))) break;
      results = composed;
    }
  }
  return inputs.finish(results);
}

/** Whether a map can take in the op that gives a value. */
export function isComposable({ definingOp: op }: Value): boolean {
  return op?.info === AffineApplyOp || op?.info === AffineDelinearizeIndexOp;
}

function endsLongChain(operands: readonly Value[]): boolean {
  for (let length = 0; length <= LONGEST_CHAIN && operands.length > 0; length++)
    operands = [...new Set(operands.flatMap((value) => AffineApplyOp.producerOf(value)?.mapOperands ?? []))];
  return operands.length > 0;
}

/** Takes in the `affine.apply` ops that feed a map, and those that feed them, then canonicalises and simplifies it. */
export function composeMapAndOperands(applied: AppliedMap): AppliedMap {
  const inlined =
    applied.operands.some(isComposable) && !endsLongChain(applied.operands) ? inlineProducers(applied) : applied;
  const { map, operands } = canonicalizeMapAndOperands(inlined);
  return { map: simplifyAffineMap(map), operands };
}

/** `composeMapAndOperands`, for a map that an `affine.apply` feeds; any other stays as it is. */
export function fullyComposeMapAndOperands(applied: AppliedMap): AppliedMap {
  return applied.operands.some((value) => AffineApplyOp.producerOf(value)) ? composeMapAndOperands(applied) : applied;
}
