import * as memref from "../../../dialects/memref/index.ts";
import * as scf from "../../../dialects/scf/index.ts";
import {
  CompileError,
  InsertionPoint,
  type Operation,
  opError,
  Rewriter,
  type Value,
  type ViewOf,
} from "../../../ir/index.ts";
import { definePass } from "../../framework/pass.ts";

type Forall = ViewOf<typeof scf.ForallOp>;
/** Builds loops over `ranges`, and has `body` fill the innermost. */
type NestBuilder = (b: Rewriter, ranges: readonly scf.LoopRange[], body: (counters: readonly Value[]) => void) => void;

function replaceWithNest(forall: Forall, rewriter: Rewriter, buildNest: NestBuilder): void {
  if (forall.outputs.length > 0)
    throw new CompileError(opError(forall.op, "shares tensors between its iterations; bufferize the program first"));
  const [lower, upper, steps] = scf
    .boundsOf(forall)
    .map((list) => list.map((entry) => memref.materializeIndex(rewriter, entry)));
  const ranges = steps.map((step, i) => ({ lowerBound: lower[i], upperBound: upper[i], step }));
  const body = forall.region.entry;
  rewriter.erase(scf.terminatorOf(forall.region));
  (ranges.length > 0 ? buildNest : scf.buildLoopNest)(rewriter, ranges, (counters) =>
    rewriter.inlineBlock(body, rewriter.point, counters),
  );
  rewriter.erase(forall);
}

/** Replaces an `scf.forall` with a nest of `scf.for`. The rewriter stands before it. */
export function forallToFor(forall: Forall, rewriter: Rewriter): void {
  replaceWithNest(forall, rewriter, scf.buildLoopNest);
}

function forallToParallel(forall: Forall, rewriter: Rewriter): void {
  replaceWithNest(forall, rewriter, (b, ranges, body) =>
    scf.buildParallel(b, ranges, body).op.setAttribute("mapping", forall.op.getAttribute("mapping")),
  );
}

function rewriteEachForall(root: Operation, rewrite: (forall: Forall, rewriter: Rewriter) => void): void {
  root.walkPostOrder((op) => {
    const forall = op === root ? undefined : scf.ForallOp.match(op);
    if (forall) rewrite(forall, new Rewriter(op.context, InsertionPoint.before(op), op.loc));
  });
}

export const scfForallToFor = definePass("scf-forall-to-for", {
  summary: "Turns each scf.forall into a nest of scf.for.",
  run: (root) => rewriteEachForall(root, forallToFor),
});

export const scfForallToParallel = definePass("scf-forall-to-parallel", {
  summary: "Turns each scf.forall into an scf.parallel.",
  run: (root) => rewriteEachForall(root, forallToParallel),
});
