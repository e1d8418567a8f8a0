import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { referencePages } from "../../../scripts/reference-pages.ts";
import { standardDialects } from "../../../src/driver/standard.ts";

const root = new URL("../../../", import.meta.url);
const read = (path) => readFileSync(new URL(path, root), "utf8");
const unindented = (text) => text.replace(/^ +/gm, "");

for (const [path, text] of Object.entries(referencePages))
  test(`${path} says what the declarations do`, () => assert.ok(read(path) === text, "run `npm run reference`"));

test("every op has a summary for the reference", () => {
  const ops = standardDialects.flatMap((dialect) => [...dialect.ops.values()]);
  assert.deepEqual(
    ops.filter((op) => !op.declaration.summary).map((op) => op.name),
    [],
  );
});

const EXAMPLES = {
  "building.md": "builders",
  "passes.md": "pass",
  "dialects.md": "dialect",
  "array-language.md": "array-language",
};

for (const [page, folder] of Object.entries(EXAMPLES)) {
  test(`the code in docs/${page} is from examples/${folder}, which the tests run`, () => {
    const files = readdirSync(new URL(`examples/${folder}`, root));
    const code = unindented(files.map((file) => read(`examples/${folder}/${file}`)).join("\n"));
    const blocks = [...read(`docs/${page}`).matchAll(/^```ts\n(.*?)^```/gms)].map(([, block]) => block);
    assert.ok(blocks.length > 0);
    assert.deepEqual(
      blocks.filter((block) => !code.includes(unindented(block))),
      [],
    );
  });
}
