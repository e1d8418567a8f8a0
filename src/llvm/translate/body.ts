import type native from "llvm-bindings";
import * as llvm from "../../dialects/llvm/index.ts";
import { type Block, ModuleOp, type Operation, type OpInfo, postOrder, type Region } from "../../ir/index.ts";
import { planAggregates } from "./aggregates.ts";
import { arithmeticRules } from "./arithmetic.ts";
import { atomicRules } from "./atomics.ts";
import { callRules } from "./calls.ts";
import { controlFlowRules } from "./control-flow.ts";
import { type Emitter, rule, type Translate } from "./emitter.ts";
import { expansionRules } from "./expansions.ts";
import { floatBitRules } from "./float-bits.ts";
import { defaultTranslation, intrinsicRules } from "./intrinsics.ts";
import { libmRules } from "./libm.ts";
import { memoryRules } from "./memory.ts";

const RULES: ReadonlyMap<OpInfo, Translate> = new Map([
  ...[...arithmeticRules, ...memoryRules, ...atomicRules, ...controlFlowRules, ...callRules],
  ...[...intrinsicRules, ...libmRules, ...floatBitRules, ...expansionRules],
  // A nested module never runs, and nothing outside it can call into it.
  rule(ModuleOp, () => undefined),
]);

/** Emits one op at the builder's position. */
export function translateOp(emitter: Emitter, op: Operation): void {
  emitter.op = op;
  const translate = RULES.get(op.info) ?? defaultTranslation(op.info) ?? emitter.fail("cannot be inside a function");
  const result = translate(op, emitter);
  if (result && op.firstResult) emitter.values.set(op.firstResult, result);
}

function createBlocks(emitter: Emitter, func: native.Function, blocks: readonly Block[]): void {
  const { api, builder, context, types, values } = emitter;
  for (const source of blocks) {
    const block = api.BasicBlock.Create(context, "", func);
    const hasPhis = !source.isEntry && source.arguments.length > 0;
    if (hasPhis) emitter.block = block;
    const phis = hasPhis ? source.arguments.map(({ type }) => builder.CreatePHI(types.sized(type), 2)) : [];
    for (const argument of source.arguments)
      if (argument.hasUses) values.set(argument, phis[argument.index] ?? func.getArg(argument.index));
    emitter.blocks.set(source, { block, phis });
  }
}

/** Fills `func` from `body`. Blocks that cannot be reached are left out. `beforeOp` is told of each op in turn. */
export function translateBody(
  emitter: Emitter,
  func: native.Function,
  body: Region,
  beforeOp?: (op: Operation) => void,
): void {
  const { values, blocks } = emitter;
  values.clear();
  blocks.clear();
  // In this order, every value is defined before it is used.
  const order = postOrder(body.entry).reverse();
  const reachable = new Set(order);
  createBlocks(
    emitter,
    func,
    body.blocks.filter((block) => reachable.has(block)),
  );
  const { forwarded, built } = planAggregates(order);
  for (const block of order) {
    emitter.block = blocks.get(block)?.block ?? emitter.block;
    for (let op = block.first; op; op = op.next) {
      if (op.info === llvm.InsertValueOp && !built.has(op)) continue;
      const source = op.info === llvm.ExtractValueOp ? forwarded.get(op) : undefined;
      if (source) {
        // An insertion that is not built has no value, and then nothing asks for this one.
        const value = values.get(source);
        if (value) values.set(op.result(0), value);
      } else {
        beforeOp?.(op);
        translateOp(emitter, op);
      }
    }
  }
}
