// Where a tensor's elements lie: in which storage, and in which slice of it.

import { foldMixed, knownConstant, type Mixed } from "../../../dialects/mixed-values.ts";
import type { Slice } from "../../../dialects/slices.ts";
import { type Location, type Operation, type Shape, sameElements, type Use, type Value } from "../../../ir/index.ts";

/** Why a buffer cannot be written where it is. */
export interface Obstacle {
  /** A sentence about the tensor, which it calls "it". */
  readonly reason: string;
  /** The other place in the source that is to blame, and what happens there. */
  readonly note?: readonly [Location, string];
}

/** A tensor that may lie in a storage, and how far the analysis has come through its uses. */
export interface Tenant {
  readonly value: Value;
  readonly place: Place;
  readonly uses: readonly Use[];
  nextUse: number;
}

/** One allocation, argument or constant. To the body of a loop, what the loop carries is a storage of its own too. */
export class Storage {
  /** Those whose uses have all passed are dropped as they are met. */
  readonly tenants: Tenant[] = [];
  /** Why nothing more may be written here. */
  lock: Obstacle | undefined = undefined;
  isWritten = false;
  /** Whether code that the analysis cannot follow has got hold of it. */
  hasEscaped = false;
  /** Whether the user has lent it, and may look at what has been written to it. */
  isLent = false;
  readonly whole: Places = [{ storage: this, path: [] }];

  constructor(
    /** The position in the schedule at which it comes to be. */
    readonly birth: number,
    /** Whether the function has allocated it, and so may give it away. */
    readonly isOwned: boolean,
  ) {}

  /** Gives up following who uses it. */
  escape(why: Obstacle): void {
    this.lock ??= why;
    this.hasEscaped = true;
  }
}

/** A slice, with the shape that tells which of its dimensions are dropped. */
export interface Window {
  readonly slice: Slice;
  readonly shape: Shape;
}

/** Wherever one result of a loop lies, which is apart from the loop's other shares. */
export interface Share {
  readonly loop: Operation | undefined;
}

/** From a part of a storage to a part of that. A tensor stands for "wherever it lies", where no more is known. */
export type Step = Window | Share | Value;

/** Whether the step takes a slice. */
export function isWindow(step: Step): step is Window {
  return "slice" in step;
}

/** A part of a storage. */
export interface Place {
  readonly storage: Storage;
  readonly path: readonly Step[];
}

/** The places of which one holds a tensor, each in another storage. Tensors with the same places are the same buffer. */
export type Places = readonly Place[];

/** Beyond so many steps a path forgets its end, so that comparing two takes constant time. */
const LONGEST_PATH = 8;

/** The part of `place` to which `steps` lead. */
export function inside({ storage, path }: Place, ...steps: readonly Step[]): Place {
  return { storage, path: [...path, ...steps] };
}

/** `place` as that of `value`, with a path that is not too long. */
export function shortened(place: Place, value: Value): Place {
  const { storage, path } = place;
  return path.length > LONGEST_PATH ? { storage, path: [...path.slice(0, LONGEST_PATH - 1), value] } : place;
}

function sameEntries(a: readonly Mixed[], b: readonly Mixed[]): boolean {
  return sameElements(a.map(foldMixed), b.map(foldMixed));
}

function sameStep(a: Step, b: Step): boolean {
  if (a === b || !isWindow(a) || !isWindow(b)) return a === b;
  const parts = ["offsets", "sizes", "strides"] as const;
  return sameElements(a.shape, b.shape) && parts.every((part) => sameEntries(a.slice[part], b.slice[part]));
}

function commonSteps(a: Place, b: Place): number {
  let count = 0;
  while (count < a.path.length && count < b.path.length && sameStep(a.path[count], b.path[count])) count++;
  return count;
}

/** Whether all of `inner` is certain to lie in `outer`. */
export function liesWithin(inner: Place, outer: Place): boolean {
  return inner.storage === outer.storage && commonSteps(inner, outer) === outer.path.length;
}

/** The smallest place that holds two of one storage. */
export function enclosing(a: Place, b: Place): Place {
  return { storage: a.storage, path: a.path.slice(0, commonSteps(a, b)) };
}

/** Whether two tensors are certain to be the same buffer. */
export function samePlaces(a: Places, b: Places): boolean {
  return a.length === b.length && a.every((place, i) => liesWithin(place, b[i]) && liesWithin(b[i], place));
}

/** Whether, in this dimension, the last index that `a` takes is certain to be below the first that `b` takes. */
function endsBefore(a: Slice, b: Slice, dim: number): boolean {
  const [start, size, stride] = [a.offsets[dim], a.sizes[dim], a.strides[dim]].map(knownConstant);
  if (start === undefined || stride === undefined || stride < 1 || (knownConstant(b.strides[dim]) ?? 0) < 1)
    return false;
  if (size === undefined) return start === 0 && stride === 1 && a.sizes[dim] === b.offsets[dim];
  return start + (size - 1) * stride < (knownConstant(b.offsets[dim]) ?? -Infinity);
}

/** Whether two places may have an element in common. */
export function mayOverlap(a: Place, b: Place): boolean {
  if (a.storage !== b.storage) return false;
  const fork = commonSteps(a, b);
  const [x, y] = [a.path.at(fork), b.path.at(fork)];
  if (!x || !y) return true;
  if (!isWindow(x) || !isWindow(y)) return !("loop" in x && "loop" in y && x.loop === y.loop);
  // A cast through an unranked type, on a path that never runs, can give one place two ranks.
  if (x.slice.offsets.length !== y.slice.offsets.length) return true;
  return !x.slice.offsets.some((_, dim) => endsBefore(x.slice, y.slice, dim) || endsBefore(y.slice, x.slice, dim));
}
