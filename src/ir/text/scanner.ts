import { CompileError, type Diagnostic, errorAt } from "../diagnostics.ts";
import { MAX_NESTING } from "../limits.ts";
import type { FileLocation, SourceFile } from "../location.ts";
import { bytesToString, stringToBytes } from "./strings.ts";

// Written as literals, which the bundler puts in their places.
const NEWLINE = 0x0a;
const QUOTE = 0x22;
const MINUS = 0x2d;
const SLASH = 0x2f;
const ZERO = 0x30;
const LESS = 0x3c;
const GREATER = 0x3e;
const BACKSLASH = 0x5c;

const LETTER = 1;
const DIGIT = 2;
const WORD = 4;
const SUFFIX = 8;
const SPACE = 16;
const CLASSES = new Uint8Array(128);
function classify(characters: string, kinds: number): void {
  for (let i = 0; i < characters.length; i++) CLASSES[characters.charCodeAt(i)] = kinds;
}
classify("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz_", LETTER | WORD | SUFFIX);
classify("0123456789", DIGIT | WORD | SUFFIX);
classify("$.", WORD | SUFFIX);
classify("-", SUFFIX);
classify(" \t\r\n\0", SPACE);

function isIn(kind: number, character: number): boolean {
  return character < 128 && (CLASSES[character] & kind) !== 0;
}

const NUMBER = /0x[0-9a-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", '"': '"', "\\": "\\" };

const WORD_SLOTS = 2048;

/** A pair of brackets. */
export type Brackets = "()" | "[]" | "<>" | "{}";

/** Reads MLIR's words and punctuation straight from the text. Between calls it rests at the start of the next token. */
export class Scanner {
  readonly text: string;
  /** Where the next token starts. */
  offset = 0;
  /** Where the last token ended. */
  previousEnd = 0;
  private depth = 0;
  private readonly words = new Array<string | undefined>(WORD_SLOTS);

  constructor(readonly file: SourceFile) {
    this.text = file.text;
    this.advanceTo(0);
  }

  /** Ends the current token at `end`, and skips the spaces and comments after it. */
  advanceTo(end: number): void {
    this.previousEnd = end;
    this.offset = this.startOfToken(end);
  }

  private startOfToken(from: number): number {
    const { text } = this;
    while (from < text.length) {
      const character = text.charCodeAt(from);
      if (character > SLASH) break;
      if (character === SLASH && text.charCodeAt(from + 1) === SLASH) {
        while (from < text.length && text[from] !== "\n" && text[from] !== "\r") from++;
      } else if (isIn(SPACE, character)) from++;
      else break;
    }
    return from;
  }

  /**
   * Sorts the tokens that can start an op or end a block into kinds that no op's syntax tells apart, and gives the kind of
   * the one after `end`. A word without a dot has no kind, because it might be a keyword.
   */
  kindOfTokenAfter(end: number): string | undefined {
    const { text } = this;
    let at = this.startOfToken(end);
    if (at >= text.length) return undefined;
    const first = text[at];
    if (first === "%" || first === "^" || first === "}") return first;
    while (at < text.length && isIn(LETTER, text.charCodeAt(at))) at++;
    return first !== "." && text.startsWith(".", at) ? "dialect.op" : undefined;
  }

  /** A short stretch of the text. One that comes again is the same string, whose hash a `Map` need not work out again. */
  word(start: number, end: number): string {
    const { text, words } = this;
    let hash = 0;
    for (let at = start; at < end; at++) hash = (Math.imul(hash, 31) + text.charCodeAt(at)) | 0;
    const slot = hash & (WORD_SLOTS - 1);
    const known = words[slot];
    if (known?.length === end - start && text.startsWith(known, start)) return known;
    return (words[slot] = text.slice(start, end));
  }

  get atEnd(): boolean {
    return this.offset >= this.text.length;
  }

  locate(offset = this.offset): FileLocation {
    return this.file.locate(offset);
  }

  /** Gives up with an error at `offset`. */
  fail(message: string, offset = this.offset, ...notes: Diagnostic[]): never {
    throw new CompileError(errorAt(this.locate(offset), message, ...notes));
  }

  /**
   * Gives up because `what` is missing. Punctuation and operands are missed where the line ended, and words where
   * they should start.
   */
  expected(what: string, isWord = false): never {
    const next = /[%^#!@]?[\w$.]{1,40}|./suy;
    next.lastIndex = this.offset;
    const [token] = next.exec(this.text) ?? [];
    const codePoint = token?.codePointAt(0) ?? 0;
    const isStray = token !== undefined && (codePoint < 32 || codePoint > 126);
    const found = isStray ? `the character U+${codePoint.toString(16).toUpperCase().padStart(4, "0")}` : `'${token}'`;
    const isOnNewLine =
      !isWord && !isStray && this.previousEnd > 0 && this.text.slice(this.previousEnd, this.offset).includes("\n");
    this.fail(
      `expected ${what}, but ${token ? `found ${found}` : "the input ends"}`,
      isOnNewLine ? this.previousEnd : this.offset,
    );
  }

  /** Runs `parse` one level deeper, within the limit on nesting. */
  nested<T>(parse: () => T): T {
    if (++this.depth > MAX_NESTING) this.fail(`this is nested more than ${MAX_NESTING} deep, which is the limit`);
    const result = parse();
    this.depth--;
    return result;
  }

  /** Whether the text goes on with this punctuation or this whole keyword. */
  at(token: string): boolean {
    const { text, offset } = this;
    const first = token.charCodeAt(0);
    if (offset >= text.length || text.charCodeAt(offset) !== first) return false;
    if (token.length > 1 && !text.startsWith(token, offset)) return false;
    if (isIn(LETTER, first)) return !isIn(WORD, text.charCodeAt(offset + token.length));
    return token !== "-" || text[offset + 1] !== ">";
  }

  /** Takes the punctuation or keyword if it is next. */
  accept(token: string): boolean {
    if (!this.at(token)) return false;
    this.advanceTo(this.offset + token.length);
    return true;
  }

  /** Takes each piece of punctuation or keyword in turn. */
  expect(token: string, ...more: string[]): void {
    if (!this.accept(token)) this.expected(`'${token}'`, isIn(LETTER, token.charCodeAt(0)));
    for (let i = 0; i < more.length; i++) this.expect(more[i]);
  }

  private endOfRun(kind: number, from: number): number {
    const { text } = this;
    while (from < text.length && isIn(kind, text.charCodeAt(from))) from++;
    return from;
  }

  private take(end: number): string {
    const token = this.text.slice(this.offset, end);
    this.advanceTo(end);
    return token;
  }

  private takeWord(end: number): string {
    const word = this.word(this.offset, end);
    this.advanceTo(end);
    return word;
  }

  /** The identifier that is next, if one is. */
  peekKeyword(): string | undefined {
    return isIn(LETTER, this.text.charCodeAt(this.offset))
      ? this.word(this.offset, this.endOfRun(WORD, this.offset))
      : undefined;
  }

  /** Any identifier. */
  keyword(what = "a keyword"): string {
    if (!isIn(LETTER, this.text.charCodeAt(this.offset))) this.expected(what);
    return this.takeWord(this.endOfRun(WORD, this.offset));
  }

  /** Takes whichever of the keywords is next, if any. */
  acceptOneOf<const K extends string>(keywords: readonly K[]): K | undefined {
    return keywords.find((keyword) => this.accept(keyword));
  }

  /** A name such as `%0`, `^loop` or `#map`, with its sigil. */
  prefixedName(sigil: "%" | "^" | "#" | "!", what: string): string {
    if (this.text.charCodeAt(this.offset) !== sigil.charCodeAt(0)) this.expected(what);
    const end = this.endOfName(this.offset + 1);
    return end > this.offset + 1 ? this.takeWord(end) : this.fail(`expected a name after '${sigil}'`);
  }

  /** Where the name ends that starts at `start`, just after its sigil. */
  endOfName(start: number): number {
    return this.endOfRun(isIn(DIGIT, this.text.charCodeAt(start)) ? DIGIT : SUFFIX, start);
  }

  /** `@name` or `@"name"`, without the `@`. */
  symbolName(): string {
    if (!this.at("@")) this.expected("a symbol such as @name");
    this.offset++;
    return this.keywordOrString("a name after '@'");
  }

  keywordOrString(what: string): string {
    return this.at('"') ? this.string() : this.keyword(what);
  }

  /** Where the string literal that starts at `start` ends. */
  endOfString(start: number): number {
    for (let at = start + 1; at < this.text.length; at++) {
      const character = this.text.charCodeAt(at);
      if (character === QUOTE) return at + 1;
      if (character === NEWLINE) break;
      if (character === BACKSLASH) at++;
    }
    return this.fail("this string has no closing quote", start);
  }

  /** A string literal's value. */
  string(): string {
    const start = this.offset;
    if (!this.at('"')) this.expected("a string");
    const body = this.take(this.endOfString(start)).slice(1, -1);
    if (!body.includes("\\")) return body;
    const unescaped = body.replace(/\\([0-9a-fA-F]{2}|.)/gs, (_, escaped: string, at: number) => {
      if (escaped.length === 1) return ESCAPES[escaped] ?? this.fail(`'\\${escaped}' is not an escape`, start + 1 + at);
      return bytesToString(Uint8Array.of(Number.parseInt(escaped, 16)));
    });
    return bytesToString(stringToBytes(unescaped));
  }

  atDigit(): boolean {
    return isIn(DIGIT, this.text.charCodeAt(this.offset));
  }

  /** Whether a number is next, with or without a sign. */
  atNumber(): boolean {
    return this.atDigit() || (this.text.charCodeAt(this.offset) === MINUS && this.at("-"));
  }

  /** The text of an unsigned decimal, hexadecimal or floating-point literal. */
  numberLiteral(what = "a number"): string {
    NUMBER.lastIndex = this.offset;
    return NUMBER.test(this.text) ? this.take(NUMBER.lastIndex) : this.expected(what, true);
  }

  /** The digits of a decimal number, and nothing after them, so that `0x4` is two dimensions. */
  digits(): string {
    return this.take(this.endOfRun(DIGIT, this.offset));
  }

  /** Takes a decimal number of up to nine digits, which most are, without making a string or a bigint of it. */
  smallInteger(): number | undefined {
    const { text, offset } = this;
    const end = this.endOfRun(DIGIT, offset);
    if (end === offset || end > offset + 9 || isIn(WORD, text.charCodeAt(end))) return undefined;
    let value = 0;
    for (let at = offset; at < end; at++) value = value * 10 + text.charCodeAt(at) - ZERO;
    this.advanceTo(end);
    return value;
  }

  /** An integer of any size, with an optional sign. */
  bigInteger(): bigint {
    const start = this.offset;
    const sign = this.accept("-") ? -1n : 1n;
    const literal = this.numberLiteral("an integer");
    return literal.includes(".")
      ? this.fail(`expected an integer, but found '${literal}'`, start)
      : sign * BigInt(literal);
  }

  /** An integer that a JavaScript number holds exactly. */
  integer(): number {
    const start = this.offset;
    const small = this.smallInteger();
    if (small !== undefined) return small;
    const value = Number(this.bigInteger());
    return Number.isSafeInteger(value)
      ? value
      : this.fail("this number is too large: the limit here is 2^53 - 1", start);
  }

  /** One or more elements with commas between them. */
  commaSeparated<T>(element: () => T): T[] {
    const elements = [element()];
    while (this.accept(",")) elements.push(element());
    return elements;
  }

  /** Something between brackets. */
  enclosed<T>(brackets: Brackets, inside: () => T): T {
    this.expect(brackets[0]);
    const result = inside();
    this.expect(brackets[1]);
    return result;
  }

  /** Any number of elements between brackets, with commas between them. */
  list<T>(brackets: Brackets, element: () => T): T[] {
    return this.enclosed(brackets, () => (this.at(brackets[1]) ? [] : this.commaSeparated(element)));
  }

  /** Where the `<` at `start` is closed, or -1. Arrows and strings do not count. */
  endOfAngles(start: number): number {
    const { text } = this;
    let open = 0;
    for (let at = start; at < text.length; at++) {
      const character = text.charCodeAt(at);
      if (character === LESS) open++;
      else if (character === QUOTE) at = this.endOfString(at) - 1;
      else if (character === GREATER && text.charCodeAt(at - 1) !== MINUS && --open === 0) return at + 1;
      if (open > MAX_NESTING) break;
    }
    return -1;
  }
}
