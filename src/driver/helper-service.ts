// The inside of a helper process. Jobs come on standard input, and replies leave on a descriptor that LLVM never prints to.
import { writeFileSync } from "node:fs";
import { constants } from "node:os";
import { libc } from "../llvm/ffi.ts";
import { failed, type Job, perform, type Reply } from "./job.ts";
import { ParcelReader, pack } from "./parcel.ts";

const REPLIES = 3;

const prctl = libc("prctl", "int", "int", "long");
const PR_SET_PDEATHSIG = 1;

function send(reply: Reply): void {
  for (const piece of pack(reply)) writeFileSync(REPLIES, piece);
}

/** Does jobs for as long as they come. `prepareFor` is told each program's size. */
export async function serve(prepareFor: (bytes: number) => void): Promise<void> {
  const jobs = new ParcelReader<Job>(process.stdin);
  for (let job = await jobs.next(); job; job = await jobs.next()) {
    prepareFor(job.program.bytes.length);
    try {
      // A busy process cannot notice that the thread which started it has gone, so the kernel is to end it then. If
      // that thread has gone already, the first reply fails.
      prctl(PR_SET_PDEATHSIG, constants.signals.SIGKILL);
      await perform(job, send);
    } catch (error) {
      send(failed(error));
    }
  }
}

/** Compiles a file for nobody, so that the build can cache the bytecode of what a job runs. */
export function rehearse(bytes: Uint8Array): Promise<void> {
  return perform({ program: { form: "file", bytes, fileName: undefined }, options: { guardShapes: true } }, pack);
}
