// Most lines of a large file repeat an earlier one, with other names for the values and blocks:
//
//     %4 = llvm.insertvalue %arg3, %3[3, 0] : !llvm.struct<(ptr, ptr, i64, array<2 x i64>, array<2 x i64>)>
//
// The op of such a line is a copy of the earlier line's, connected to what the new names stand for.
import type { Block } from "../block.ts";
import type { Location } from "../location.ts";
import { NONE, type Operation } from "../operation.ts";
import type { OpSignature, Signatures } from "../signatures.ts";
import type { Type } from "../type.ts";
import type { Use, Value } from "../value.ts";
import { CARET, NEWLINE, OPEN_PAREN, OTHER, PERCENT, SLASH } from "./characters.ts";
import type { Scanner } from "./scanner.ts";
import type { Scopes } from "./scopes.ts";

const BLANK = 0x20;
const LOCATION = " loc(";
/** The characters that may start a name or end a line. One look-up passes over all others, where tests would mispredict. */
const IS_MARK = new Uint8Array(128);
for (const character of [NEWLINE, PERCENT, SLASH, CARET, OPEN_PAREN, OTHER]) IS_MARK[character] = 1;

/** A longer line is hardly repeated, and may hold any number of ops. */
const LONGEST_LINE = 400;
/** With no more bits, a step of the hash stays within the integers that V8 does not box. */
const HASH_BITS = 0x1ffffff;

interface KnownLine {
  readonly signature: OpSignature;
  /** The `bounds` of the line that was parsed. */
  readonly bounds: readonly number[];
  /** Which of the names each operand is, and each successor. */
  readonly operands: readonly number[];
  readonly successors: readonly number[];
  /** What followed the line. The parser saw that, and took the op to be over. */
  readonly follower: string;
  /** The dialect in which the op's name was looked up, if it has none of its own. */
  readonly dialect: string | undefined;
}

/** Whether a format makes the same op of the same text, wherever it stands. */
export function followsFromText({ info: { declaration, dialect }, regions, context }: Operation): boolean {
  const hasOwnCode = declaration.directives || declaration.inferResults;
  return regions.length === 0 && context.signatures.isShared && (!hasOwnCode || dialect?.worksBySignature === true);
}

/** The ops that fill the rest of a line up to any location, by its text. */
export class KnownLines {
  private readonly byHash = new Map<number, KnownLine>();
  /**
   * Where each text around the names starts and ends, in the line that was scanned last. A sigil ends a text, so name `i`
   * runs from `bounds[2 * i + 1] - 1` to `bounds[2 * i + 2]`.
   */
  private readonly bounds = new Array<number>(LONGEST_LINE + 2).fill(0);
  private nameCount = 0;
  private readonly names: string[] = [];
  /** What follows that line, if the line could be known. */
  private follower: string | undefined = undefined;
  private hash = 0;

  constructor(
    private readonly scanner: Scanner,
    private readonly scopes: Scopes,
    private readonly signatures: Signatures,
  ) {}

  /** Takes the op whose name is next, if its line is known. */
  read(loc: Location, defaultDialect: string | undefined): Operation | undefined {
    this.scan();
    const line = this.follower === undefined ? undefined : this.byHash.get(this.hash);
    if (!line || (line.dialect !== undefined && line.dialect !== defaultDialect)) return undefined;
    if (!this.matches(line) || !this.readNames()) return undefined;
    const { signature, operands, successors } = line;
    const op = signature.instantiate(loc, successors.length > 0 ? this.blocks(successors) : NONE);
    let last: Use | undefined;
    for (let i = 0; i < operands.length; i++)
      last = op.appendOperand(this.value(operands[i], signature.operandTypes[i]), last);
    this.scanner.advanceTo(this.bounds[2 * this.nameCount + 1]);
    return op;
  }

  /** Remembers the op that has just been parsed from `start`, if it filled the line and each name in it is one of its own. */
  learn(op: Operation, start: number, dialect: string | undefined): void {
    const { scanner, nameCount, bounds, follower } = this;
    if (follower === undefined || start !== bounds[0] || scanner.previousEnd !== bounds[2 * nameCount + 1]) return;
    if (nameCount !== op.operandCount + op.successorUses.length || !this.readNames()) return;
    const meanings = new Array<Value | Block | undefined>(nameCount);
    for (let i = 0; i < nameCount; i++)
      meanings[i] = this.scopes.lookup(this.names[i]) ?? this.scopes.knownBlock(this.names[i]);
    const operands = claim<Value | Block>(op.operands, meanings);
    const successors = op.successorUses.length > 0 ? claim<Value | Block>(op.successors, meanings) : NONE;
    if (!operands || !successors) return;
    const signature = this.signatures.of(op);
    const used = bounds.slice(0, 2 * nameCount + 2);
    this.byHash.set(this.hash, { signature, bounds: used, operands, successors, follower, dialect });
  }

  private value(position: number, type: Type): Value {
    const name = this.names[position];
    const known = this.scopes.lookup(name);
    return known?.type === type
      ? known
      : this.scopes.resolve({ name, index: 0, offset: this.bounds[2 * position + 1] - 1 }, type);
  }

  private blocks(positions: readonly number[]): Block[] {
    return positions.map((position) => this.scopes.block(this.names[position], this.bounds[2 * position + 1] - 1));
  }

  /** Fills `names`, and tells whether they all differ. A directive may make one operand of two that are the same. */
  private readNames(): boolean {
    const { names, bounds } = this;
    for (let i = 0; i < this.nameCount; i++) {
      names[i] = this.scanner.word(bounds[2 * i + 1] - 1, bounds[2 * i + 2]);
      for (let j = 0; j < i; j++) if (names[j] === names[i]) return false;
    }
    return true;
  }

  /** Finds the names in the rest of the line, and hashes the text around them. */
  private scan(): void {
    const { scanner, bounds } = this;
    const { codes, offset: start } = scanner;
    const limit = Math.min(start + LONGEST_LINE, codes.length - 1);
    let at = start;
    let hash = 0;
    let count = 0;
    this.follower = undefined;
    for (; at < limit; at++) {
      const character = codes[at];
      hash = (hash * 31 + character) & HASH_BITS;
      if (IS_MARK[character] === 0) continue;
      if (character === NEWLINE || (character === SLASH && codes[at + 1] === SLASH)) break;
      // Unlike characters outside ASCII have one code.
      if (character === OTHER) return;
      if (character === OPEN_PAREN && scanner.text.startsWith(LOCATION, at + 1 - LOCATION.length)) {
        at -= LOCATION.length - 1;
        break;
      }
      if (character === SLASH || character === OPEN_PAREN) continue;
      const end = scanner.endOfName(at + 1);
      if (end === at + 1) return;
      bounds[++count] = at + 1;
      bounds[++count] = end;
      at = end - 1;
    }
    if (at >= limit) return;
    while (at > start && codes[at - 1] <= BLANK) at--;
    bounds[0] = start;
    bounds[count + 1] = at;
    this.nameCount = count >> 1;
    this.follower = scanner.kindOfTokenAfter(at);
    this.hash = hash ^ (this.follower?.charCodeAt(0) ?? 0);
  }

  private matches({ bounds: theirs, follower }: KnownLine): boolean {
    const { bounds, scanner } = this;
    if (theirs.length !== 2 * this.nameCount + 2 || follower !== this.follower) return false;
    for (let i = 0; i < theirs.length; i += 2) {
      if (theirs[i + 1] - theirs[i] !== bounds[i + 1] - bounds[i]) return false;
      if (!scanner.repeats(theirs[i], bounds[i], bounds[i + 1])) return false;
    }
    return true;
  }
}

/** For each of `parts`, the position of a meaning that is that part, if each has one to itself. Those are struck out. */
function claim<T>(parts: readonly T[], meanings: (T | undefined)[]): number[] | undefined {
  const positions = new Array<number>(parts.length);
  for (let i = 0; i < parts.length; i++) {
    positions[i] = meanings.indexOf(parts[i]);
    if (positions[i] < 0) return undefined;
    meanings[positions[i]] = undefined;
  }
  return positions;
}
