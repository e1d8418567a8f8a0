import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";

/** The thread stays busy until the line has been drawn, which `script` lets the test see on a terminal. */
const PROGRAM = `
  import { readFileSync } from "node:fs";
  import { ProgressLine } from "${new URL("../../../src/driver/progress.ts", import.meta.url)}";
  const line = ProgressLine.onTerminal({ isThreadBusy: true });
  line?.show("a-long-pass");
  while (line && !readFileSync(process.env.LOG, "utf8").includes("compiling:"))
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50);
  line?.end();
  console.log("done");`;
const COMMAND = '"$NODE" --import tsx --input-type=module -e "$PROGRAM"';

test("a long compile shows its step on a terminal and clears it, and says nothing in a pipe", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "progress-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const env = { ...process.env, TERM: "xterm", NODE: process.execPath, PROGRAM, LOG: join(folder, "log") };
  const options = { env, encoding: "utf8", timeout: 60_000 } as const;
  const shown = execFileSync("script", ["--quiet", "--flush", "--command", COMMAND, env.LOG], options);
  assert.match(shown.replaceAll("\r\x1b[K", "|"), /^(\|compiling: a-long-pass \(\d+ s\))+\|done\r\n$/);
  assert.equal(execFileSync("sh", ["-c", `${COMMAND} 2>&1`], options), "done\n");
});
