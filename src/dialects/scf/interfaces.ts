import {
  alternativesFlow,
  DestinationLike,
  type FlowEdge,
  flowEdge,
  LoopLike,
  loopFlow,
  type OpDefinition,
  type Operation,
  type Region,
  RegionFlow,
  type Signature,
} from "../../ir/index.ts";
import { ExecuteRegionOp, IfOp, IndexSwitchOp } from "./branches.ts";
import { ForallOp } from "./forall.ts";
import { ForOp, WhileOp } from "./loops.ts";
import { ParallelOp } from "./parallel.ts";
import { terminatorOf } from "./yield.ts";

for (const loop of [ForOp, WhileOp, ParallelOp, ForallOp] satisfies OpDefinition[])
  LoopLike.implement<Signature>(loop, ({ op }) => ({ bodies: op.regions }));

for (const branch of [IfOp, IndexSwitchOp, ExecuteRegionOp] satisfies OpDefinition[])
  RegionFlow.implement<Signature>(branch, ({ op }) => alternativesFlow(op));

RegionFlow.implement(ForOp, ({ op, region }) => loopFlow(op, region));

RegionFlow.implement(WhileOp, ({ op, before, after }) => {
  const [test, end] = [terminatorOf(before), terminatorOf(after)];
  const edges = [
    flowEdge(op, before, op.operandCount),
    flowEdge(test, after, op.resultCount),
    flowEdge(test, op, op.resultCount),
    flowEdge(end, before, op.operandCount),
  ];
  return { edges, repeats: true };
});

/** The edges of a concurrent loop, whose last operands reach its results and the last `shared` arguments of its body. */
function concurrentEdges(op: Operation, body: Region, shared: number): FlowEdge[] {
  const end = terminatorOf(body);
  return [flowEdge(op, body, shared), flowEdge(op, op, op.resultCount), flowEdge(end, body), flowEdge(end, op)];
}

RegionFlow.implement(ForallOp, ({ op, region }) => ({
  edges: concurrentEdges(op, region, op.resultCount),
  repeats: true,
  isConcurrent: true,
}));

RegionFlow.implement(ParallelOp, ({ op, region }) => {
  const reduce = terminatorOf(region);
  const inits = op.operandUses.slice(op.operandCount - op.resultCount);
  // In any order, each side of a reduction may be the initial value, an iteration's value or a partial result.
  const combining = reduce.regions.flatMap((to, i): FlowEdge[] => {
    const [partial] = terminatorOf(to).operandUses;
    return [inits[i], reduce.operandUses[i], partial]
      .map((use): FlowEdge => ({ from: use.owner, to, sources: [use, use], receivers: to.entry.arguments }))
      .concat({ from: partial.owner, to: op, sources: [partial], receivers: [op.result(i)] });
  });
  return { edges: [...concurrentEdges(op, region, 0), ...combining], repeats: true, isConcurrent: true };
});

DestinationLike.implement(ForallOp, ({ op }) => ({ destinations: ForallOp.adaptor(op, op.operandUses).outputs }));
