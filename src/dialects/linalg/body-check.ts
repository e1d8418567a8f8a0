// The generic form and bytecode store the body of a named op, so it could say something else than the op's name.
import { type Block, constantOf, isRemovable, type Operation, type OpInfo, Trait, type Value } from "../../ir/index.ts";
import * as arith from "../arith/index.ts";
import * as math from "../math/index.ts";

/** The ops of a named op's body that no pass, of ours or MLIR's, rewrites in terms of other arithmetic. */
const PRIMITIVES: readonly OpInfo[] = [
  ...[arith.AddFOp, arith.SubFOp, arith.MulFOp, arith.DivFOp, arith.AddIOp, arith.SubIOp, arith.MulIOp],
  ...[arith.AndIOp, arith.OrIOp, arith.DivSIOp, arith.DivUIOp, arith.ExtSIOp, arith.ExtUIOp, arith.TruncIOp],
];

/** The ops that become a comparison and a selection. */
const EXTREMES: readonly OpInfo[] = [
  arith.MaximumFOp,
  arith.MinimumFOp,
  arith.MaxSIOp,
  arith.MinSIOp,
  arith.MaxUIOp,
  arith.MinUIOp,
];

/** Compares a body with the one that its op implies, from what they yield backwards. */
class Comparison {
  private readonly hasGrown: boolean;

  constructor(
    private readonly actual: Block,
    implied: Block,
  ) {
    this.hasGrown = actual.ops.length > implied.ops.length;
  }

  agrees(actual: Value, implied: Value): boolean {
    const [given, wanted] = [actual.definingOp, implied.definingOp];
    if (given && this.mayBeLowered(given, wanted)) return true;
    if (!wanted) return actual === this.actual.arguments[implied.index];
    if (constantOf(implied)) return constantOf(actual) === constantOf(implied);
    if (given?.info === math.FmaOp) return this.agreesFused(given.operands, wanted);
    return given?.info === wanted.info && this.operandsAgree(given.operands, wanted);
  }

  private operandsAgree(operands: readonly Value[], wanted: Operation): boolean {
    const inOrder = (list: readonly Value[]): boolean =>
      list.every((value, i) => this.agrees(value, wanted.operand(i)));
    return inOrder(operands) || (wanted.hasTrait(Trait.Commutative) && inOrder(operands.toReversed()));
  }

  private agreesFused([a, b, c]: readonly Value[], wanted: Operation): boolean {
    const sum = arith.AddFOp.match(wanted);
    const product = sum && arith.MulFOp.producerOf(sum.rhs);
    return (
      product !== undefined && sum !== undefined && this.agrees(c, sum.lhs) && this.operandsAgree([a, b], product.op)
    );
  }

  /** Passes work inside these bodies as anywhere else, and what they leave cannot be compared. */
  private mayBeLowered({ name, info }: Operation, wanted: Operation | undefined): boolean {
    if (wanted?.info === info) return false;
    if (name.startsWith("llvm.") || name.startsWith("builtin.")) return true;
    if (!wanted || PRIMITIVES.includes(wanted.info)) return false;
    if (EXTREMES.includes(wanted.info)) return info === arith.SelectOp;
    return name === "func.call" || (this.hasGrown && !this.actual.ops.some((op) => op.info === wanted.info));
  }
}

/** Whether `actual` does something else than `implied`. Flags, and the order of commutative operands, do not count. */
export function contradicts(actual: Block, implied: Block): boolean {
  const [end, impliedEnd] = [actual.last, implied.last];
  if (!end || end.info !== impliedEnd?.info) return false;
  if (actual.ops.some((op) => op !== end && !op.hasUses && !isRemovable(op))) return true;
  return !new Comparison(actual, implied).agrees(end.operand(0), impliedEnd.operand(0));
}
