import {
  InsertionPoint,
  type MatchResult,
  NO_MATCH,
  type RewritePattern,
  type Rewriter,
  rewritePattern,
  sameElements,
  typesOf,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import * as arith from "../../arith/index.ts";
import { IfOp } from "../branches.ts";
import { ConditionOp, WhileOp } from "../loops.ts";
import { terminatorOf, yieldedBy } from "../yield.ts";
import { inlineYielding, isIdle, replaceUsesIn, takeRegion } from "./regions.ts";

/** What the test of a while loop tells its body: that the condition holds, and so do comparisons like it. */
const propagateWhileCondition = rewritePattern(WhileOp, ({ before, after }, b) => {
  const { condition, args } = ConditionOp.view(terminatorOf(before));
  const test = arith.CmpIOp.producerOf(condition);
  let outcome: MatchResult = NO_MATCH;
  for (const argument of after.entry.arguments.filter(({ hasUses }) => hasUses)) {
    const passed = args[argument.index];
    if (passed === condition) outcome = b.replaceAllUses(argument, arith.constant(b, condition.type, 1));
    for (const again of argument.users.flatMap((user) => arith.CmpIOp.match(user) ?? [])) {
      const operands = again.op.operands.map((value) => (value === argument ? passed : value));
      if (!test || !again.op.block || !sameElements(operands, test.op.operands)) continue;
      const isSame = again.predicate === test.predicate;
      if (isSame || again.predicate === arith.INVERSE_PREDICATE[test.predicate])
        outcome = b.replace(again, arith.constant(b, condition.type, Number(isSame)));
    }
  }
  return outcome;
});

/** Rebuilds a loop whose test passes on `args`. What it passed as #i it now passes as #`positions[i]`. */
function passInstead(
  b: Rewriter,
  loop: ViewOf<typeof WhileOp>,
  args: readonly Value[],
  positions: readonly number[],
): ViewOf<typeof WhileOp> {
  const test = ConditionOp.view(terminatorOf(loop.before));
  const results = typesOf(args);
  b.modify(test, () => test.op.setOperands([test.condition, ...args]));
  const after = b.region(results, (passed) =>
    b.inlineBlock(
      loop.after.entry,
      b.point,
      positions.map((i) => passed[i]),
    ),
  );
  const rebuilt = b.create(WhileOp, {
    inits: loop.inits,
    results,
    attributes: loop.op.attributes,
    before: takeRegion(loop.before),
    after,
  });
  b.replace(
    loop,
    positions.map((i) => rebuilt.results[i]),
  );
  return rebuilt;
}

/** A test that passes on its own arguments does so in their order. */
const alignPassedValues = rewritePattern(WhileOp, (loop, b) => {
  const { args } = ConditionOp.view(terminatorOf(loop.before));
  const { entry } = loop.before;
  const isPermutation =
    args.length === entry.arguments.length &&
    new Set(args).size === args.length &&
    args.every((value) => !value.definingOp && value.block === entry);
  if (!isPermutation || sameElements<Value>(args, entry.arguments)) return NO_MATCH;
  passInstead(
    b,
    loop,
    entry.arguments,
    args.map((value) => value.index),
  );
});

/** An `scf.if` on the loop's own condition, at the end of the test, belongs at the start of the body. */
const sinkIfIntoBody = rewritePattern(WhileOp, (loop, b) => {
  const test = ConditionOp.view(terminatorOf(loop.before));
  const branch = IfOp.match(test.op.previous);
  if (!branch || branch.condition !== test.condition || !isIdle(branch.elseRegion)) return NO_MATCH;
  const { thenRegion, elseRegion, results } = branch;
  const [original, bodyArguments] = [test.args, loop.after.entry.arguments];
  const yielded = inlineYielding(b, thenRegion, InsertionPoint.atStart(loop.after.entry));
  for (const [i, value] of original.entries())
    if (value.definingOp === branch.op) b.replaceAllUses(bodyArguments[i], yielded[value.index]);
  b.replace(branch, results.length > 0 ? yieldedBy(elseRegion) : []);

  // The moved ops can no longer see the values of the test, which therefore passes them on.
  const needed = new Set<Value>();
  loop.after.walk(({ operands }) => {
    for (const value of operands) if (value.region === loop.before) needed.add(value);
  });
  const { after } = passInstead(
    b,
    loop,
    [...test.args, ...needed],
    original.map((_, i) => i),
  );
  for (const [i, value] of [...needed].entries())
    replaceUsesIn(b, after, value, () => after.entry.arguments[original.length + i]);
});

/** Simplifies `scf.while`. */
export const whilePatterns: readonly RewritePattern[] = [propagateWhileCondition, alignPassedValues, sinkIfIntoBody];
