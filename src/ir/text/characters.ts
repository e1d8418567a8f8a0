// The characters of MLIR's syntax as numbers. They are literals, so that the bundler puts them in their places.

export const NEWLINE = 0x0a;
export const RETURN = 0x0d;
export const QUOTE = 0x22;
export const HASH = 0x23;
export const PERCENT = 0x25;
export const OPEN_PAREN = 0x28;
export const MINUS = 0x2d;
export const DOT = 0x2e;
export const SLASH = 0x2f;
export const ZERO = 0x30;
export const LESS = 0x3c;
export const GREATER = 0x3e;
export const BACKSLASH = 0x5c;
export const CARET = 0x5e;
export const LETTER_L = 0x6c;
export const CLOSE_BRACE = 0x7d;
/** Stands for each character outside ASCII, and for the end of the text. It is in no class. */
export const OTHER = 0x7f;

export const LETTER = 1;
export const DIGIT = 2;
/** What a keyword goes on with. */
export const WORD = 4;
/** What a name goes on with after its sigil. */
export const SUFFIX = 8;
export const SPACE = 16;

/** The classes that each code is in. */
export const CLASSES: Uint8Array = new Uint8Array(128);

function classify(characters: string, classes: number): void {
  for (let i = 0; i < characters.length; i++) CLASSES[characters.charCodeAt(i)] = classes;
}
classify("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_", LETTER | WORD | SUFFIX);
classify("0123456789", DIGIT | WORD | SUFFIX);
classify("$.", WORD | SUFFIX);
classify("-", SUFFIX);
classify(" \t\r\n\0", SPACE);

/** The code at each offset of `text`, and one more that ends every run. V8 reads bytes several times faster than a string. */
export function codesOf(text: string): Uint8Array {
  const codes = new Uint8Array(text.length + 1);
  const encode = (ascii: string): number => new TextEncoder().encodeInto(ascii, codes.subarray(0, text.length)).read;
  // Only ASCII fits as it is.
  if (encode(text) < text.length) encode(text.replace(/[\x80-\uffff]/g, "\x7f"));
  codes[text.length] = OTHER;
  return codes;
}
