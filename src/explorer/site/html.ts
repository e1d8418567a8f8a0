// Puts the scripts, the style and the data into one file. The data goes in compressed, and so none of it can be markup.
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import { packagePath } from "../../llvm/installation.ts";
import type { Target } from "../../target/index.ts";
import { standardPassList } from "../compiler/pass-list.ts";
import type { PageData, Sample } from "../protocol.ts";

const MOST_BYTES = 2_000_000;

const UPSTREAM_PASSES = `convert-linalg-to-loops expand-strided-metadata lower-affine convert-scf-to-cf
  finalize-memref-to-llvm convert-to-llvm reconcile-unrealized-casts`;

function presetsFor(target: Target): PageData["presets"] {
  return {
    "-O3": standardPassList({}, target),
    "-O3 --fast-math": standardPassList({ fastMath: true }, target),
    "-O0 --checked": standardPassList({ optLevel: 0, checked: true }, target),
    "--lower-to-llvm": "lower-to-llvm",
    "MLIR's passes": UPSTREAM_PASSES.replace(/\s+/g, "\n"),
  };
}

function fillIn(samples: readonly Sample[]): string {
  const read = (name: string): string => readFileSync(packagePath("dist", "explorer", name), "utf8");
  const data: PageData = { samples, presets: presetsFor(samples[0].target), worker: read("worker.js") };
  const script = read("main.js");
  const digest = createHash("sha256").update(script).digest("base64");
  const parts: Readonly<Record<string, string>> = {
    policy: `<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-${digest}'; worker-src blob:; style-src 'unsafe-inline'; img-src data:">`,
    style: `<style>${read("style.css")}</style>`,
    data: `<script id="data" type="application/gzip">${gzipSync(JSON.stringify(data)).toString("base64")}</script>`,
    script: `<script>${script}</script>`,
  };
  return read("index.html").replace(/<!-- (\w+) -->/g, (_, name) => parts[name]);
}

/** A page that needs nothing else. Where LLVM's steps would make it large, it goes without them. */
export function pageFor(samples: readonly Sample[]): string {
  const page = fillIn(samples);
  if (page.length <= MOST_BYTES) return page;
  return fillIn(
    samples.map((each) => ({ ...each, nativeSteps: [], whyNoNativeSteps: "they are too long for a page" })),
  );
}
