// MLIR's strings are bytes, and ours are JavaScript strings. A byte that is not part of valid UTF-8 is kept as the lone
// surrogate U+DC00 + byte, so every byte string survives the round trip.

const ESCAPED_BYTE = /([\udc80-\udcff])/u;
const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The bytes that an IR string stands for. */
export function stringToBytes(text: string): Uint8Array {
  if (!ESCAPED_BYTE.test(text)) return encoder.encode(text);
  const pieces = text.split(ESCAPED_BYTE);
  return Uint8Array.from(
    pieces.flatMap((piece, i) => (i % 2 ? piece.charCodeAt(0) & 0xff : [...encoder.encode(piece)])),
  );
}

/** The IR string that stands for these bytes. */
export function bytesToString(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  if (!text.includes("\ufffd")) return text;
  return Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)).join("");
}

const HEX_DIGITS = encoder.encode("0123456789ABCDEF");

/** Two upper-case digits for each byte. */
export function bytesToHex(bytes: Uint8Array): string {
  const digits = new Uint8Array(2 * bytes.length);
  for (let i = 0; i < bytes.length; i++) {
    digits[2 * i] = HEX_DIGITS[bytes[i] >> 4];
    digits[2 * i + 1] = HEX_DIGITS[bytes[i] & 15];
  }
  return decoder.decode(digits);
}

/** The bytes of a string such as `0x0AFF`, if it is one. */
export function hexToBytes(text: string): Uint8Array | undefined {
  if (text.length % 2 !== 0 || !/^0x[0-9a-fA-F]*$/.test(text)) return undefined;
  const digit = (at: number): number => (text.charCodeAt(at) & 15) + (text.charCodeAt(at) >> 6) * 9;
  return new Uint8Array(text.length / 2 - 1).map((_, i) => digit(2 * i + 2) * 16 + digit(2 * i + 3));
}

/** A string literal. */
export function quote(text: string): string {
  const escapeRun = (run: string): string => bytesToHex(stringToBytes(run)).replace(/../g, "\\$&");
  return `"${text.replaceAll("\\", "\\\\").replace(/[^ !#-~]+/g, escapeRun)}"`;
}

/** A name as it is if it is an identifier, and quoted otherwise. */
export function keywordOrString(name: string): string {
  return /^[A-Za-z_][\w$.]*$/.test(name) ? name : quote(name);
}

/** `@name` */
export function symbolName(name: string): string {
  return `@${keywordOrString(name)}`;
}
