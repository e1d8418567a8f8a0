// Reads a text, and keeps where each op and value stands in it.
import { standardDialects } from "../../driver/standard.ts";
import {
  Context,
  type Diagnostic,
  type Location,
  type Operation,
  OpParser,
  parseFile,
  SourceFile,
  type Value,
} from "../../ir/index.ts";

/** The offsets of an op's first character, its name, and the character after its last. */
interface Span {
  readonly start: number;
  readonly name: number;
  readonly end: number;
}

/** A value, and the name that the text gives it. */
export interface Definition {
  readonly value: Value;
  readonly name: string;
  readonly offset: number;
}

const NAME = /%(?:\d+|[\w$.-]+)/y;
const MENTION = /(%(?:\d+|[\w$.-]+))(?:#(\d+))?/g;
const RESULT_GROUP = /(%[\w$.-]+)(?:\s*:\s*(\d+))?/g;

class SpanningParser extends OpParser {
  /** Inner ops come before those around them. */
  readonly spans = new Map<Operation, Span>();
  private readonly lineStarts = [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];

  override operation(): Operation {
    const start = this.offset;
    const op = super.operation();
    this.spans.set(op, { start, name: this.offsetOf(op.loc), end: this.previousEnd });
    return op;
  }

  offsetOf({ position }: Location): number {
    return position ? this.lineStarts[position.line - 1] + position.column - 1 : 0;
  }

  /** The page marks lines of this text, and not those of the file that it was once made from. */
  override trailingLocation(): undefined {
    super.trailingLocation();
  }
}

/** A verified module, tied to its text. */
export class SourceMap {
  readonly file: SourceFile;
  readonly module: Operation;
  private readonly parser: SpanningParser;
  private known: Map<Value, Definition> | undefined;

  /** Bad input throws a `CompileError`. */
  constructor(
    name: string,
    text: string,
    allowUnregisteredDialects: boolean,
    onDiagnostic?: (diagnostic: Diagnostic) => void,
  ) {
    this.file = new SourceFile(name, text);
    const context = new Context({ dialects: standardDialects, allowUnregisteredDialects, onDiagnostic });
    this.parser = new SpanningParser(context, this.file);
    this.module = parseFile(this.parser);
  }

  /** For each line, the line of the innermost op that covers it, or 0. */
  owners(): Int32Array {
    const lineAt = (offset: number): number => this.file.locate(offset).line;
    const owners = new Int32Array(lineAt(this.file.text.length) + 1);
    for (const { start, name, end } of [...this.parser.spans.values()].reverse())
      owners.fill(lineAt(name), lineAt(start), lineAt(end) + 1);
    for (const { name } of this.parser.spans.values()) owners[lineAt(name)] = lineAt(name);
    return owners;
  }

  private *definitionsIn(op: Operation, { start, name: end }: Span): Iterable<Definition> {
    const { text } = this.file;
    let next = 0;
    for (const { 1: name, 2: count = "1", index } of text.slice(start, end).matchAll(RESULT_GROUP))
      for (let i = 0; i < Number(count) && next < op.resultCount; i++)
        yield { value: op.result(next++), name: count === "1" ? name : `${name}#${i}`, offset: start + index };
    for (const value of op.regions.flatMap(({ blocks }) => blocks.flatMap((block) => block.arguments))) {
      const offset = (NAME.lastIndex = this.parser.offsetOf(value.loc));
      const [name] = NAME.exec(text) ?? [];
      if (name) yield { value, name, offset };
    }
  }

  /** Every value that has a name, in the order of the text. */
  get definitions(): ReadonlyMap<Value, Definition> {
    return (this.known ??= new Map(
      [...this.parser.spans]
        .flatMap(([op, span]) => [...this.definitionsIn(op, span)])
        .sort((a, b) => a.offset - b.offset)
        .map((definition) => [definition.value, definition]),
    ));
  }

  /** What the text calls a value. */
  nameOf(value: Value): string {
    return this.definitions.get(value)?.name ?? "an unnamed value";
  }

  /** The value that a name means at an offset: the last such above, or else the first below, in an op around it. */
  private resolve(name: string, index: string, offset: number): Value | undefined {
    const visible = [...this.definitions.values()].filter((definition) => {
      if (definition.name !== name && definition.name !== `${name}#${index}`) return false;
      const owner = definition.value.region?.parentOp;
      const scope = owner && this.parser.spans.get(owner);
      return !scope || (scope.start <= offset && offset < scope.end);
    });
    return (visible.findLast((definition) => definition.offset <= offset) ?? visible[0])?.value;
  }

  /** The values that are named in the line of an offset, with the one that stands at the offset first. */
  *valuesNear(offset: number): Iterable<{ value: Value; offset: number }> {
    const { line, column } = this.file.locate(offset);
    const mentions = [...(this.file.line(line) ?? "").matchAll(MENTION)];
    const pointed = mentions.filter(({ 0: text, index }) => index < column && column - 1 <= index + text.length);
    for (const { 1: name, 2: result = "0", index } of [...pointed, ...mentions]) {
      const start = offset - (column - 1) + index;
      const value = this.resolve(name, result, start);
      if (value) yield { value, offset: start };
    }
  }
}
