// The intrinsics that came after LLVM 14, and that a few older instructions can stand for.
import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { type Type, tabulate } from "../../ir/index.ts";
import { type Emitter, type Rule, rule } from "./emitter.ts";
import { sineOrCosine } from "./libm.ts";

/** The current op's result, which must be a struct of two members of type `member`. */
function makePair(emitter: Emitter, member: Type, make: (index: number) => native.Value): native.Value {
  const { builder, op } = emitter;
  const type = llvm.LLVMStructType.get(emitter.ir, [member, member]);
  if (op.results[0].type !== type) emitter.fail(`gives ${type}, but is declared to give ${op.results[0].type}`);
  return builder.CreateInsertValue(
    builder.CreateInsertValue(emitter.constants.poison(type), make(0), [0]),
    make(1),
    [1],
  );
}

/** Combines the two halves until one element is left. With an odd count they share an element, which does no harm. */
function reduceByHalves(definition: typeof llvm.vector_reduce_fmaximum, combine: string): Rule {
  return rule(definition, ({ in: input }, emitter) => {
    const { addon, builder } = emitter;
    let vector = emitter.value(input);
    for (let count = input.type.elementCount; count > 1; ) {
      const half = Math.ceil(count / 2);
      const parts = [0, count - half].map((start) =>
        addon.createShuffleVector(
          builder,
          vector,
          vector,
          tabulate(half, (i) => start + i),
        ),
      );
      vector = emitter.withFastMath(emitter.elementwise(combine, input.type.with({ shape: [half] }), ...parts));
      count = half;
    }
    return addon.createExtractElement(builder, vector, emitter.constants.of(emitter.ir.i32, 0));
  });
}

function threeWay(definition: typeof llvm.SCmpOp, greater: "CreateICmpSGT" | "CreateICmpUGT"): Rule {
  return rule(definition, ({ a, b, res }, e) => {
    if (llvm.laneCount(a.type) !== llvm.laneCount(res.type)) e.fail(`cannot give ${res.type} for ${a.type}`);
    const [x, y] = [e.value(a), e.value(b)];
    const widen = (flag: native.Value): native.Value => e.builder.CreateZExt(flag, e.types.of(res.type));
    return e.builder.CreateSub(widen(e.builder[greater](x, y)), widen(e.builder[greater](y, x)));
  });
}

/** The rules for the intrinsics that are expanded in place. */
export const expansionRules: readonly Rule[] = [
  reduceByHalves(llvm.vector_reduce_fmaximum, "llvm.maximum"),
  reduceByHalves(llvm.vector_reduce_fminimum, "llvm.minimum"),
  threeWay(llvm.SCmpOp, "CreateICmpSGT"),
  threeWay(llvm.UCmpOp, "CreateICmpUGT"),
  rule(llvm.SincosOp, ({ val }, e) => makePair(e, val.type, (i) => sineOrCosine(e, i ? "cos" : "sin"))),
  rule(llvm.StepVectorOp, ({ res: { type } }, e) => {
    const elements = Array.from({ length: type.elementCount }, (_, i) => e.constants.of(type.elementType, i));
    return e.addon.aggregateConstant(e.types.of(type), elements);
  }),
  rule(llvm.vector_interleave2, ({ vec1, vec2 }, e) => {
    const count = vec1.type.elementCount;
    const mask = tabulate(2 * count, (i) => (i >> 1) + (i & 1) * count);
    return e.addon.createShuffleVector(e.builder, e.value(vec1), e.value(vec2), mask);
  }),
  rule(llvm.vector_deinterleave2, ({ vec }, e) => {
    const half = vec.type.elementCount / 2;
    if (!Number.isInteger(half)) e.fail(`needs an even number of elements, but has ${vec.type}`);
    return makePair(e, vec.type.with({ shape: [half] }), (start) =>
      e.addon.createShuffleVector(
        e.builder,
        e.value(vec),
        e.value(vec),
        tabulate(half, (i) => 2 * i + start),
      ),
    );
  }),
];
