// The compiler's side of workers.ts.
import { diffLines } from "../compiler/diff.ts";
import { run } from "../compiler/run.ts";
import { inspect } from "../memrefs/inspect.ts";
import type { Request } from "../protocol.ts";

self.onmessage = ({ data: { service, request } }: MessageEvent<Request>) => {
  if (service === "run") run(request, (progress) => postMessage(progress));
  else postMessage(service === "diff" ? diffLines(request.before, request.after) : inspect(request));
};
