// The two integer divisions that a CPU traps on: by zero, and of the least signed number by -1.
import * as arith from "../../../dialects/arith/index.ts";
import * as index from "../../../dialects/index-ops/index.ts";
import * as llvm from "../../../dialects/llvm/index.ts";
import * as vector from "../../../dialects/vector/index.ts";
import { type Operation, type Value, VectorType } from "../../../ir/index.ts";
import { bitWidthOf } from "../../../target/index.ts";
import { reshape } from "../../expand/vector/rows.ts";
import { type Checker, message, type Rule } from "../checker.ts";

function differs({ builder: b }: Checker, lhs: Value, number: bigint): Value {
  return b.folded(arith.CmpIOp, { predicate: "ne", lhs, rhs: arith.constant(b, lhs.type, number) });
}

function inEveryLane({ builder: b }: Checker, condition: Value): Value {
  const { type } = condition;
  if (!(type instanceof VectorType)) return condition;
  const row = reshape(b, condition, type.with({ shape: [type.elementCount] }));
  return b.folded(vector.ReductionOp, { kind: "and", vector: row });
}

function checkUnsigned(op: Operation, c: Checker): void {
  c.require("bad_division", inEveryLane(c, differs(c, op.operand(1), 0n)), message`integer division by zero`);
}

function checkSigned(op: Operation, c: Checker): void {
  checkUnsigned(op, c);
  const [dividend, divisor] = op.operands;
  const scalar = divisor.type instanceof VectorType ? divisor.type.elementType : divisor.type;
  const least = -(1n << BigInt(bitWidthOf(scalar, c.setting.dataLayout) - 1));
  const fits = c.builder.folded(arith.OrIOp, { lhs: differs(c, dividend, least), rhs: differs(c, divisor, -1n) });
  c.require("bad_division", inEveryLane(c, fits), message`dividing ${String(least)} by -1 overflows ${scalar}`);
}

/** The rules for integer divisions and remainders. */
export function divisionRules(): Rule[] {
  const signed = [
    ...[arith.DivSIOp, arith.CeilDivSIOp, arith.FloorDivSIOp, arith.RemSIOp],
    ...[index.DivSOp, index.CeilDivSOp, index.FloorDivSOp, index.RemSOp, llvm.SDivOp, llvm.SRemOp],
  ];
  const unsigned = [
    ...[arith.DivUIOp, arith.CeilDivUIOp, arith.RemUIOp],
    ...[index.DivUOp, index.CeilDivUOp, index.RemUOp, llvm.UDivOp, llvm.URemOp],
  ];
  return [...signed.map((info): Rule => [info, checkSigned]), ...unsigned.map((info): Rule => [info, checkUnsigned])];
}
