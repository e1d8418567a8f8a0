import { SCALABLE_FAULT } from "../builtin/well-formed.ts";
import type { Context } from "../context.ts";
import { didYouMean } from "../suggestions.ts";

const CPU_ONLY = "only code for the host CPU is supported; keep the computation in scf, affine or linalg loops";
const TOSA_TO_LINALG =
  "builtin.module(func.func(tosa-to-linalg-named,tosa-to-linalg,tosa-to-arith,tosa-to-tensor,tosa-to-scf,canonicalize))";

/** The way out of each upstream dialect that is beyond this compiler. */
const WAYS_OUT: ReadonlyMap<string, string> = new Map([
  ["tosa", `TOSA is not supported; turn it into linalg first, with mlir-opt -p '${TOSA_TO_LINALG}'`],
  [
    "sparse_tensor",
    "sparse tensors are not supported; lower them first, with 'mlir-opt --sparsifier=enable-runtime-library=false'",
  ],
  ...["arm_sve", "arm_sme"].map((name) => [name, SCALABLE_FAULT] as const),
  ...["gpu", "nvgpu", "nvvm", "amdgpu", "rocdl", "xegpu"].map((name) => [name, CPU_ONLY] as const),
]);

/** Explains a name whose dialect is not registered. */
export function unknownDialectMessage(context: Context, name: string, dialect: string): string {
  const wayOut = WAYS_OUT.get(dialect);
  if (wayOut) return `cannot read '${name}': ${wayOut}`;
  const hint = didYouMean(
    dialect,
    context.dialects.map((known) => known.name),
  );
  return `'${name}' is from the unknown dialect '${dialect}'${hint || "; 'memref-opt --allow-unregistered-dialect' carries it along in generic form"}`;
}

/** Explains the name of an op that is not registered. */
export function unknownOpMessage(context: Context, name: string): string {
  if (/^(vector|llvm\.intr)\.(vscale|scalable\.\w+)$/.test(name)) return `cannot read '${name}': ${SCALABLE_FAULT}`;
  const dialect = context.dialect(name);
  if (dialect) return `there is no op '${name}'${didYouMean(name, dialect.ops.keys())}`;
  if (name.includes(".")) return unknownDialectMessage(context, name, name.split(".")[0]);
  const candidates = context.dialects.flatMap((known) => [...known.ops.keys()]);
  const qualified = candidates.find((candidate) => candidate.endsWith(`.${name}`));
  return `there is no op '${name}'${qualified ? `; did you mean '${qualified}'?` : didYouMean(name, candidates)}`;
}
