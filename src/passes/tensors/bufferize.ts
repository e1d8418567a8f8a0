// Turns the tensors of a module into buffers: first it is decided where each lies, and then all is rewritten.
import * as func from "../../dialects/func/index.ts";
import { CompileError, type Operation, opError, type Use } from "../../ir/index.ts";
import { CallGraph, type Func } from "../analysis/calls.ts";
import { eraseUnreachableBlocks } from "../framework/rewrite/simplify-regions.ts";
import { BodyAnalysis } from "./in-place/body-analysis.ts";
import { Conventions } from "./in-place/conventions.ts";
import type { ModelFinder } from "./in-place/uses.ts";
import { bufferizationOf } from "./models/index.ts";
import { BodyRewriting, expectedType } from "./rewrite/body-rewriting.ts";
import { type ArgumentLayouts, Boundaries } from "./rewrite/boundaries.ts";
import { type BufferOptions, BufferRewriter } from "./rewrite/buffer-rewriter.ts";
import { adoptTensor, foreignModel, type LayoutChoice } from "./rewrite/foreign.ts";

/** What to bufferize, and how. */
export interface BufferizeOptions extends BufferOptions {
  /** Without it, functions go on taking and giving tensors. */
  readonly argumentLayouts: ArgumentLayouts | undefined;
  /** The ops that keep their tensors although they could be bufferized. */
  readonly isExcluded: (op: Operation) => boolean;
  /** Whether an op that cannot be bufferized keeps its tensors. Otherwise it is an error. */
  readonly allowsUnknownOps: boolean;
  /** For the buffers of the tensors that are kept. */
  readonly unknownLayout: LayoutChoice;
  readonly copiesBeforeEveryWrite: boolean;
}

const UNKNOWN_OP =
  "works on tensors, but does not say how it would on buffers; let it implement 'Bufferizable', or rewrite it first";

/** Bufferizes a module whose compound tensor ops have been expanded. It frees nothing. */
export function bufferize(module: Operation, options: BufferizeOptions): void {
  const { argumentLayouts, unknownLayout } = options;
  const b = new BufferRewriter(module.context, options);
  module.walk(({ regions }) => {
    for (const region of regions) eraseUnreachableBlocks(region, b);
  });

  const modelOf: ModelFinder = (op, passesOn) => {
    if (options.isExcluded(op) || (!boundaries && op.info.dialect === func.dialect))
      return foreignModel(op, unknownLayout);
    const model = bufferizationOf(op) ?? boundaries?.modelOf(op);
    if (model || passesOn) return model;
    if (!options.allowsUnknownOps) throw new CompileError(opError(op, UNKNOWN_OP));
    return foreignModel(op, unknownLayout);
  };
  const newAnalysis = ({ regions: [body] }: Operation): BodyAnalysis =>
    new BodyAnalysis(body, modelOf, options.copiesBeforeEveryWrite);
  const calls = new CallGraph(module);
  const conventions = new Conventions(calls, ({ op }) => newAnalysis(op));
  const boundaries = argumentLayouts && new Boundaries(calls, conventions, argumentLayouts);

  const analyses = new Map<Operation | undefined, BodyAnalysis>();
  const analyzeAlone = (op: Operation): BodyAnalysis => {
    const analysis = newAnalysis(op);
    analysis.run();
    return analysis;
  };
  for (const component of calls.components) {
    const group = component.filter(({ body }) => !body.isEmpty);
    const found = boundaries && group.length > 0 ? conventions.analyze(group) : group.map(({ op }) => analyzeAlone(op));
    for (const analysis of found) analyses.set(analysis.body.parentOp, analysis);
  }
  const outside = analyzeAlone(module);

  const rewrite = (analysis: BodyAnalysis | undefined): void =>
    analysis && new BodyRewriting(analysis, b, (tensor) => adoptTensor(b, tensor, unknownLayout)).run();
  const analysisOf = ({ owner }: Use): BodyAnalysis =>
    analyses.get(owner.findAncestor(({ info }) => info === func.FuncOp)) ?? outside;
  const callersFirst: Func[] = calls.components.flat().reverse();
  rewrite(outside);
  for (const function_ of callersFirst) {
    boundaries?.rewriteSignature(function_, b, (use) => expectedType(analysisOf(use), use));
    rewrite(analyses.get(function_.op));
  }
  if (boundaries) {
    retypeFunctionValues(module, boundaries);
    boundaries.passOperands(b);
  }
  b.eraseUnused();
}

function retypeFunctionValues(module: Operation, boundaries: Boundaries): void {
  module.walk(({ results, regions }) => {
    const blockArguments = regions.flatMap(({ blocks }) => blocks.flatMap((block) => block.arguments));
    for (const value of [...results, ...blockArguments]) value.type = boundaries.convertFunctionType(value.type);
  });
}
