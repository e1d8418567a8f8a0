import { Attribute } from "../attribute.ts";
import { Block } from "../block.ts";
import { byName, formatEntries, type NamedAttribute } from "../builtin/attributes.ts";
import { RESULT_SEGMENT_SIZES, SEGMENT_SIZES } from "../declare/op-info.ts";
import { Trait } from "../declare/traits.ts";
import type { Operation } from "../operation.ts";
import type { Region } from "../region.ts";
import type { OpSignature } from "../signatures.ts";
import { Type } from "../type.ts";
import { type BlockArgument, typesOf, Value } from "../value.ts";
import { type OpSyntax, syntaxOf } from "./format/syntax.ts";
import { type Formatter, InPlaceFormatter } from "./formatter.ts";
import { quote } from "./strings.ts";
import { formatResultNames } from "./value-names.ts";

/** What `OpPrinter.print` takes between its texts. A list is written with commas. */
export type Printable = string | number | bigint | Value | Type | Attribute | Block | readonly Printable[];

/** What to leave out of a region, because the op's syntax implies it. */
export interface RegionStyle {
  readonly omitEntryArguments?: boolean;
  readonly omitTerminator?: boolean;
  /** Writes the label of an empty entry block, which would otherwise read back as no block. */
  readonly labelEmptyBlock?: boolean;
}

/** How to write ops. */
export interface PrintStyle {
  /** Writes every op in the generic form. */
  readonly generic?: boolean;
  /** Writes the location of each op and argument. */
  readonly debugInfo?: boolean;
}

/** Writes some part of an op. */
export type PrintStep = (op: Operation, printer: OpPrinter) => void;

/** How the ops of one signature are written: the texts that they share, and between those, steps for what they do not. */
type Stencil = (string | PrintStep)[];

/** Small pieces are joined this many at a time, so that a large module is never millions of strings at once. */
const PIECES_PER_CHUNK = 4096;

const lineBreaks: string[] = [];

/** A line break with one more step of indentation. */
function lineBreakAfter({ length }: string): string {
  return (lineBreaks[length >> 1] ??= "\n".padEnd(length + 2));
}

/** Writes ops whose values have been named. An op's own `print` is given one. */
export class OpPrinter {
  private readonly chunks: string[] = [];
  private pieces: string[] = [];
  private lineBreak = "\n";
  private defaultDialect: string | undefined = "builtin";
  private readonly stencils = new Map<OpSignature, Stencil>();
  /** The stencil that is being made, and the first of the pieces that it does not have yet. */
  private stencil: Stencil | undefined = undefined;
  private stencilFrom = 0;

  constructor(
    readonly formatter: Formatter,
    private readonly style: PrintStyle,
  ) {}

  write(text: string): void {
    this.pieces.push(text);
  }

  /** Writes a template: printer.print` ${op.memref}[${op.indices}] : ${op.memref.type}`. */
  print(texts: TemplateStringsArray, ...items: readonly Printable[]): void {
    for (let i = 0; i < items.length; i++) this.pieces.push(texts[i], this.spell(items[i]));
    this.pieces.push(texts[items.length]);
  }

  spell(item: Printable): string {
    if (typeof item !== "object") return String(item);
    if (item instanceof Value) return item.printedName;
    if (item instanceof Type) return this.formatter.type(item);
    if (item instanceof Attribute) return this.formatter.attribute(item);
    if (item instanceof Block) return `^bb${item.printedNumber}`;
    let text = item.length > 0 ? this.spell(item[0]) : "";
    for (let i = 1; i < item.length; i++) text += `, ${this.spell(item[i])}`;
    return text;
  }

  /** Starts a new line at the current indentation. */
  newline(): void {
    this.pieces.push(this.lineBreak);
    // The next such op may stand at another depth.
    this.stencil = undefined;
  }

  /** Runs `print` with lines indented one step further. */
  indented(print: () => void): void {
    const outer = this.lineBreak;
    this.lineBreak = lineBreakAfter(outer);
    print();
    this.lineBreak = outer;
  }

  /** ` -> i32`, ` -> (i32, f32)` or nothing. */
  optionalArrowTypes(types: readonly Type[]): void {
    if (types.length > 0) this.write(` -> ${this.formatter.resultTypes(types)}`);
  }

  /** ` {name = value}`, unless there are no entries. */
  entries(entries: readonly NamedAttribute[], prefix = ""): void {
    if (entries.length > 0) this.write(`${prefix} ${formatEntries(entries, this.formatter)}`);
  }

  /** The op's discardable attributes, and those of its properties that are not `elided` and not at their default. */
  attrDict(op: Operation, elided: readonly string[] = [], prefix = ""): void {
    let { entries } = op.attributes;
    for (const { name, position } of op.info.properties) {
      const value = op.properties[position];
      if (!value || name === SEGMENT_SIZES || name === RESULT_SEGMENT_SIZES || elided.includes(name)) continue;
      if (!op.info.isAtDefault(op, position)) entries = [...entries, [name, value] as const].sort(byName);
    }
    this.entries(entries, prefix);
  }

  /** Like `attrDict`, after the word `attributes`. */
  attrDictWithKeyword(op: Operation, elided: readonly string[] = []): void {
    this.attrDict(op, elided, " attributes");
  }

  /** `%name: type`, then any attributes and the location. */
  argument(argument: BlockArgument, attributes: readonly NamedAttribute[] = []): void {
    this.write(`${argument.printedName}: ${this.formatter.type(argument.type)}`);
    this.entries(attributes);
    this.argumentLocation(argument);
  }

  /** ` loc(...)`, if locations are being written. */
  argumentLocation(argument: BlockArgument): void {
    if (!this.style.debugInfo) return;
    // MLIR gives an argument's location an alias, and then spells it in place all the same.
    this.formatter.location(argument.loc);
    this.write(` loc(${argument.loc.format(this.formatter)})`);
  }

  /** Writes each item, with commas between. */
  commaSeparated<T>(items: readonly T[], print: (item: T, index: number) => void): void {
    for (let i = 0; i < items.length; i++) {
      if (i > 0) this.write(", ");
      print(items[i], i);
    }
  }

  /** `{ ... }` */
  region(region: Region, style: RegionStyle = {}): void {
    const outerDialect = this.defaultDialect;
    this.defaultDialect = region.parentOp?.info.hooks.defaultDialect;
    this.write("{");
    for (let block = region.first; block; block = block.next) {
      const { first, last, isEntry } = block;
      const needsLabel = block.arguments.length > 0 ? !style.omitEntryArguments : style.labelEmptyBlock && !first;
      if (!isEntry || needsLabel) this.label(block);
      const end = isEntry && style.omitTerminator && last?.hasTrait(Trait.Terminator) ? last : undefined;
      this.indented(() => {
        for (let op = first; op && op !== end; op = op.next) {
          this.newline();
          this.operation(op);
        }
      });
    }
    this.newline();
    this.write("}");
    this.defaultDialect = outerDialect;
  }

  private label(block: Block): void {
    this.newline();
    this.write(this.spell(block));
    if (block.arguments.length > 0) {
      this.write("(");
      this.commaSeparated(block.arguments, (argument) => this.argument(argument));
      this.write(")");
    }
    const from = block.predecessors.sort((a, b) => a.printedNumber - b.printedNumber);
    if (from.length === 0) this.write(block.isEntry ? ":" : ":  // no predecessors");
    else this.print`:  // ${from.length === 1 ? "pred" : `${from.length} preds`}: ${from}`;
  }

  /** A whole op, with the names of its results. */
  operation(op: Operation): void {
    const { firstResult } = op;
    if (firstResult)
      this.pieces.push(op.resultCount > 1 ? formatResultNames(op.results) : firstResult.printedName, " = ");
    this.operationWithoutResults(op);
  }

  /** An op from its name onwards. */
  operationWithoutResults(op: Operation): void {
    // Spelt first, because an op's location is numbered before those inside it.
    const location = this.style.debugInfo && this.formatter.opLocation(op.loc);
    const syntax = this.style.generic ? undefined : syntaxOf(op.info);
    if (syntax) {
      const { name, dialect } = op.info;
      const prefix = this.defaultDialect;
      const isInDefault = prefix !== undefined && prefix === dialect?.name && !name.includes(".", prefix.length + 1);
      this.write(isInDefault ? name.slice(prefix.length + 1) : name);
      if (syntax.isFormat && op.regions.length === 0) this.withStencil(op, syntax);
      else syntax.print(op, this);
    } else this.genericOp(op);
    if (location) this.write(` loc(${location})`);
    if (this.pieces.length > PIECES_PER_CHUNK) this.flush();
  }

  private withStencil(op: Operation, syntax: OpSyntax): void {
    const signature = op.context.signatures.of(op);
    const stencil = this.stencils.get(signature);
    if (stencil) {
      for (let i = 0; i < stencil.length; i++) {
        const part = stencil[i];
        if (typeof part === "string") this.pieces.push(part);
        else part(op, this);
      }
      return;
    }
    const made: Stencil = [];
    this.stencil = made;
    this.stencilFrom = this.pieces.length;
    syntax.print(op, this);
    if (!this.stencil) return;
    this.extendStencil(made);
    this.stencils.set(signature, made);
    this.stencil = undefined;
  }

  private extendStencil(stencil: Stencil): void {
    const { pieces, stencilFrom } = this;
    if (pieces.length > stencilFrom + 1) pieces.push(pieces.splice(stencilFrom).join(""));
    if (pieces.length > stencilFrom) stencil.push(pieces[stencilFrom]);
  }

  /** For formats: runs a step whose text does not follow from the op's signature, as the name of a value does not. */
  varying(op: Operation, step: PrintStep): void {
    const { stencil } = this;
    if (stencil) this.extendStencil(stencil);
    stencil?.push(step);
    step(op, this);
    this.stencilFrom = this.pieces.length;
  }

  private genericOp(op: Operation): void {
    const { formatter } = this;
    this.print`${quote(op.name)}(${op.operands})`;
    if (op.successorUses.length > 0) this.print`[${op.successors}]`;
    // Aliases are numbered as MLIR meets them: in the regions, then the types, then the attributes.
    const propertiesChunk = op.regions.length > 0 ? this.flush().push("") - 1 : -1;
    if (op.regions.length > 0) {
      this.write(" (");
      this.commaSeparated(op.regions, (region) => this.region(region, { labelEmptyBlock: true }));
      this.write(")");
    }
    const type = formatter.functionalType(typesOf(op.operands), typesOf(op.results));
    const properties = op.info.propertiesAsAttribute(op);
    const propertiesText = properties
      ? ` <${(op.info.isRegistered ? formatter : new InPlaceFormatter(formatter)).attribute(properties)}>`
      : "";
    if (propertiesChunk < 0) this.write(propertiesText);
    else this.chunks[propertiesChunk] = propertiesText;
    this.entries(op.attributes.entries);
    this.write(` : ${type}`);
  }

  /** Everything written so far. */
  flush(): string[] {
    this.chunks.push(this.pieces.join(""));
    this.pieces = [];
    return this.chunks;
  }
}
