import type { Attribute } from "../attribute.ts";
import type { Context } from "../context.ts";
import type { EntryReader } from "./entry-reader.ts";

/** A part of an encoded attribute or type: an unsigned number, a signed one, raw bytes, or a list after its length. */
export type EntryField = number | bigint | Uint8Array | readonly EntryField[];

/** Gives the numbers by which an entry refers to others. */
export interface EntryWriter {
  readonly context: Context;
  string(text: string): number;
  attribute(attribute: Attribute): number;
}

/** A dialect's own encodings for its attributes. */
export interface DialectBytecode {
  readAttribute(reader: EntryReader): Attribute;
  /** Gives nothing for an attribute that is to be stored as text. */
  encodeAttribute(attribute: Attribute, writer: EntryWriter): EntryField[] | undefined;
}
