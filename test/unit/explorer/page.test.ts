// The page of memref-explore, in Chromium.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { fileURLToPath, pathToFileURL } from "node:url";
import { newPage } from "../chromium.ts";

const inRoot = (path) => fileURLToPath(new URL(`../../../${path}`, import.meta.url));
const folder = mkdtempSync(join(tmpdir(), "memref-explore-"));
after(() => rmSync(folder, { recursive: true }));

let pages = 0;

function write(words, env = {}) {
  const file = join(folder, `${pages++}.html`);
  const options = { env: { ...process.env, ...env }, stdio: "pipe" };
  execFileSync(process.execPath, [inRoot("dist/bin/memref-explore.cjs"), ...words, "-o", file], options);
  assert.ok(statSync(file).size < 2e6);
  return file;
}

const EXAMPLES = write([]);

/** Opens a page, which may fetch nothing and throw nothing. */
async function open(t, file = EXAMPLES, options = {}) {
  const page = await newPage({ viewport: { width: 1400, height: 900 }, ...options });
  const mishaps = [];
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => mishaps.push(error.stack));
  page.on("request", (request) => /^(file|blob|data):/.test(request.url()) || mishaps.push(request.url()));
  t.after(() => page.close().then(() => assert.deepEqual(mishaps, [])));
  await page.goto(pathToFileURL(file).href);
  await sees(page, "#status", /passes for|failed/);
  return page;
}

const sees = (page, selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
const click = (page, selector, hasText) => page.locator(selector, { hasText }).first().click();

async function type(page, editor, text) {
  await page.locator(`${editor} .cm-content`).click();
  await page.keyboard.press("Control+a");
  await page.keyboard.insertText(text);
}

test("a step shows what it changed, and a line is linked to what it became, both ways", async (t) => {
  const page = await open(t);
  await sees(page, "#output .removed", "memref.expand_shape");
  await click(page, "#source .cm-line", "memref.load");
  await sees(page, "#output .linked", "llvm.load");
  await click(page, "#output .cm-line", "llvm.return");
  await sees(page, "#source .linked", "return %x");

  await click(page, "#source .cm-line", "memref.load");
  await click(page, "[role=option]", "LLVM IR");
  await sees(page, "#output .linked", "load float");
  await page.keyboard.press("End");
  await sees(page, "#output .linked", /movss|ldr/);
  await page.keyboard.press("Home");
  await sees(page, "[aria-selected=true]", /^input7/);
});

test("an edit runs again, puts errors at their lines, and survives a reload", async (t) => {
  const page = await open(t);
  await type(page, "#source", "func.func @f() -> i32 {\n  return %missing : i32\n}");
  await sees(page, "#messages .error", /^2:10.*%missing/);
  await sees(page, "#source .cm-lintRange-error", "%missing");
  await type(page, "#source", "func.func @f(%x: i32) -> i32 {\n  %y = arith.subi %x, %x : i32\n  return %y : i32\n}");
  await type(page, "#passes", "cse\ncanonicalise");
  await sees(page, "#messages .error", /^passes:2:1.*canonicalize/);
  await type(page, "#passes", "func.func(cse) --canonicalize");
  await sees(page, "#status", "2 passes");
  await page.reload();
  await click(page, "[role=option]", "canonicalize");
  await sees(page, "#output .added", "arith.constant 0");
  assert.equal(await page.getByRole("option", { name: "assembly" }).count(), 0);
  await page.click("#reset");
  await sees(page, "[role=option]", "assembly");
});

test("the optimiser's remarks stand at their loops", async (t) => {
  const page = await open(t);
  await page.selectOption("#samples", { index: 2 });
  await sees(page, "#messages button", /^7:5.*vectorised/);
  await sees(page, "#source .cm-lintRange-info", "affine.for");
});

test("a chain of views is drawn, and an element gives its address, by pointer and by keyboard", async (t) => {
  const page = await open(t);
  await sees(page, "#descriptor", /%flipped.*offset33sizes\[5, 4\]strides\[-2, 12\]/);
  await page.locator("#picture").focus();
  await page.keyboard.press("ArrowDown");
  await sees(page, "#address", /aligned\[33 \+ 2 × -2 \+ 1 × 12\].*164 bytes.*%grid\[3, 5\]/s);

  // The buffer has 7 rows of 12, in the middle of the picture.
  const { x, y, width, height } = await page.locator("#picture").boundingBox();
  const side = Math.floor(height / 7);
  await page.mouse.move(x + width / 2 - 4.5 * side, y + 5.5 * side);
  await sees(page, "#address", /^%flipped\[4, 3\].*%flat\[61\]/s);
  await page.mouse.move(x + width / 2 - 5.5 * side, y + 0.5 * side);
  await sees(page, "#address", "aligned[0] is no element");
  await click(page, "#chain button", "%tile");
  await sees(page, "#descriptor", /offset25sizes\[4, 5\]strides\[12, 2\]/);
});

test("dynamic sizes and offsets take numbers", async (t) => {
  const page = await open(t);
  await page.selectOption("#samples", { index: 1 });
  await page.getByLabel("%image sizes[1]").fill("20");
  await page.getByLabel("%top").fill("2");
  await page.getByLabel("%left").fill("5");
  await sees(page, "#descriptor", /offset45.*strides\[20, 1\]/);
  await page.getByLabel("%width").fill("16");
  await sees(page, "#memref-note", "It takes index 20 of dimension 1 of %image, whose size is 20.");
});

test("a file and its name stay text", async (t) => {
  const markup = `</script><img src=x onerror="throw 1"><!-- script -->$&`;
  const file = join(folder, "<img src=x onerror=alert(1)>.mlir");
  writeFileSync(file, `\uFEFF// ${markup} é\r\nfunc.func private @"<img src=x>"(memref<2xf32>)\r\n`);
  const page = await open(t, write([file, "--cse"]));
  assert.equal(await page.locator("#source .cm-line").first().textContent(), `// ${markup} é`);
  assert.equal(await page.title(), "<img src=x onerror=alert(1)>.mlir · memref-explore");
  assert.equal(await page.locator("img[src=x]").count(), 0);
});

test("without LLVM the page has every other step", async (t) => {
  const page = await open(t, write([inRoot("examples/hello.mlir")], { MEMREF_LLVM_LIBRARY: "missing.so" }));
  await sees(page, "#steps-note", "No LLVM IR or assembly: MEMREF_LLVM_LIBRARY did not load");
  await sees(page, "[role=option]", "tidy-llvm");
});

test("a narrow window needs no scrolling sideways", async (t) => {
  const page = await open(t, EXAMPLES, { viewport: { width: 360, height: 700 } });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
});

test("a file of 10,000 lines can be explored, and its run stopped", async (t) => {
  const kernel = readFileSync(inRoot("examples/c/blur.mlir"), "utf8");
  const file = join(folder, "large.mlir");
  writeFileSync(file, Array.from({ length: 440 }, (_, i) => kernel.replace("@blur", `@blur${i}`)).join(""));
  const page = await open(t, write([file, "--lower-to-llvm", "-O0"]));
  await page.locator("#source .cm-content").focus();
  await page.keyboard.press("Control+End");
  await click(page, "#source .cm-line", "@blur439");
  await sees(page, "#output .linked", "llvm.func @blur439");
  await page.selectOption("#presets", "-O3");
  await sees(page, "#status", "Running");
  await page.click("#stop");
  await sees(page, "#status", "Stopped");
});
