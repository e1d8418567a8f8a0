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
import { fillGap, flattened, type Gap, Stencil } from "./stencil.ts";
import { quote } from "./strings.ts";
import { formatResultNames, labelOf } from "./value-names.ts";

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

/** A large module is cut into texts of about this length, so that it is never millions of pieces at once. */
const CHUNK_LENGTH = 2 ** 15;

const lineBreaks: string[] = [];

/** A line break with one more step of indentation. */
function lineBreakAfter({ length }: string): string {
  return (lineBreaks[length >> 1] ??= "\n".padEnd(length + 2));
}

/** The comment after a block's label. */
function formatPredecessors({ predecessors, isEntry }: Block): string {
  if (predecessors.length === 0) return isEntry ? "" : "  // no predecessors";
  if (predecessors.length === 1) return `  // pred: ${labelOf(predecessors[0])}`;
  predecessors.sort((a, b) => a.printedNumber - b.printedNumber);
  return `  // ${predecessors.length} preds: ${predecessors.map(labelOf).join(", ")}`;
}

/** Writes ops whose values have been named. An op's own `print` is given one. */
export class OpPrinter {
  private readonly chunks: string[] = [];
  /** What has been written since the last chunk. */
  private text = "";
  private lineBreak = "\n";
  private defaultDialect: string | undefined = "builtin";
  private readonly stencils = new Map<OpSignature, Stencil>();
  /** The stencil that is being made, and all that was written before the `text` that it lacks. */
  private draft: { readonly stencil: Stencil; written: string } | undefined = undefined;

  constructor(
    readonly formatter: Formatter,
    private readonly style: PrintStyle,
    /** Called before an op with regions is written, in case the values inside have no names yet. */
    private readonly enter: (op: Operation) => void,
  ) {}

  write(text: string): void {
    this.text += text;
  }

  /** Writes a template: printer.print` ${op.memref}[${op.indices}] : ${op.memref.type}`. */
  print(texts: TemplateStringsArray, ...items: readonly Printable[]): void {
    for (let i = 0; i < items.length; i++) this.text += texts[i] + this.spell(items[i]);
    this.text += texts[items.length];
  }

  spell(item: Printable): string {
    if (typeof item !== "object") return `${item}`;
    if (item instanceof Value) return item.printedName;
    if (item instanceof Type) return this.formatter.type(item);
    if (item instanceof Attribute) return this.formatter.attribute(item);
    if (item instanceof Block) return labelOf(item);
    let text = item.length > 0 ? this.spell(item[0]) : "";
    for (let i = 1; i < item.length; i++) text += `, ${this.spell(item[i])}`;
    return text;
  }

  /** Starts a new line at the current indentation. */
  newline(): void {
    // The next such op may stand at another depth.
    if (this.draft) this.endDraft();
    if (this.text.length >= CHUNK_LENGTH) this.flush();
    this.text += this.lineBreak;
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
    const { info, properties } = op;
    let { entries } = op.attributes;
    for (let slot = 0; slot < info.properties.length; slot++) {
      const value = properties[slot];
      if (!value) continue;
      const { name } = info.properties[slot];
      if (name === SEGMENT_SIZES || name === RESULT_SEGMENT_SIZES || elided.includes(name)) continue;
      if (!info.isAtDefault(op, slot)) entries = [...entries, [name, value] as const].sort(byName);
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
    // MLIR does not look for aliases here.
    if (attributes.length > 0) this.write(` ${formatEntries(attributes, this.formatter.borrowing())}`);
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
    const outer = this.lineBreak;
    const inner = lineBreakAfter(outer);
    this.text += "{";
    for (let block = region.first; block; block = block.next) {
      const { first, last } = block;
      const isEntry = block === region.first;
      const needsLabel = block.arguments.length > 0 ? !style.omitEntryArguments : style.labelEmptyBlock && !first;
      if (!isEntry || needsLabel) this.label(block);
      const end = isEntry && style.omitTerminator && last?.hasTrait(Trait.Terminator) ? last : undefined;
      this.lineBreak = inner;
      for (let op = first; op && op !== end; op = op.next) {
        this.newline();
        this.operation(op);
      }
      this.lineBreak = outer;
    }
    this.newline();
    this.text += "}";
    this.defaultDialect = outerDialect;
  }

  private label(block: Block): void {
    this.newline();
    this.text += labelOf(block);
    if (block.arguments.length > 0) {
      this.text += "(";
      this.commaSeparated(block.arguments, (argument) => this.argument(argument));
      this.text += ")";
    }
    this.text += `:${formatPredecessors(block)}`;
  }

  /** A whole op, with the names of its results. */
  operation(op: Operation): void {
    const { firstResult } = op;
    if (firstResult) this.text += `${op.resultCount > 1 ? formatResultNames(op.results) : firstResult.printedName} = `;
    this.operationWithoutResults(op);
  }

  /** An op from its name onwards. */
  operationWithoutResults(op: Operation): void {
    const { info, regions } = op;
    if (regions.length > 0) this.enter(op);
    // Spelt first, because an op's location is numbered before those inside it.
    const location = this.style.debugInfo && this.formatter.opLocation(op.loc);
    const syntax = this.style.generic ? undefined : syntaxOf(info);
    if (!syntax) this.genericOp(op);
    else {
      const { name, dialect } = info;
      const prefix = this.defaultDialect;
      const isInDefault = prefix !== undefined && prefix === dialect?.name && !name.includes(".", prefix.length + 1);
      this.text += isInDefault ? name.slice(prefix.length + 1) : name;
      if (syntax.isFormat && regions.length === 0) this.withStencil(op, syntax);
      else syntax.print(op, this);
    }
    if (location) this.text += ` loc(${location})`;
  }

  private withStencil(op: Operation, syntax: OpSyntax): void {
    const signature = op.context.signatures.of(op);
    const stencil = this.stencils.get(signature);
    if (stencil) stencil.fill(op, this);
    else this.makeStencil(op, signature, syntax);
  }

  private makeStencil(op: Operation, signature: OpSignature, syntax: OpSyntax): void {
    const draft = (this.draft = { stencil: new Stencil(), written: this.text });
    this.text = "";
    syntax.print(op, this);
    if (this.draft) this.stencils.set(signature, draft.stencil);
    this.endDraft();
  }

  private endDraft(): void {
    this.draft?.stencil.addText(this.text);
    this.text = (this.draft?.written ?? "") + this.text;
    this.draft = undefined;
  }

  /**
   * For formats: writes what does not follow from the op's signature, as the name of a value does not.
   * @deprecated For use inside the package only.
   */
  varying(op: Operation, gap: Gap): void {
    const { draft } = this;
    this.endDraft();
    fillGap(gap, op, this);
    if (!draft) return;
    draft.stencil.addGap(gap);
    this.draft = Object.assign(draft, { written: this.text });
    this.text = "";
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
    this.chunks.push(flattened(this.text));
    this.text = "";
    return this.chunks;
  }
}
