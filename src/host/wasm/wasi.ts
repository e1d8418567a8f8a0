// The little of WASI that a kernel gets: standard output and error, the clock, and an exit. It has no files.
import { NativeFault } from "../fault.ts";
import type { Imports } from "./engine.ts";

/** Takes what code writes to standard output (1) or error (2). The bytes are valid only until it returns. */
export type Write = (descriptor: 1 | 2, bytes: Uint8Array) => void;

/** Compiled code has called `exit`. */
export class ExitFault extends NativeFault {
  constructor(readonly status: number) {
    super(`the program exited with status ${status}`);
  }
}

const Errno = { success: 0, badDescriptor: 8, notImplemented: 52 } as const;

/** Writes whole lines to the console. `end` writes what is left. */
export function consoleOutput(): { write: Write; end(): void } {
  const streams = (["log", "error"] as const).map((method) => ({ method, decoder: new TextDecoder(), rest: "" }));
  return {
    write(descriptor, bytes): void {
      const stream = streams[descriptor - 1];
      const lines = stream.decoder.decode(bytes, { stream: true }).split("\n");
      lines[0] = stream.rest + lines[0];
      stream.rest = lines.pop() ?? "";
      for (const line of lines) console[stream.method](line);
    },
    end(): void {
      for (const { method, rest } of streams) if (rest !== "") console[method](rest);
    },
  };
}

/** WASI's functions by name, for a module whose memory `bytes` gives. */
export function systemCalls(bytes: () => Uint8Array, write: Write): (name: string) => Imports[string][string] {
  const fields = (): DataView => new DataView(bytes().buffer);
  const listIsEmpty = (count: number, size: number): number => {
    for (const address of [count, size]) fields().setUint32(address, 0, true);
    return Errno.success;
  };
  const calls: Imports[string] = {
    fd_write(descriptor: number, pieces: number, count: number, written: number): number {
      if (descriptor !== 1 && descriptor !== 2) return Errno.badDescriptor;
      const memory = fields();
      let total = 0;
      for (let piece = pieces; piece < pieces + 8 * count; piece += 8) {
        const [start, length] = [memory.getUint32(piece, true), memory.getUint32(piece + 4, true)];
        if (length > 0) write(descriptor, bytes().subarray(start, start + length));
        total += length;
      }
      memory.setUint32(written, total, true);
      return Errno.success;
    },
    clock_time_get(_clock: number, _precision: bigint, time: number): number {
      const nanoseconds =
        BigInt(Math.round(performance.timeOrigin)) * 1_000_000n + BigInt(Math.round(performance.now() * 1e6));
      fields().setBigUint64(time, nanoseconds, true);
      return Errno.success;
    },
    proc_exit(status: number): never {
      throw new ExitFault(status);
    },
    environ_sizes_get: listIsEmpty,
    fd_prestat_get: () => Errno.badDescriptor,
  };
  return (name) => calls[name] ?? (() => Errno.notImplemented);
}
