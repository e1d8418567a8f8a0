// Debian's Chromium, without a window, for the tests of pages.
import { after } from "node:test";
import { type Browser, type BrowserContextOptions, chromium, type Page } from "playwright-core";

let launched: Promise<Browser> | undefined;

after(async () => (await launched)?.close());

/** A blank page with storage of its own. The tests of one file share a browser, which ends with them. */
export async function newPage(options: BrowserContextOptions = {}): Promise<Page> {
  launched ??= chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
  return (await launched).newPage(options);
}
