// How the ops of our own dialects bufferize.
import type { Operation } from "../../../ir/index.ts";
import { Bufferizable, type BufferizationModel } from "../bufferizable.ts";
import "./bufferization.ts";
import "./constants.ts";
import { structuredModel } from "./in-place-ops.ts";
import "./tensor.ts";

/** How `op` bufferizes, if it says. */
export function bufferizationOf(op: Operation): BufferizationModel | undefined {
  return Bufferizable.of(op) ?? structuredModel(op);
}
