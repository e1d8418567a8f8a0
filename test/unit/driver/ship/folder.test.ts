// What a shipped folder holds, which of its builds is loaded, and how it fares when it is moved, bundled or damaged.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, renameSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { buildSync } from "esbuild";
import { emitJS } from "../../../../src/index.ts";
import { contentsOf, indexOf, KERNELS, memrefCompile, newFolder, root, run, scriptFor, ship } from "./folders.ts";

const TWICE = `func.func @twice(%x: f32) -> f32 {
  %y = arith.addf %x, %x : f32
  return %y : f32
}`;
const REPORT = "const { target, cpu, functions } = await load(); console.log(target, cpu, functions.twice(4));";
const BOTH = ["native", "wasm32"];

const node = (words) => run(process.execPath, words);
const fileEndingIn = (folder, ending) =>
  join(
    folder,
    readdirSync(folder).find((name) => name.endsWith(ending)),
  );

test("a folder that has been moved runs with no LLVM in the process", async () => {
  const moved = join(newFolder(), "elsewhere");
  renameSync((await ship(TWICE)).folder, moved);
  const maps = `const { readFileSync } = await import("node:fs"); console.log(/llvm[-.]|koffi/i.test(readFileSync("/proc/self/maps", "utf8")))`;
  assert.equal(node(scriptFor(moved, REPORT + maps)).stdout, "native x86-64 8\nfalse\n");
});

test("each CPU gets the best code that it can run, WebAssembly failing that, or else the reason", async () => {
  const onCpu = (cpu, { folder }) => run("qemu-x86_64", ["-cpu", cpu, process.execPath, ...scriptFor(folder, REPORT)]);
  const portable = await ship(TWICE, { cpu: [] });
  assert.equal(onCpu("Nehalem", portable).stdout, "native x86-64 8\n");
  assert.equal(onCpu("Haswell", portable).stdout, "native x86-64-v3 8\n");
  assert.equal(onCpu("Haswell", await ship(TWICE, { cpu: "x86-64-v4", target: BOTH })).stdout, "wasm32 undefined 8\n");
  const { stderr } = onCpu("Haswell", await ship(TWICE, { cpu: "x86-64-v4" }));
  assert.match(stderr, /the code for x86-64-v4 needs avx512bw, .* which this CPU lacks\n.*--target=wasm32/);
});

for (const [target, ending] of [
  ["native", ".so"],
  ["native", ".node"],
  ["wasm32", ".wasm"],
])
  test(`a ${ending} file that is changed, cut short or missing is never run`, async () => {
    const { folder, load } = await ship(TWICE, { target });
    const file = fileEndingIn(folder, ending);
    writeFileSync(file, readFileSync(file).reverse());
    await assert.rejects(load(), { name: "NativeError", message: /is damaged: its checksum is wrong/ });
    truncateSync(file, 10);
    await assert.rejects(load(), /is damaged: it has 10 bytes/);
    rmSync(file);
    await assert.rejects(load(), /cannot read .*\nKeep the binaries beside the script/);
  });

test("several workers load one folder", async () => {
  const { folder } = await ship(TWICE, { target: BOTH });
  const script = join(newFolder(), "workers.mjs");
  writeFileSync(
    script,
    `import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
    import { once } from "node:events";
    import { load } from ${JSON.stringify(indexOf(folder))};
    const start = (workerData) => once(new Worker(new URL(import.meta.url), { workerData }), "message");
    if (isMainThread) console.log(String(await Promise.all(["native", "native", "wasm32"].map(start))));
    else parentPort.postMessage(await (await load({ target: workerData })).functions.twice.async(4));`,
  );
  assert.equal(node([script]).stdout, "8,8,8\n");
});

for (const [format, name] of [
  ["esm", "app.mjs"],
  ["cjs", "app.cjs"],
])
  test(`esbuild bundles the loader as ${format}, and the binaries go beside the bundle`, async () => {
    const [{ folder }, out] = [await ship(TWICE), newFolder()];
    const contents = `import { load } from "./index.mjs"; load().then(({ functions }) => console.log(functions.twice(4)));`;
    const outfile = join(out, name);
    const { warnings } = buildSync({
      stdin: { contents, resolveDir: folder },
      bundle: true,
      platform: "node",
      format,
      outfile,
    });
    assert.deepEqual(warnings, []);
    for (const file of readdirSync(folder)) if (file.startsWith("memref-")) cpSync(join(folder, file), join(out, file));
    assert.equal(node([outfile]).stdout, "8\n");
  });

test("the declarations have the real types and names, and a name stays text", async () => {
  const odd = `func.func @"a*/\\22; throw 1; //\\0A"(%class: i64) -> i64 { return %class : i64 }`;
  const { folder, load } = await ship(`${readFileSync(KERNELS)}\n${odd}`, { target: BOTH });
  assert.match(
    readFileSync(join(folder, "index.d.mts"), "utf8"),
    /saxpy: CompiledFunction<\[a: number, x: Float32Array/,
  );
  assert.equal((await load({ imports: { progress() {} } })).functions['a*/"; throw 1; //\n'](7n), 7n);
  writeFileSync(
    join(folder, "app.mts"),
    `import { load } from "./index.mjs";
    const { functions, allocate } = await load({ imports: { progress: (row) => void row.toFixed() } });
    const x = allocate(Float32Array, 4);
    functions.saxpy(2, x, x.data);
    const sums: Float32Array = functions.row_sums({ data: x.data, shape: [2, 2] }).data;
    // @ts-expect-error
    functions.saxpy(2, new Float64Array(4), sums);
    // @ts-expect-error
    await load();`,
  );
  const flags = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  const { stdout, status } = run(join(root, "node_modules/.bin/tsc"), [...flags, "app.mts"], { cwd: folder });
  assert.deepEqual([stdout, status], ["", 0]);
});

test("the tool and the API write the same folder", async () => {
  const [byTool, byApi] = [newFolder(), newFolder()];
  memrefCompile([KERNELS, "--emit=js", "--target=native", "--target=wasm32", "--cpu=x86-64", "-o", byTool]);
  await emitJS(readFileSync(KERNELS), byApi, { fileName: KERNELS, target: BOTH, cpu: "x86-64" });
  assert.deepEqual(contentsOf(byTool), contentsOf(byApi));
});

test("a new build replaces the last one and nothing else, and a failed one replaces nothing", async () => {
  const { folder } = await ship(TWICE);
  writeFileSync(join(folder, "notes.txt"), "mine");
  const before = contentsOf(folder);
  await assert.rejects(emitJS("func.func @broken(", folder), { name: "CompileError" });
  assert.deepEqual(contentsOf(folder), before);
  await emitJS(TWICE, folder, { target: "wasm32" });
  const kinds = readdirSync(folder).map((name) => name.split(".").at(-1));
  assert.deepEqual(kinds, ["mts", "mjs", "wasm", "txt"]);

  writeFileSync(join(folder, "index.mjs"), "export const mine = 1;");
  await assert.rejects(emitJS(TWICE, folder), /index.mjs was not written by memref-llvm/);
});
