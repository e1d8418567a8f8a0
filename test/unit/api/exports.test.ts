// Every name in exports.txt is a promise to all later releases. Add to it with care, and never take away.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import * as core from "../../../src/core.ts";
import * as whole from "../../../src/index.ts";

const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const isNamespace = (value) => value[Symbol.toStringTag] === "Module";

/** Types leave no trace at run time, so they are read from the lists of exports. */
function typesExportedBy(url, prefix = "") {
  const text = read(url);
  const lists = [...text.matchAll(/export (type )?\{(.*?)\}/gs)];
  const own = lists.flatMap(([, all, list]) => list.match(all ? /\w+/g : /(?<=type )\w+/g) ?? []);
  const inner = [...text.matchAll(/export \* (?:as (\w+) )?from "(.*)"/g)];
  return [
    ...own.map((name) => `type ${prefix}${name}`),
    ...inner.flatMap(([, name, path]) => typesExportedBy(new URL(path, url), name ? `${name}.` : "")),
  ];
}

test("the package exports the pinned names, and no others", () => {
  const values = Object.entries(whole).flatMap(([name, value]) => {
    if (isNamespace(value)) return Object.keys(value).map((member) => `${name}.${member}`);
    return name in core ? name : `native ${name}`;
  });
  const exported = [...values, ...typesExportedBy(new URL("../../../src/index.ts", import.meta.url))];
  const pinned = read("exports.txt").trim().split("\n");
  assert.deepEqual(
    {
      added: exported.filter((name) => !pinned.includes(name)),
      removed: pinned.filter((name) => !exported.includes(name)),
    },
    { added: [], removed: [] },
  );
});
