// Edits are kept in the browser. All pages from a disk may share one storage, so a key goes by the file's contents.
import type { Job } from "../protocol.ts";

/** What a user can edit. */
export type Draft = Pick<Job, "source" | "passes">;

/** One stored value. A browser that has no room for it, or allows no storage, costs only the memory of it. */
export class Stored<T> {
  readonly #key: string;

  /** `jobs` are what the value belongs to. */
  constructor(kind: string, ...jobs: Job[]) {
    let hash = 0;
    for (const character of jobs.flatMap(({ name, source, passes }) => [name, source, passes]).join("\0"))
      hash = (hash * 131 + character.charCodeAt(0)) % (2 ** 45 - 55);
    this.#key = `memref-explore/1/${kind}/${hash}`;
  }

  get(): T | undefined {
    try {
      return JSON.parse(localStorage.getItem(this.#key) ?? "null") ?? undefined;
    } catch {
      return undefined;
    }
  }

  /** Tells whether the value will be there after a reload. */
  set(value: T | undefined): boolean {
    try {
      if (value === undefined) localStorage.removeItem(this.#key);
      else localStorage.setItem(this.#key, JSON.stringify(value));
      return true;
    } catch {
      return false;
    }
  }
}
