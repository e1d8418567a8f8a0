import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readdirSync, readFileSync, rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { type TestContext, test } from "node:test";
import { promisify } from "node:util";
import { PACKAGE, scriptArguments } from "../host/scripts.ts";

const { compile } = await import(PACKAGE);

const SOURCE = `func.func private @abs(i32) -> i32
  func.func @run(%x: i32) -> i32 {
    %y = call @abs(%x) : (i32) -> i32
    return %y : i32
  }`;

function newFolder(t: TestContext) {
  const folder = mkdtempSync(join(tmpdir(), "cache-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Whether the compiler had to run, and the answer of the code. */
async function use(cache: string, options = {}, source = SOURCE) {
  let outcome = "hit";
  const { functions } = await compile(source, { cache, onProgress: () => (outcome = "miss"), ...options });
  assert.equal(functions.run.signature.arguments[0].name, "x");
  return `${outcome} ${functions.run(-3)}`;
}

test("an entry is used again only for the same source, options and callbacks", async (t) => {
  const cache = join(newFolder(t), "made", "on", "demand");
  assert.deepEqual([await use(cache), await use(cache)], ["miss 3", "hit 3"]);
  assert.equal(await use(cache, {}, SOURCE.replace("return %y", "return %x")), "miss -3");
  for (const options of [{ optLevel: 0 }, { checked: true }, { cpu: "generic" }, { fileName: "other.mlir" }])
    assert.equal(await use(cache, options), "miss 3");
  assert.equal(await use(cache, { imports: { abs: () => 1 } }), "miss 1");
  assert.equal(await use(cache, { imports: { abs: () => 2 } }), "hit 2");
});

test("a hit gives the same remarks", async (t) => {
  const cache = newFolder(t);
  const source = `func.func @fill(%m: memref<64xf32>, %x: f32) {
    affine.for %i = 0 to 64 { affine.store %x, %m[%i] : memref<64xf32> }
    return
  }`;
  const [first, second] = [[], []] as string[][];
  for (const remarks of [first, second]) {
    const onRemark = ({ location: { position }, message }) => remarks.push(position.file.line(position.line) + message);
    await compile(source, { cache, explainLoops: true, onRemark });
  }
  assert.match(first[0], /affine.for/);
  assert.deepEqual(second, first);
});

test("an entry that is cut short, changed or another's is rebuilt", async (t) => {
  const [cache, other] = [newFolder(t), newFolder(t)];
  await use(cache);
  await use(other, {}, SOURCE.replace("return %y", "return %x"));
  const [path, foreign] = [cache, other].map((folder) => join(folder, readdirSync(folder)[0]));
  const whole = readFileSync(path);
  const damages = [
    () => truncateSync(path, 0),
    () => truncateSync(path, whole.length - 1),
    () => writeFileSync(path, whole.with(-700, ~whole.at(-700)!)),
    () => writeFileSync(path, readFileSync(foreign)),
  ];
  for (const damage of damages) {
    damage();
    assert.deepEqual([await use(cache), await use(cache)], ["miss 3", "hit 3"]);
  }
});

test("a folder that cannot be written costs only time", async (t) => {
  const file = join(newFolder(t), "file");
  writeFileSync(file, "");
  assert.deepEqual([await use(file), await use(join(file, "below"))], ["miss 3", "miss 3"]);
});

test("two processes race on one folder", async (t) => {
  const cache = newFolder(t);
  const code = `for (let i = 0; i < 6; i++) {
    const source = ${JSON.stringify(SOURCE)} + " ".repeat(i % 3);
    process.stdout.write(String((await compile(source, { cache: ${JSON.stringify(cache)} })).functions.run(-i)));
  }`;
  const runs = await Promise.all([1, 2].map(() => promisify(execFile)(process.execPath, scriptArguments(code))));
  for (const { stdout } of runs) assert.equal(stdout, "012345");
  assert.equal(readdirSync(cache).length, 3);
  assert.equal(await use(cache), "hit 3");
});

test("the oldest entries make room, and other files are left alone", async (t) => {
  const cache = newFolder(t);
  const [oldest, newer] = ["a", "b"].map((digit) => `${digit.repeat(64)}.memref1`);
  for (const [time, name] of ["notes.txt", oldest, newer].entries()) {
    writeFileSync(join(cache, name), "");
    truncateSync(join(cache, name), 2 ** 29);
    utimesSync(join(cache, name), time, time);
  }
  await use(cache);
  const left = readdirSync(cache);
  assert.deepEqual([left.length, left.includes("notes.txt"), left.includes(newer)], [3, true, true]);
});
