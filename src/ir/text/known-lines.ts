// Most lines of a large file repeat an earlier one, with other names for the values and blocks:
//
//     %4 = llvm.insertvalue %arg3, %3[3, 0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
//
// The op of such a line is a copy of the earlier line's, connected to what the new names stand for.
import type { Block } from "../block.ts";
import type { Location } from "../location.ts";
import { NONE, Operation } from "../operation.ts";
import type { OpSignature, Signatures } from "../signatures.ts";
import { mixHash } from "../uniqued.ts";
import type { Use } from "../value.ts";
import type { Scanner } from "./scanner.ts";
import type { Scopes } from "./scopes.ts";

const NEWLINE = 0x0a;
const SPACE = 0x20;
const PERCENT = 0x25;
const SLASH = 0x2f;
const CARET = 0x5e;
/** The characters that may start a name or end a line. One look-up passes over all others, where tests would mispredict. */
const IS_MARK = new Uint8Array(128);
for (const character of [NEWLINE, PERCENT, SLASH, CARET]) IS_MARK[character] = 1;

/** A longer line is hardly repeated, and may hold any number of ops. */
const LONGEST_LINE = 400;

interface KnownLine {
  readonly signature: OpSignature;
  /** The text around the names. */
  readonly texts: readonly string[];
  /** Which of the names each operand is, and each successor. */
  readonly operands: readonly number[];
  readonly successors: readonly number[];
  /** What followed the line. The parser saw that, and took the op to be over. */
  readonly follower: string;
}

/** The ops that fill the rest of a line, by its text. */
export class KnownLines {
  private readonly byHash = new Map<number, KnownLine>();
  // The line that was scanned last: where it starts and ends, where each name does, and what follows it.
  private start = -1;
  private end = 0;
  private nameCount = 0;
  private readonly nameStarts = new Int32Array(LONGEST_LINE);
  private readonly nameEnds = new Int32Array(LONGEST_LINE);
  private readonly names: string[] = [];
  private follower = "";
  private hash = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly scopes: Scopes,
    private readonly signatures: Signatures,
  ) {}

  /** Takes the op whose name is next, if its line is known. */
  read(loc: Location): Operation | undefined {
    const line = this.scan() ? this.byHash.get(this.hash) : undefined;
    if (!line || !this.matches(line) || !this.readNames()) return undefined;
    const { signature, operands } = line;
    const { info, operandTypes, resultTypes, properties, attributes } = signature;
    const op = new Operation(info, loc, NONE, resultTypes, properties, attributes, NONE, this.successorsOf(line));
    let last: Use | undefined;
    for (let i = 0; i < operands.length; i++) {
      const use = { name: this.names[operands[i]], index: 0, offset: this.nameStarts[operands[i]] };
      last = op.appendOperand(this.scopes.resolve(use, operandTypes[i]), last);
    }
    op.verifiedAs = signature;
    this.scanner.advanceTo(this.end);
    return op;
  }

  /** Remembers the op that has just been parsed from `start`, if it filled the line and each name in it is one of its own. */
  learn(op: Operation, start: number): void {
    const { scanner, nameCount, nameStarts, nameEnds, follower } = this;
    if (start !== this.start || scanner.previousEnd !== this.end || !this.readNames()) return;
    const values: number[] = [];
    const blocks: number[] = [];
    for (let i = 0; i < nameCount; i++) (scanner.text.charCodeAt(nameStarts[i]) === CARET ? blocks : values).push(i);
    if (values.length !== op.operandCount || blocks.length !== op.successorUses.length) return;
    const operands = permutation(op.operands, values, (i) => this.scopes.lookup(this.names[i]));
    const successors = permutation(op.successors, blocks, (i) => this.block(i));
    if (!operands || !successors) return;
    const texts: string[] = [];
    for (let i = 0; i <= nameCount; i++)
      texts.push(scanner.text.slice(i > 0 ? nameEnds[i - 1] : start, i < nameCount ? nameStarts[i] + 1 : this.end));
    this.byHash.set(this.hash, { signature: this.signatures.of(op), texts, operands, successors, follower });
  }

  private successorsOf({ successors }: KnownLine): readonly Block[] {
    return successors.length > 0 ? successors.map((position) => this.block(position)) : NONE;
  }

  /** Fills `names`, and tells whether they all differ. A directive may make one operand of two that are the same. */
  private readNames(): boolean {
    const { names } = this;
    for (let i = 0; i < this.nameCount; i++) {
      names[i] = this.scanner.word(this.nameStarts[i], this.nameEnds[i]);
      for (let j = 0; j < i; j++) if (names[j] === names[i]) return false;
    }
    return true;
  }

  private block(position: number): Block {
    return this.scopes.block(this.names[position], this.nameStarts[position]);
  }

  /** Finds the names in the rest of the line, and hashes the text around them. Tells whether the line could be known. */
  private scan(): boolean {
    const { scanner } = this;
    const { text, offset: start } = scanner;
    const limit = Math.min(start + LONGEST_LINE, text.length);
    let at = start;
    let hash = 0;
    let count = 0;
    this.start = -1;
    for (; at < limit; at++) {
      const character = text.charCodeAt(at);
      hash = (Math.imul(hash, 31) + character) | 0;
      if (IS_MARK[character & 0x7f] === 0) continue;
      if (character === NEWLINE || (character === SLASH && text.charCodeAt(at + 1) === SLASH)) break;
      if (character !== PERCENT && character !== CARET) continue;
      const end = scanner.endOfName(at + 1);
      if (end === at + 1) return false;
      this.nameStarts[count] = at;
      this.nameEnds[count++] = end;
      at = end - 1;
    }
    let end = at;
    while (end > start && text.charCodeAt(end - 1) <= SPACE) end--;
    const follower = at < limit ? scanner.kindOfTokenAfter(end) : undefined;
    if (follower === undefined) return false;
    this.start = start;
    this.end = end;
    this.nameCount = count;
    this.follower = follower;
    this.hash = mixHash(hash, follower.charCodeAt(0));
    return true;
  }

  private matches({ texts, follower }: KnownLine): boolean {
    const { nameCount, scanner } = this;
    if (texts.length !== nameCount + 1 || follower !== this.follower) return false;
    for (let i = 0; i <= nameCount; i++) {
      const from = i > 0 ? this.nameEnds[i - 1] : this.start;
      const to = i < nameCount ? this.nameStarts[i] + 1 : this.end;
      if (scanner.text.slice(from, to) !== texts[i]) return false;
    }
    return true;
  }
}

/** For each of `parts`, the one of `names` that stands for it, if each has one to itself. */
function permutation<T>(
  parts: readonly T[],
  names: readonly number[],
  meaning: (name: number) => T | undefined,
): number[] | undefined {
  const meanings = names.map(meaning);
  const chosen: number[] = [];
  for (let i = 0; i < parts.length; i++) {
    const position = meanings.indexOf(parts[i]);
    if (position < 0 || chosen.includes(names[position])) return undefined;
    chosen.push(names[position]);
  }
  return chosen;
}
