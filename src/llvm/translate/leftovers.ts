// Says which pass was not run, when something other than the llvm dialect reaches the translation.
import * as llvm from "../../dialects/llvm/index.ts";
import {
  CompileError,
  type Diagnostic,
  isMemRefType,
  isTensorType,
  ModuleOp,
  type Operation,
  opError,
  SKIP,
  typesOf,
  UnrealizedConversionCastOp,
} from "../../ir/index.ts";

/** The first row whose pattern matches an op's name has the pass that lowers it. */
const MISSING_PASSES: readonly (readonly [RegExp, string])[] = [
  [/^memref\.(subview|expand_shape|collapse_shape)$/, "expand-strided-metadata"],
  [/^memref\.realloc$/, "expand-realloc"],
  [/^memref\./, "finalize-memref-to-llvm"],
  [/^affine\.(de)?linearize_index$/, "affine-expand-index-ops"],
  [/^affine\./, "lower-affine"],
  [/^scf\./, "convert-scf-to-cf"],
  [/^linalg\./, "convert-linalg-to-loops"],
  [/^arith\.(ceildiv|floordiv)/, "arith-expand"],
  [/^math\.(erfc?|cbrt|a(sin|cos|tan)h)$/, "convert-math-to-libm"],
  [/^vector\.transfer_/, "convert-vector-to-scf"],
  [/^vector\.mask$/, "lower-vector-mask"],
  [/^vector\.multi_reduction$/, "lower-vector-multi-reduction"],
  ...["arith", "cf", "func", "index", "math", "ub", "vector"].map((name): [RegExp, string] => [
    new RegExp(`^${name}\\.`),
    `convert-${name}-to-llvm`,
  ]),
];

const WAY_OUT = "or 'memref-opt --lower-to-llvm' to do all of the lowering";

function leftoverOp(op: Operation): Diagnostic {
  const values = [...op.operands, ...op.results, ...op.regions.flatMap(({ first }) => first?.arguments ?? [])];
  const tensor = typesOf(values).find(isTensorType);
  if (tensor) return opError(op, `uses ${tensor}, which LLVM does not have: run 'memref-opt --lower-to-llvm' first`);
  const pass = MISSING_PASSES.find(([pattern]) => pattern.test(op.name))?.[1];
  if (pass) return opError(op, `is not lowered to the llvm dialect yet: run --${pass}, ${WAY_OUT}`);
  return opError(op, "has no translation to LLVM IR, and no pass of --lower-to-llvm lowers it");
}

function leftoverCast(cast: Operation): Diagnostic {
  const types = (values: Operation["results"]): string => values.map((value) => value.type).join(", ") || "nothing";
  const values = [...cast.operands, ...cast.results];
  const isBlockArgument = cast.operands.some((operand) => !operand.definingOp && !llvm.llvmType.test(operand.type));
  const first = values.some(({ type }) => isMemRefType(type)) ? "--finalize-memref-to-llvm" : "the conversions";
  const hint = isBlockArgument ? "--convert-cf-to-llvm and then " : "";
  return opError(
    cast,
    `from ${types(cast.operands)} to ${types(cast.results)} is left from a partial lowering: ` +
      `run ${hint}--reconcile-unrealized-casts after ${first}, ${WAY_OUT}`,
  );
}

/** Throws at the first op that is not of the llvm dialect. A cast only follows from such an op, so those come last. */
export function refuseLeftovers(module: Operation): void {
  let cast: Operation | undefined;
  module.regions[0].walk((op) => {
    if (op.info.dialect === llvm.dialect) return undefined;
    if (op.info === ModuleOp) return SKIP;
    if (op.info !== UnrealizedConversionCastOp) throw new CompileError(leftoverOp(op));
    cast ??= op;
    return undefined;
  });
  if (cast) throw new CompileError(leftoverCast(cast));
}
