// Which of LLVM's passes run. Our own optimiser has tiled, vectorised and unrolled most hot loops, so LLVM's default
// lists spend most of their time on repeats, and on copies of loops that hardly run. These take each step once.
import { llvmVersion } from "./library.ts";
import type { OptLevel } from "./target-machine.ts";

const TIDY = "function(sroa,early-cse,simplifycfg)";

function list(...passes: (string | false)[]): string {
  return passes.filter(Boolean).join(",");
}

/** The passes that look across functions. They come first, and are a small part of the work. */
export function modulePasses(level: OptLevel): string {
  // What any module needs, such as the inlining that it demands and the splitting of coroutines.
  const required = "default<O0>";
  if (level === 0) return required;
  const inline = `cgscc(inline,${TIDY},function-attrs)`;
  return list(
    required,
    "inferattrs,function(lower-expect)",
    TIDY,
    "ipsccp,globalopt,deadargelim",
    inline,
    "globalopt,globaldce",
  );
}

/** The passes that see one function at a time, so the parts of a module can go through them side by side. */
export function functionPasses(level: OptLevel): string {
  if (level === 0) return "no-op-module";
  const version = llvmVersion();
  // Unless told not to, it ends the process where a second round would have found more to do.
  const combine = version >= 18 ? "instcombine<no-verify-fixpoint>" : "instcombine";
  const unswitch = level === 3 ? "simple-loop-unswitch<nontrivial>" : "simple-loop-unswitch";
  // LLVM 14's analysis of a loop's accesses crashes on opaque pointers.
  const vectorizesLoops = level >= 2 && version > 14;
  return `function(${list(
    `${combine},jump-threading,correlated-propagation,simplifycfg,tailcallelim,reassociate`,
    `loop-mssa(loop-rotate,licm,${unswitch}),simplifycfg`,
    `loop(loop-idiom,indvars,loop-deletion,loop-unroll-full)`,
    "sroa,gvn,memcpyopt,dse",
    vectorizesLoops && "loop-distribute,loop-vectorize,loop-load-elim",
    `${combine},simplifycfg`,
    level >= 2 && `slp-vectorizer,vector-combine,loop-unroll<O${level};no-partial>`,
    "loop-mssa(licm),instsimplify,adce,simplifycfg",
  )})`;
}
