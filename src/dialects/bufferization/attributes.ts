// What a function says about its tensor arguments, and an op about its buffer.
import {
  AffineMapAttr,
  type AttributeSite,
  boolAttr,
  type NamedAttribute,
  ownEffects,
  StridedLayoutAttr,
  stringAttr,
  type Verdict,
} from "../../ir/index.ts";

/** On an argument: whether the function may write to the buffer that it is passed in. */
export const WRITABLE = "bufferization.writable";
/** On an argument: `"none"`, `"read"`, `"write"` or `"read-write"`, what the function does with it. */
export const ACCESS = "bufferization.access";
/** On an argument: the layout of the memref that it becomes. */
export const BUFFER_LAYOUT = "bufferization.buffer_layout";
/** On an op that allocates or frees: that the program itself sees to this buffer. */
export const MANUAL_DEALLOCATION = "bufferization.manual_deallocation";

const ACCESSES = ["none", "read", "write", "read-write"];

/** Checks an attribute whose name starts with `bufferization.`. */
export function verifyAttribute([name, value]: NamedAttribute, { on, op }: AttributeSite): Verdict {
  const needs = (holds: boolean, what: string): Verdict =>
    holds ? undefined : `needs '${name}' to be ${what}, but it is ${value}`;
  if (on === "result") return undefined;
  if (on === "op" && name === MANUAL_DEALLOCATION)
    return ownEffects(op)?.some(({ kind }) => kind === "allocate" || kind === "free")
      ? undefined
      : `neither allocates nor frees, so it cannot have '${name}'`;
  if (on === "argument" && name === WRITABLE) {
    if (op.regions.every((region) => !region.first)) return `has no body, so its arguments cannot have '${name}'`;
    return needs(boolAttr.decode(value) !== undefined, "true or false");
  }
  if (on === "argument" && name === ACCESS)
    return needs(ACCESSES.includes(stringAttr.decode(value) ?? ""), '"none", "read", "write" or "read-write"');
  if (on === "argument" && name === BUFFER_LAYOUT)
    return needs(value instanceof AffineMapAttr || value instanceof StridedLayoutAttr, "a layout");
  return `cannot have the attribute '${name}'${on === "argument" ? " on an argument" : ""}`;
}
