// Chooses the calls to inline. Callees come first, so a copy is of a body that is finished.

import * as linalg from "../../dialects/linalg/index.ts";
import { CallLike, MAX_NESTING, type Operation, RegionFlow, TensorType } from "../../ir/index.ts";
import { CallGraph, type Func } from "../analysis/calls.ts";
import { choiceOption, IGNORED, integerOption } from "../framework/options.ts";
import { definePass, definePipeline, stage } from "../framework/pass.ts";
import { canonicalize } from "./canonicalize.ts";
import { canShareFrame, inlineCall, stackAllocationsOf } from "./inline-call.ts";

/** How many levels of calls are flattened into one function. So no op is copied more often along one chain of calls. */
const MOST_LEVELS = 16;
/** Later passes add levels of regions of their own. */
const MOST_NESTING = MAX_NESTING / 2;
/** These say something about a function that its body alone does not. */
const BINDING_ATTRIBUTES = ["llvm.linkage", "passthrough", "func.varargs", "target_features"];

/** What a function's body is like. */
interface Measures {
  readonly ops: number;
  /** The levels of regions. */
  readonly nesting: number;
  readonly isMovable: boolean;
}

function measure({ op, body, no_inline, arg_attrs }: Func): Measures {
  let [ops, nesting] = [0, 0];
  let isMovable = !body.isEmpty && !no_inline && !BINDING_ATTRIBUTES.some((name) => op.getAttribute(name));
  isMovable &&= !arg_attrs?.some((attributes) => attributes.get("llvm.byval"));
  const visit = (inner: Operation, depth: number): void => {
    ops++;
    nesting = Math.max(nesting, depth);
    isMovable &&= inner.info.isRegistered;
    for (const region of inner.regions) region.forEachOp((child) => visit(child, depth + 1));
  };
  body.forEachOp((inner) => visit(inner, 1));
  return { ops, nesting, isMovable };
}

function depthOf(op: Operation): number {
  return op.parentOp ? depthOf(op.parentOp) + 1 : 0;
}

/** A call that could be inlined. */
interface Candidate {
  readonly call: Operation;
  readonly callee: Func;
  readonly calleeOps: number;
  readonly callerOps: number;
  /** Whether the callee goes away with this call, so that the module does not grow. */
  readonly isLast: boolean;
}

/** Inlines the calls that `isWorthwhile` picks, until the module has `growth` times its ops, or a small one some thousands more. */
function inlineCalls(root: Operation, growth: number, isWorthwhile: (candidate: Candidate) => boolean): void {
  const graph = new CallGraph(root);
  const functions = graph.components.flat();
  const states = new Map(
    functions.map((f) => [f.op, { measures: measure(f), levels: 0, calls: graph.callsOf(f).length }]),
  );
  let budget = (growth - 1) * [...states.values()].reduce((total, { measures }) => total + measures.ops, 2000);

  for (const caller of functions) {
    const into = states.get(caller.op);
    for (const call of graph.callsIn(caller)) {
      const callee = graph.calleeOf(call);
      const from = callee && states.get(callee.op);
      if (!into || !from?.measures.isMovable || !callee) continue;
      if (graph.isRecursive(callee) || CallLike.of(call)?.noInline) continue;
      const { ops, nesting } = from.measures;
      const isLast = from.calls === 1 && !graph.hasUnknownCallers(callee);
      if (from.levels >= MOST_LEVELS || depthOf(call) + nesting > MOST_NESTING || (!isLast && ops > budget)) continue;
      const candidate = { call, callee, calleeOps: ops, callerOps: into.measures.ops, isLast };
      if (!isWorthwhile(candidate)) continue;
      if (!isLast) budget -= ops;
      if (!inlineCall(call, callee)) continue;
      into.levels = Math.max(into.levels, from.levels + 1);
      from.calls--;
      if (isLast) callee.op.erase();
    }
    if (into?.levels) into.measures = measure(caller);
  }
}

export const inline = definePipeline("inline", {
  summary: "Replaces calls with the bodies of their callees, and erases the private functions that this leaves unused.",
  ownText: true,
  options: {
    defaultPipeline: choiceOption("What to run before and after.", ["canonicalize", ""]),
    inliningThreshold: integerOption("A callee's most ops, as a percentage of its caller's; -1 for no limit.", -1),
    maxIterations: integerOption(IGNORED, 4),
  },
  passes({ defaultPipeline, inliningThreshold: percent }) {
    const tidy = defaultPipeline ? [canonicalize({ exact: true })] : [];
    const isSmall = ({ calleeOps, callerOps }: Candidate): boolean =>
      percent < 0 || 100 * calleeOps <= percent * callerOps;
    return [...tidy, stage("inline-calls", (root) => inlineCalls(root, 20, isSmall)), ...tidy];
  },
});

/** The most ops of a callee that is copied anywhere, and of one whose copy lets a loop be optimised or tensors be fused. */
const [SMALL, PROMISING] = [30, 500];

/** LLVM inlines too, so all that counts here is what our own passes gain: they see through neither branches nor scopes. */
function pays({ call, callee, calleeOps, isLast }: Candidate): boolean {
  const isInLoop = call.findAncestor((op) => RegionFlow.of(op)?.repeats || op.info.dialect === linalg.dialect);
  const hasTensors = [...call.operands, ...call.results].some((value) => value.is(TensorType));
  const isCheap = isInLoop || hasTensors ? isLast || calleeOps <= PROMISING : calleeOps <= SMALL;
  return isCheap && callee.body.hasOneBlock && canShareFrame(call, stackAllocationsOf(callee));
}

export const inlineByCost = definePass("inline-by-cost", {
  summary: "Inlines the calls that stand in the optimiser's way: those in loops, those on tensors, and small ones.",
  run: (root) => inlineCalls(root, 3, pays),
});
