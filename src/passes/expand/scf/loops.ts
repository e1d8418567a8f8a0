// The sequential loops as blocks and branches.
import * as arith from "../../../dialects/arith/index.ts";
import * as cf from "../../../dialects/cf/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  constantInteger,
  DictionaryAttr,
  IndexType,
  InsertionPoint,
  type Operation,
  type Rewriter,
  sameElements,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { Emitter } from "../arith/emitter.ts";
import { inlineAfter, replaceTerminator } from "./blocks.ts";

type For = ViewOf<typeof scf.ForOp>;

/** The `llvm.*` attributes of a loop, such as its unrolling hints, which belong on its back edge. */
function backEdgeAttributes({ attributes, context }: Operation): DictionaryAttr {
  if (attributes.isEmpty) return attributes;
  return DictionaryAttr.get(
    context,
    attributes.entries.filter(([name]) => name.startsWith("llvm.")),
  );
}

//   cf.br ^test(%lower, %inits)
// ^test(%i, %carried):
//   cf.cond_br (%i < %upper), ^body, ^rest
// ^body:
//   cf.br ^test(%i + %step, %yielded)
export function lowerFor(loop: For, b: Rewriter): void {
  const { op, region } = loop;
  const [test, yielding] = [region.entry, scf.terminatorOf(region)];
  const [counter, ...carried] = test.arguments;
  const body = test.splitBefore(test.first);
  const rest = inlineAfter(op, b, [region]);
  b.create(cf.BranchOp, { dest: test, destOperands: [loop.lowerBound, ...loop.initArgs] });
  b.at(InsertionPoint.atEnd(test), () => {
    const predicate = loop.unsignedCmp ? "ult" : "slt";
    const condition = b.value(arith.CmpIOp, { predicate, lhs: counter, rhs: loop.upperBound });
    b.create(cf.CondBranchOp, { condition, trueDest: body, falseDest: rest });
  });
  replaceTerminator(b, yielding, () => {
    const destOperands = [b.value(arith.AddIOp, { lhs: counter, rhs: loop.step }), ...yielding.operands];
    b.create(cf.BranchOp, { dest: test, destOperands, attributes: backEdgeAttributes(op) });
  });
  b.replace(op, carried);
}

/** Whether adding the step to the last value of the counter is known not to overflow. An index may have only 32 bits. */
function staysInRange({ upperBound, step, unsignedCmp }: For): boolean {
  const [end, stride] = [constantInteger(upperBound), constantInteger(step)];
  if (stride === 1n) return true;
  if (end === undefined || stride === undefined || stride < 0n || (unsignedCmp && end < 0n)) return false;
  return end + stride <= 1n << BigInt((step.is(IndexType) ? 32 : step.type.width) - 1);
}

// Tests the counter before the step is added, so that it does not matter if the sum overflows.
//
//   cf.cond_br (%lower < %upper), ^body(%lower, %inits), ^rest(%inits)
// ^body(%i, %carried):
//   cf.cond_br (%i < %upper - %step), ^body(%i + %step, %yielded), ^rest(%yielded)
function lowerForTestingFirst(loop: For, b: Rewriter): void {
  const { op, region, lowerBound, upperBound, step, initArgs } = loop;
  const emit = new Emitter(b);
  const isBelow = (lhs: Value, rhs: Value): Value => emit.compare(loop.unsignedCmp ? "ult" : "slt", lhs, rhs);
  const [trueDest, yielding] = [region.entry, scf.terminatorOf(region)];
  const [counter] = trueDest.arguments;
  const falseDest = inlineAfter(op, b, [region]);
  const results = op.results.map(({ type }) => falseDest.addArgument(type, op.loc));
  const branch = (condition: Value, next: Value, carried: readonly Value[], attributes?: DictionaryAttr): void => {
    const operands = { trueDestOperands: [next, ...carried], falseDestOperands: carried };
    b.create(cf.CondBranchOp, { condition, trueDest, falseDest, ...operands, attributes });
  };
  // If this difference overflows, no counter has room for another step.
  const difference = emit.binary(arith.SubIOp, upperBound, step);
  const limit = emit.select(isBelow(difference, upperBound), difference, lowerBound);
  branch(isBelow(lowerBound, upperBound), lowerBound, initArgs);
  replaceTerminator(b, yielding, () =>
    branch(
      isBelow(counter, limit),
      emit.binary(arith.AddIOp, counter, step),
      yielding.operands,
      backEdgeAttributes(op),
    ),
  );
  b.replace(op, results);
}

/** Like `lowerFor`, but ends even if the counter would overflow after its last value. */
export function lowerForExactly(loop: For, b: Rewriter): void {
  (staysInRange(loop) ? lowerFor : lowerForTestingFirst)(loop, b);
}

/** Lowers an `scf.while`, as MLIR does. */
export function lowerWhile({ op, inits, before, after }: ViewOf<typeof scf.WhileOp>, b: Rewriter): void {
  const [test, body, yielding] = [before.entry, after.entry, scf.terminatorOf(after)];
  const { condition, args, op: ending } = scf.ConditionOp.view(scf.terminatorOf(before));
  const attributes = backEdgeAttributes(op);
  // A body that only passes its arguments on makes this a do-while loop, whose test can branch to itself.
  const isDoWhile = body.first === yielding && sameElements(yielding.operands, body.arguments);
  const rest = inlineAfter(op, b, isDoWhile ? [before] : [before, after]);
  b.create(cf.BranchOp, { dest: test, destOperands: inits });
  replaceTerminator(b, ending, () => {
    const onward = isDoWhile ? { trueDest: test, attributes } : { trueDest: body };
    b.create(cf.CondBranchOp, { condition, ...onward, trueDestOperands: args, falseDest: rest });
  });
  if (!isDoWhile)
    replaceTerminator(b, yielding, () =>
      b.create(cf.BranchOp, { dest: test, destOperands: yielding.operands, attributes }),
    );
  b.replace(op, args);
}
