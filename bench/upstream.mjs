// What the comparisons with MLIR 22 share. They need Debian's mlir-22-tools, libmlir-22-dev and time.
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** The command that starts one of our tools. */
export const ours = (name) => [
  process.execPath,
  fileURLToPath(new URL(`../dist/bin/memref-${name}.cjs`, import.meta.url)),
];

/** The passes from scf and memref down to the LLVM dialect. */
export const LOWERING = [
  "expand-strided-metadata",
  "lower-affine",
  "convert-scf-to-cf",
  "finalize-memref-to-llvm",
  "convert-arith-to-llvm",
  "convert-func-to-llvm",
  "convert-cf-to-llvm",
  "reconcile-unrealized-casts",
].map((pass) => `--${pass}`);

/** Runs a command and gives what it printed. Extra certificates would slow every start of Node.js, so they are left out. */
export function output([command, ...args], input = "") {
  return execFileSync(command, args, {
    input,
    encoding: "utf8",
    maxBuffer: 2 ** 30,
    env: { ...process.env, NODE_EXTRA_CA_CERTS: "" },
  });
}
