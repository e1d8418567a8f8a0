import { CompileError, type Diagnostic, errorAt } from "../diagnostics.ts";
import { MAX_NESTING } from "../limits.ts";
import type { FileLocation, SourceFile } from "../location.ts";
import {
  BACKSLASH,
  CARET,
  CLASSES,
  CLOSE_BRACE,
  codesOf,
  DIGIT,
  DOT,
  GREATER,
  LESS,
  LETTER,
  MINUS,
  NEWLINE,
  OPEN_PAREN,
  PERCENT,
  QUOTE,
  RETURN,
  SLASH,
  SPACE,
  SUFFIX,
  WORD,
  ZERO,
} from "./characters.ts";
import { bytesToString, stringToBytes } from "./strings.ts";

const NUMBER = /0x[0-9a-fA-F]+|\d+(?:\.\d*(?:[eE][-+]?\d+)?)?/y;
const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", '"': '"', "\\": "\\" };

/** A text has at most 2^11 slots for its words. A short one has fewer, as bytecode may hold thousands of those. */
const MOST_SLOT_BITS = 11;

/** A pair of brackets. */
export type Brackets = "()" | "[]" | "<>" | "{}";

/** Reads MLIR's words and punctuation straight from the text. Between calls it rests at the start of the next token. */
export class Scanner {
  readonly text: string;
  /**
   * See `codesOf`.
   * @deprecated For use inside the package only: use `text`.
   */
  readonly codes: Uint8Array;
  /** Where the next token starts. */
  offset = 0;
  /** Where the last token ended. */
  previousEnd = 0;
  private depth = 0;
  /** Recent words by their hash, and where each stands in the text. */
  private readonly words: string[];
  private readonly wordStarts: number[];

  constructor(readonly file: SourceFile) {
    this.text = file.text;
    this.codes = codesOf(file.text);
    const slots = 1 << Math.min(32 - Math.clz32(this.text.length >> 3), MOST_SLOT_BITS);
    this.words = new Array<string>(slots).fill("");
    this.wordStarts = new Array<number>(slots).fill(0);
    this.advanceTo(0);
  }

  /** Ends the current token at `end`, and skips the spaces and comments after it. */
  advanceTo(end: number): void {
    const { codes } = this;
    this.previousEnd = end;
    while (CLASSES[codes[end]] & SPACE) end++;
    this.offset = codes[end] === SLASH ? this.startOfToken(end) : end;
  }

  private startOfToken(from: number): number {
    const { codes } = this;
    for (;;) {
      while (CLASSES[codes[from]] & SPACE) from++;
      if (codes[from] !== SLASH || codes[from + 1] !== SLASH) return from;
      while (from < this.text.length && codes[from] !== NEWLINE && codes[from] !== RETURN) from++;
    }
  }

  /**
   * Sorts the tokens that can start an op or its location, or end a block, into kinds that no op's syntax tells apart, and gives the kind of
   * the one after `end`. A word without a dot has no kind, because it might be a keyword.
   */
  kindOfTokenAfter(end: number): string | undefined {
    const { codes } = this;
    const start = this.startOfToken(end);
    if (codes[start] === PERCENT || codes[start] === CARET || codes[start] === CLOSE_BRACE) return this.text[start];
    const next = this.endOfRun(LETTER, start);
    if (codes[next] === OPEN_PAREN && this.word(start, next) === "loc") return "location";
    return next > start && codes[next] === DOT ? "dialect.op" : undefined;
  }

  /** Whether the text repeats from `start` to `end` what it has at `earlier`. */
  repeats(earlier: number, start: number, end: number): boolean {
    const { codes } = this;
    while (start < end) if (codes[start++] !== codes[earlier++]) return false;
    return true;
  }

  /** A short stretch of ASCII text. One that comes again is the same string, whose hash a `Map` need not work out again. */
  word(start: number, end: number): string {
    const { codes, words, wordStarts } = this;
    const mask = words.length - 1;
    let slot = 0;
    for (let at = start; at < end; at++) slot = (slot * 31 + codes[at]) & mask;
    const known = words[slot];
    if (known.length === end - start && this.repeats(wordStarts[slot], start, end)) return known;
    wordStarts[slot] = start;
    return (words[slot] = this.text.slice(start, end));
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
    const { codes, offset } = this;
    const first = codes[offset];
    if (first !== token.charCodeAt(0)) return false;
    const { length } = token;
    if (length > 1 && !this.text.startsWith(token, offset)) return false;
    if (CLASSES[first] & LETTER) return (CLASSES[codes[offset + length]] & WORD) === 0;
    return first !== MINUS || length > 1 || codes[offset + 1] !== GREATER;
  }

  /** Takes the punctuation or keyword if it is next. */
  accept(token: string): boolean {
    if (this.codes[this.offset] !== token.charCodeAt(0) || !this.at(token)) return false;
    this.advanceTo(this.offset + token.length);
    return true;
  }

  /** Takes each piece of punctuation or keyword in turn. */
  expect(token: string, ...more: string[]): void {
    if (!this.at(token)) this.expected(`'${token}'`, /^[a-z_]/i.test(token));
    this.advanceTo(this.offset + token.length);
    for (let i = 0; i < more.length; i++) this.expect(more[i]);
  }

  /** Where the characters of a class end that start at `from`. */
  endOfRun(kind: number, from: number): number {
    const { codes } = this;
    while (CLASSES[codes[from]] & kind) from++;
    return from;
  }

  private isNext(kind: number): boolean {
    return (CLASSES[this.codes[this.offset]] & kind) !== 0;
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
    return this.isNext(LETTER) ? this.word(this.offset, this.endOfRun(WORD, this.offset)) : undefined;
  }

  /** Any identifier. */
  keyword(what = "a keyword"): string {
    if (!this.isNext(LETTER)) this.expected(what);
    return this.takeWord(this.endOfRun(WORD, this.offset));
  }

  /** Takes whichever of the keywords is next, if any. */
  acceptOneOf<const K extends string>(keywords: readonly K[]): K | undefined {
    return keywords.find((keyword) => this.accept(keyword));
  }

  /** A name such as `%0`, `^loop` or `#map`, with its sigil. */
  prefixedName(sigil: "%" | "^" | "#" | "!", what: string): string {
    if (this.codes[this.offset] !== sigil.charCodeAt(0)) this.expected(what);
    const end = this.endOfName(this.offset + 1);
    return end > this.offset + 1 ? this.takeWord(end) : this.fail(`expected a name after '${sigil}'`);
  }

  /** Where the name ends that starts at `start`, just after its sigil. */
  endOfName(start: number): number {
    return this.endOfRun(CLASSES[this.codes[start]] & DIGIT ? DIGIT : SUFFIX, start);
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
    // A string may hold a model's weights, and these searches are many times as fast as the loop.
    const plain = this.text.slice(start, this.text.indexOf('"', start + 1) + 1);
    if (plain !== "" && !plain.includes("\\") && !plain.includes("\n")) return start + plain.length;
    for (let at = start + 1; at < this.text.length; at++) {
      const character = this.codes[at];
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
    return this.isNext(DIGIT);
  }

  /** Whether a number is next, with or without a sign. */
  atNumber(): boolean {
    return this.atDigit() || (this.codes[this.offset] === MINUS && this.at("-"));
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
    const { codes, offset } = this;
    const end = this.endOfRun(DIGIT, offset);
    if (end === offset || end > offset + 9 || CLASSES[codes[end]] & WORD) return undefined;
    let value = 0;
    for (let at = offset; at < end; at++) value = value * 10 + codes[at] - ZERO;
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
    this.expect(brackets[0]);
    const elements = this.at(brackets[1]) ? [] : this.commaSeparated(element);
    this.expect(brackets[1]);
    return elements;
  }

  /** Where the `<` at `start` is closed, or -1. Arrows and strings do not count. */
  endOfAngles(start: number): number {
    const { codes } = this;
    let open = 0;
    for (let at = start; at < codes.length; at++) {
      const character = codes[at];
      if (character === LESS) open++;
      else if (character === QUOTE) at = this.endOfString(at) - 1;
      else if (character === GREATER && codes[at - 1] !== MINUS && --open === 0) return at + 1;
      if (open > MAX_NESTING) break;
    }
    return -1;
  }
}
