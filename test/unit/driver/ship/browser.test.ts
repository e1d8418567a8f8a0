// examples/browser, in Chromium.
import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { newPage } from "../../chromium.ts";
import { memrefCompile, newFolder, root } from "./folders.ts";

test("the example page filters an image, with the WebAssembly of a folder that also has native code", async () => {
  const site = newFolder();
  cpSync(join(root, "examples/browser"), site, { recursive: true });
  const flags = ["--emit=js", "--target=native", "--target=wasm32", "--cpu=x86-64", "-o", "kernels"];
  assert.equal(memrefCompile(["filter.mlir", ...flags], { cwd: site }).stderr, "");

  const page = await newPage();
  await page.route("**", (route) => route.fulfill({ path: join(site, new URL(route.request().url()).pathname) }));
  await page.goto("https://example.test/index.html");
  await page.getByText("edges: 800 by 600").waitFor();
  await page.selectOption("select", "sharpen");
  await page.getByText("sharpen: 800 by 600").waitFor();

  const { wrong, changed } = await page.evaluate(() => {
    const [before, after] = [...document.querySelectorAll("canvas")].map(
      (canvas) => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data,
    );
    let [wrong, changed] = [0, 0];
    for (let i = 0; i < 598 * 798 * 4; i++) {
      const at = i + 3204 + 8 * Math.floor(i / (798 * 4));
      const sum = 5 * before[at] - before[at - 4] - before[at + 4] - before[at - 3200] - before[at + 3200];
      if (after[i] !== (i % 4 === 3 ? 255 : Math.max(0, Math.min(255, sum)))) wrong++;
      if (after[i] !== before[at]) changed++;
    }
    return { wrong, changed };
  });
  assert.equal(wrong, 0);
  assert.ok(changed > 1000);
});
