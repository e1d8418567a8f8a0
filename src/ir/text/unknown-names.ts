import { SCALABLE_FAULT, TENSOR_FAULT } from "../builtin/well-formed.ts";
import type { Context } from "../context.ts";
import { didYouMean } from "../suggestions.ts";

const CPU_ONLY = "only code for the host CPU is supported; keep the computation in scf, affine or linalg loops";

/** The way out of each upstream dialect that is beyond this compiler. */
const WAYS_OUT: ReadonlyMap<string, string> = new Map([
  ...["tensor", "bufferization", "tosa", "sparse_tensor"].map((name) => [name, TENSOR_FAULT] as const),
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
  return `'${name}' is from the unknown dialect '${dialect}'${hint || "; to carry it along in generic form, pass --allow-unregistered-dialect"}`;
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
