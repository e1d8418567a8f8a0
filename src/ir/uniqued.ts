import type { Context } from "./context.ts";

/** A value with structural equality, which may therefore be part of a key. */
export interface Hashable {
  readonly hash: number;
  equals(other: unknown): boolean;
}

/** One parameter of a type or attribute. */
export type KeyPart = undefined | boolean | number | bigint | string | Uint8Array | Hashable | Key;

/** The parameters that identify a type or attribute among others of its kind. */
export type Key = readonly KeyPart[];

/** What all instances of one kind of type or attribute have in common. */
export interface AbstractKind {
  readonly dialect: string;
  readonly name: string;
  readonly interfaces: readonly string[];
}

/** An immutable object that exists once per context for each key, so that `===` compares it. */
export abstract class Uniqued<K extends Key = Key> implements Hashable {
  /** The qualified name of the kind, such as `builtin.memref`. */
  abstract readonly kind: string;
  /** Counts up from zero within a context, so it can index a side table. */
  readonly id: number;

  /** For `Context.unique` alone: use the kind's `get`. */
  constructor(
    readonly context: Context,
    protected readonly key: K,
  ) {
    this.id = context.uniquedCount++;
  }

  get hash(): number {
    return this.id;
  }

  equals(other: unknown): boolean {
    return this === other;
  }

  /** The parameters this instance was made from. */
  getAsKey(): K {
    return this.key;
  }

  /** Runs once, after construction and before anyone else sees the instance. */
  initialize(_context: Context): void {}

  protected describeKind(interfaces: readonly string[] = []): AbstractKind {
    return { dialect: this.kind.slice(0, this.kind.indexOf(".")), name: this.kind, interfaces };
  }
}

/** Folds one more 32-bit word into a hash. The result stays a small integer, which V8 does not box. */
export function mixHash(hash: number, word: number): number {
  const mixed = Math.imul(hash ^ word, 0x9e3779b1);
  return (mixed ^ (mixed >>> 15)) >> 1;
}

function hashNumber(hash: number, value: number): number {
  if (value === (value | 0)) return mixHash(hash, value);
  return mixHash(mixHash(hash, value | 0), (value / 2 ** 32) | 0);
}

function hashBigInt(hash: number, value: bigint): number {
  const nearest = Number(value);
  return Number.isSafeInteger(nearest) ? hashNumber(hash, nearest) : hashKey(value.toString(32), hash);
}

function wordsOf({ buffer, byteOffset, length }: Uint8Array): DataView {
  return new DataView(buffer, byteOffset, length);
}

/** Below this many bytes, making a view of words costs more than it saves. A model's weights are millions. */
const MANY_BYTES = 256;

function hashBytes(hash: number, bytes: Uint8Array): number {
  let at = 0;
  if (bytes.length >= MANY_BYTES)
    for (const words = wordsOf(bytes); at + 4 <= bytes.length; at += 4) hash = mixHash(hash, words.getInt32(at, true));
  for (; at < bytes.length; at++) hash = mixHash(hash, bytes[at]);
  return hash;
}

/** Whether two arrays hold the same bytes. */
export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  if (a.length !== b.length) return false;
  let at = 0;
  if (a.length >= MANY_BYTES)
    for (const [x, y] = [wordsOf(a), wordsOf(b)]; at + 4 <= a.length; at += 4)
      if (x.getInt32(at, true) !== y.getInt32(at, true)) return false;
  for (; at < a.length; at++) if (a[at] !== b[at]) return false;
  return true;
}

const isKey: (part: KeyPart) => part is Key = Array.isArray;

/** Hashes a key or any part of one. */
export function hashKey(part: KeyPart, hash = 17): number {
  if (typeof part === "number") return hashNumber(hash, part);
  if (typeof part === "bigint") return hashBigInt(hash, part);
  if (typeof part === "string") {
    for (let i = 0; i < part.length; i++) hash = mixHash(hash, part.charCodeAt(i));
    return hash;
  }
  if (typeof part !== "object") return mixHash(hash, part ? 1 : 2);
  if (isKey(part)) for (let i = 0; i < part.length; i++) hash = hashKey(part[i], hash);
  else if (part instanceof Uint8Array) hash = hashBytes(hash, part);
  else return mixHash(hash, part.hash);
  return mixHash(hash, part.length);
}

/** Compares two keys, or two parts of keys. */
export function keysEqual(a: KeyPart, b: KeyPart): boolean {
  if (a === b) return true;
  if (typeof a !== "object" || typeof b !== "object") return false;
  if (isKey(a)) {
    if (!isKey(b) || a.length !== b.length) return false;
    for (let i = 0; i < a.length; i++) if (a[i] !== b[i] && !keysEqual(a[i], b[i])) return false;
    return true;
  }
  if (!(a instanceof Uint8Array)) return a.equals(b);
  return b instanceof Uint8Array && sameBytes(a, b);
}

function copyPart(part: KeyPart): KeyPart {
  return isKey(part) ? part.map(copyPart) : part;
}

/** The class of a uniqued object. */
export type UniquedClass<T extends Uniqued<K>, K extends Key> = new (context: Context, key: K) => T;

/** The instances that one context owns, by kind and by the hash of their key. */
export class Uniquer {
  private readonly tables = new Map<unknown, Map<number, Uniqued[]>>();

  get<T extends Uniqued<K>, K extends Key>(context: Context, kind: UniquedClass<T, K>, key: K): T {
    let table = this.tables.get(kind);
    if (!table) this.tables.set(kind, (table = new Map()));
    const hash = hashKey(key);
    let bucket = table.get(hash);
    if (!bucket) table.set(hash, (bucket = []));
    for (let i = 0; i < bucket.length; i++) if (keysEqual(bucket[i].getAsKey(), key)) return bucket[i] as T;

    // The caller may go on changing its arrays. Byte arrays can be huge, so those are handed over instead.
    const created = new kind(context, copyPart(key) as K);
    created.initialize(context);
    bucket.push(created);
    return created;
  }
}
