// A dialect that lowers itself, and a pass with an option.
import { arith, Builder, definePass, integerOption } from "memref-llvm";
import { defineDialect, defineOp, i32, implementLLVMLowering, llvm, llvmPattern, Trait } from "memref-llvm/core";

const TwiceOp = defineOp("demo.twice", {
  operands: { input: i32 },
  results: { result: i32 },
  traits: Trait.Pure,
  format: "$input attr-dict",
});

export const demo = defineDialect("demo", { ops: [TwiceOp] });

implementLLVMLowering(demo, {
  patterns: [
    llvmPattern(TwiceOp, (twice, { input }, rewriter) => {
      rewriter.replaceWithNew(twice, llvm.AddOp, { lhs: input, rhs: input });
    }),
  ],
});

export const setConstants = definePass("set-constants", {
  summary: "Gives every constant one value.",
  options: { newValue: integerOption("The value.", 0) },
  run(root, { newValue }) {
    root.walkPostOrder((op) => {
      const constant = arith.ConstantOp.match(op);
      if (!constant) return;
      constant.result.replaceAllUsesWith(arith.constant(Builder.before(op), constant.result.type, newValue));
      op.erase();
    });
  },
});
