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

/** Each digit's value by its code, and -1 for any other character. */
const DIGIT_VALUES = new Int8Array(256).fill(-1);
for (const [value, code] of HEX_DIGITS.entries()) DIGIT_VALUES[code] = DIGIT_VALUES[code | 0x20] = value;

/** A model's weights are decoded so many bytes at a time, which stay in the cache. */
const HEX_PIECE = 1 << 14;

/** Fills `bytes`, and tells whether all that it read were digits. */
function decodeDigits(digits: Uint8Array, bytes: Uint8Array): boolean {
  let all = 0;
  for (let i = 0; i < bytes.length; i++) {
    const byte = (DIGIT_VALUES[digits[2 * i]] << 4) | DIGIT_VALUES[digits[2 * i + 1]];
    bytes[i] = byte;
    all |= byte;
  }
  return all >= 0;
}

/** The bytes of a string such as `0x0AFF`, if it is one. */
export function hexToBytes(text: string): Uint8Array | undefined {
  if (text.length % 2 !== 0 || !text.startsWith("0x")) return undefined;
  const bytes = new Uint8Array(text.length / 2 - 1);
  const digits = new Uint8Array(2 * Math.min(bytes.length, HEX_PIECE));
  for (let start = 0; start < bytes.length; start += HEX_PIECE) {
    const piece = text.slice(2 + 2 * start, 2 + 2 * (start + HEX_PIECE));
    const isWhole = encoder.encodeInto(piece, digits).read === piece.length;
    if (!isWhole || !decodeDigits(digits, bytes.subarray(start, start + HEX_PIECE))) return undefined;
  }
  return bytes;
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
