// Reads a shipped folder's binaries, from a disk or from a server.
import { NativeError } from "../fault.ts";
import type { Binary } from "./shipment.ts";

/** Whether this runs in Node.js, and not in a browser. */
const IS_NODE = globalThis.process?.versions?.node !== undefined;

/** What is used of Node.js's own modules. */
interface BuiltIns {
  "node:fs/promises": { readFile(url: URL): Promise<Uint8Array<ArrayBuffer>> };
  "node:url": { pathToFileURL(path: string): URL; fileURLToPath(url: URL): string };
}

/** A bundler that saw the name in the `import` would fail to find it for a browser. */
function builtIn<Name extends keyof BuiltIns>(name: Name): Promise<BuiltIns[Name]> {
  return import(/* webpackIgnore: true */ /* @vite-ignore */ name);
}

/** What an exception says. */
export function reasonOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

async function sha256(bytes: Uint8Array<ArrayBuffer>): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", bytes));
  return Array.from(digest, (byte) => byte.toString(16).padStart(2, "0")).join("");
}

async function download(url: URL): Promise<Uint8Array<ArrayBuffer>> {
  const response = await fetch(url);
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  return new Uint8Array(await response.arrayBuffer());
}

async function urlOf(place: string): Promise<URL> {
  if (IS_NODE && !/^(file|https?):/.test(place)) return (await builtIn("node:url")).pathToFileURL(place);
  return new URL(place, Reflect.get(globalThis, "location")?.href);
}

/** Where the binaries are. */
export class Folder {
  private constructor(private readonly url: URL) {}

  /** The folder at `place`, or else the one that holds `script`. Each is a path or a URL. */
  static async at(place: string | URL | undefined, script: string | undefined): Promise<Folder> {
    if (place !== undefined) return new Folder(await urlOf(String(place).replace(/(?<=[^/])$/, "/")));
    if (script !== undefined) return new Folder(new URL(".", await urlOf(script)));
    throw new NativeError("a bundle that is not a module must say where the binaries are: load({ folder })");
  }

  /** Whether this process can open its files by their paths. */
  get isOnDisk(): boolean {
    return IS_NODE && this.url.protocol === "file:";
  }

  /** A file's contents, which are what the compiler wrote. */
  async read({ name, size, sha256: digest }: Binary): Promise<Uint8Array<ArrayBuffer>> {
    const url = new URL(name, this.url);
    const reading = this.isOnDisk ? (await builtIn("node:fs/promises")).readFile(url) : download(url);
    const bytes = await reading.catch((error: unknown) => {
      throw new NativeError(
        `cannot read ${url}: ${reasonOf(error)}\n` +
          "Keep the binaries beside the script that loads them, or say where they are: load({ folder })",
      );
    });
    const damaged = (how: string): NativeError =>
      new NativeError(`${url} is damaged: ${how}; copy the folder again, or compile it again`);
    if (bytes.length !== size) throw damaged(`it has ${bytes.length} bytes, and should have ${size}`);
    // A browser has no digests for a page that came by plain HTTP.
    if (crypto.subtle && (await sha256(bytes)) !== digest) throw damaged("its checksum is wrong");
    return bytes;
  }

  /** The path of a file on disk, once `read` has found it sound. */
  async pathOf(binary: Binary): Promise<string> {
    await this.read(binary);
    return (await builtIn("node:url")).fileURLToPath(new URL(binary.name, this.url));
  }
}
